/* The parent's handle on the device process. A process is started when one is needed; one that
 * crashes or outlasts the timeout is ended, and the next load starts another. */
#pragma once

#include <sys/types.h>

#include "vk_runner/job.h"

typedef struct {
    RunnerConfig config;
    pid_t pid; /* 0: no process */
    int socket;
    bool opened;
    Reply opening; /* names the device, or says why there is none */
} Worker;

Reply worker_list_devices(Worker *worker);
const Reply *worker_open(Worker *worker);
Reply worker_load(Worker *worker, const Job *job, double timeout);
/* Adds a pipeline to the loaded job. They are numbered from 0, and last as long as it does. */
Reply worker_compile(Worker *worker, const PipelineCode *code, double timeout);

/* Runs a pipeline on `memory` and overwrites that with the result. */
Reply worker_run(Worker *worker, uint32_t pipeline, Launch launch, void *memory, size_t size,
                 double timeout);

/* The loaded job must be for statistics. */
Reply worker_statistics(Worker *worker, uint32_t pipeline, MachineCode *code);

void worker_stop(Worker *worker);
