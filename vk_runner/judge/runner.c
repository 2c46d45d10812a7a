/* A runner is the device processes that its calls share. */
#include <stdlib.h>

#include "vk_runner/judge/session.h"

Runner *runner_create(const RunnerConfig *config)
{
    Runner *runner = calloc(1, sizeof *runner);
    if (!runner)
        die("out of memory");
    for (int i = 0; i < WORKER_COUNT; i++)
        runner->workers[i].config = *config;
    return runner;
}

void runner_destroy(Runner *runner)
{
    for (int i = 0; runner && i < WORKER_COUNT; i++)
        worker_stop(&runner->workers[i]);
    free(runner);
}

const char *runner_device_name(Runner *runner)
{
    const Reply *opening = worker_open(&runner->workers[MAIN_WORKER]);
    return opening->status == REPLY_OK ? opening->text : NULL;
}

Verdict runner_list_devices(Runner *runner, FILE *out)
{
    Reply reply = worker_list_devices(&runner->workers[MAIN_WORKER]);
    if (reply.status != REPLY_OK)
        return verdict_of(OUTCOME_NOT_JUDGED, REASON_NO_DEVICE, "%s", reply.text);
    fputs(reply.text, out);
    return (Verdict){.outcome = OUTCOME_SAME};
}
