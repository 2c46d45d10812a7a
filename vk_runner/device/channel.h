/* The socket between the runner and its device process. Both ends are the same program, so
 * structures travel as they lie in memory. */
#pragma once

#include <errno.h>
#include <sys/socket.h>

#include "vk_runner/job.h"

typedef enum {
    REQUEST_LIST,       /* the reply's text lists the devices */
    REQUEST_OPEN,       /* the reply's text names the chosen device */
    REQUEST_LOAD,       /* the job's parts follow; the earlier job and its pipelines go */
    REQUEST_COMPILE,    /* the code's parts follow; a job's pipelines are numbered from 0 */
    REQUEST_STATISTICS, /* the pipeline's MachineCode follows a good reply */
    REQUEST_RUN,        /* the job's memory follows, and follows a good reply */
} RequestKind;

typedef struct {
    RequestKind kind;
    Job job;
    PipelineCode code;
    uint32_t pipeline;
    Launch launch;
} Request;

/* Both return false when the other end has gone. */
static inline bool channel_send(int socket, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t sent = send(socket, (const char *)data + done, size - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        done += sent > 0 ? (size_t)sent : 0;
    }
    return true;
}

static inline bool channel_receive(int socket, void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t received = recv(socket, (char *)data + done, size - done, 0);
        if (received == 0 || (received < 0 && errno != EINTR))
            return false;
        done += received > 0 ? (size_t)received : 0;
    }
    return true;
}
