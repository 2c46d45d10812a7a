#include "test_spv/fuzz/referee.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "validate/load_bridge.h"

static pid_t referee;
static int line;

static bool send_whole(int socket, const void *data, size_t size)
{
    for (size_t sent = 0; sent < size;) {
        ssize_t more =
            TEMP_FAILURE_RETRY(send(socket, (const char *)data + sent, size - sent, MSG_NOSIGNAL));
        if (more <= 0)
            return false;
        sent += (size_t)more;
    }
    return true;
}

static bool receive_whole(int socket, void *data, size_t size)
{
    for (size_t received = 0; received < size;) {
        ssize_t more =
            TEMP_FAILURE_RETRY(recv(socket, (char *)data + received, size - received, 0));
        if (more <= 0)
            return false;
        received += (size_t)more;
    }
    return true;
}

static Ruling rule_on(const uint32_t *words, size_t count)
{
    static const char *const envs[] = {"vulkan1.0",       "vulkan1.1", "vulkan1.1", "vulkan1.1",
                                       "vulkan1.1spv1.4", "vulkan1.2", "vulkan1.3"};
    const char *env = envs[(words[HEADER_VERSION] >> 8 & 0xFF) % COUNT_OF(envs)];
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = 1}, NULL);
    BridgeReply reply = load_bridge()->validate(env, 0, words, count);
    Ruling ruling = {reply.ok ? VALIDITY_VALID : VALIDITY_INVALID, ""};
    if (reply.data)
        snprintf(ruling.objection, sizeof ruling.objection, "%s", (const char *)reply.data);
    free(reply.data);
    return ruling;
}

/* It dies in silence: the fuzzer's handlers would report a finding. */
static _Noreturn void serve(int socket)
{
    for (int number = 1; number < SIGRTMIN; number++)
        signal(number, SIG_DFL);
    close(STDERR_FILENO);
    size_t count = 0;
    while (receive_whole(socket, &count, sizeof count)) {
        uint32_t *words = malloc(count * sizeof *words);
        if (!words || !receive_whole(socket, words, count * sizeof *words))
            break;
        Ruling ruling = rule_on(words, count);
        free(words);
        send_whole(socket, &ruling, sizeof ruling);
    }
    _exit(0);
}

static void start_referee(void)
{
    int ends[2];
    if (!load_bridge() || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        abort();
    referee = fork();
    if (referee < 0)
        abort();
    close(ends[referee == 0 ? 0 : 1]);
    if (referee == 0)
        serve(ends[1]);
    line = ends[0];
}

Ruling ask_referee(Words module)
{
    if (!referee)
        start_referee();
    Ruling ruling;
    if (send_whole(line, &module.count, sizeof module.count) &&
        send_whole(line, module.items, module.count * sizeof *module.items) &&
        receive_whole(line, &ruling, sizeof ruling))
        return ruling;
    close(line);
    waitpid(referee, NULL, 0);
    referee = 0;
    return (Ruling){VALIDITY_UNKNOWN, ""};
}
