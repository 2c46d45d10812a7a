/* Starts, talks to and ends the device process. Drivers hang on endless loops and crash on wild
 * addresses, so the process that judges never loads one. */
#include "vk_runner/device/worker.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "vk_runner/device/channel.h"
#include "vk_runner/device/device.h"
#include "vk_runner/util.h"

static const double START_TIMEOUT = 120;
static const double POLL_SECONDS = 1;
static const double IDLE_SHARE = 0.02;

static _Noreturn void become_device_process(int socket, const RunnerConfig *config)
{
    /* Die with the runner, even in a shader that never ends. Driver crashes are routine here, so
     * leave no core files. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(SIGSEGV, SIG_DFL);
    /* Runs are tiny: lavapipe's threads would cost more than they save, and make runs vary. */
    setenv("LP_NUM_THREADS", "0", 0);
    device_serve(socket, *config);
}

static void start(Worker *worker)
{
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
        die("cannot create a socket: %s", strerror(errno));
    fflush(NULL);
    worker->pid = fork();
    if (worker->pid < 0)
        die("cannot start the device process: %s", strerror(errno));
    if (worker->pid == 0) {
        close(sockets[0]);
        become_device_process(sockets[1], &worker->config);
    }
    close(sockets[1]);
    worker->socket = sockets[0];
}

/* Returns the status that waitpid gives. */
static int end_process(Worker *worker)
{
    int status = 0;
    kill(worker->pid, SIGKILL);
    close(worker->socket);
    waitpid(worker->pid, &status, 0);
    worker->pid = 0;
    worker->opened = false;
    return status;
}

void worker_stop(Worker *worker)
{
    if (worker->pid)
        end_process(worker);
}

static Reply crashed(Worker *worker)
{
    Reply reply = {.status = REPLY_CRASHED};
    int status = end_process(worker);
    snprintf(reply.text, TEXT_SIZE, "the driver crashed (%s)",
             WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it exited");
    return reply;
}

static double cpu_seconds(pid_t pid)
{
    clockid_t clock;
    struct timespec used = {0};
    if (clock_getcpuclockid(pid, &clock) == 0)
        clock_gettime(clock, &used);
    return (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
}

/* A busy machine must not turn a slow compilation into a hang. So a process that is computing is
 * charged the CPU time that it got, and one that waits, as for a GPU, the time that passed. */
static bool answers_in_time(const Worker *worker, double timeout)
{
    double cpu = cpu_seconds(worker->pid);
    for (double charged = 0; charged < timeout;) {
        double slice = MIN(timeout, POLL_SECONDS);
        struct pollfd wanted = {.fd = worker->socket, .events = POLLIN};
        if (poll(&wanted, 1, (int)(1000 * slice) + 1) > 0)
            return true;
        double used = cpu_seconds(worker->pid) - cpu;
        cpu += used;
        charged += used > IDLE_SHARE * slice ? MIN(used, slice) : slice;
    }
    return false;
}

/* Callers ignore a failed send: it means that the process is gone, which is found here. */
static Reply await_reply(Worker *worker, double timeout)
{
    Reply reply = {.status = REPLY_HUNG};
    if (!answers_in_time(worker, timeout)) {
        end_process(worker);
        snprintf(reply.text, TEXT_SIZE, "no result within %g s", timeout);
        return reply;
    }
    if (!channel_receive(worker->socket, &reply, sizeof reply))
        return crashed(worker);
    if (reply.last)
        end_process(worker);
    return reply;
}

static Reply ask(Worker *worker, Request request)
{
    if (!worker->pid)
        start(worker);
    channel_send(worker->socket, &request, sizeof request);
    return await_reply(worker, START_TIMEOUT);
}

Reply worker_list_devices(Worker *worker)
{
    return ask(worker, (Request){.kind = REQUEST_LIST});
}

const Reply *worker_open(Worker *worker)
{
    if (!worker->opened && worker->opening.status == REPLY_OK) {
        worker->opening = ask(worker, (Request){.kind = REQUEST_OPEN});
        worker->opened = worker->opening.status == REPLY_OK;
    }
    return &worker->opening;
}

static void send_parts(const Worker *worker, const Span *parts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        channel_send(worker->socket, parts[i].data, parts[i].size);
}

Reply worker_load(Worker *worker, const Job *job, double timeout)
{
    if (worker_open(worker)->status != REPLY_OK)
        return worker->opening;
    channel_send(worker->socket, &(Request){.kind = REQUEST_LOAD, .job = *job}, sizeof(Request));
    send_parts(worker, job->parts, PART_COUNT);
    return await_reply(worker, timeout);
}

Reply worker_compile(Worker *worker, const PipelineCode *code, double timeout)
{
    Request request = {.kind = REQUEST_COMPILE, .code = *code};
    channel_send(worker->socket, &request, sizeof request);
    send_parts(worker, code->parts, CODE_PART_COUNT);
    return await_reply(worker, timeout);
}

Reply worker_statistics(Worker *worker, uint32_t pipeline, MachineCode *code)
{
    Reply reply = ask(worker, (Request){.kind = REQUEST_STATISTICS, .pipeline = pipeline});
    if (reply.status == REPLY_OK && !channel_receive(worker->socket, code, sizeof *code))
        return crashed(worker);
    return reply;
}

Reply worker_run(Worker *worker, uint32_t pipeline, Launch launch, void *memory, size_t size,
                 double timeout)
{
    Request request = {.kind = REQUEST_RUN, .pipeline = pipeline, .launch = launch};
    channel_send(worker->socket, &request, sizeof request);
    channel_send(worker->socket, memory, size);
    Reply reply = await_reply(worker, timeout);
    if (reply.status == REPLY_OK && !channel_receive(worker->socket, memory, size))
        return crashed(worker);
    return reply;
}
