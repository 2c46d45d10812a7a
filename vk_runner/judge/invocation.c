/* Finds which invocation of a dispatch stored to a word, by bisecting on how many may store. The
 * outputs of a draw need no search: their place names the vertex or the sample. */
#include "vk_runner/judge/session.h"

typedef struct {
    Session *session;
    Build *build;
    uint32_t trial;
    size_t offset, size;
} Search;

static bool is_written_by_first(const Search *s, uint32_t invocations)
{
    Result result =
        session_ask(s->session, s->build, s->trial, (ProbeRequest){.limit = invocations});
    const uint8_t *inputs = session_inputs(s->session, s->trial);
    bool is_written =
        result.memory && memcmp(result.memory + s->offset, inputs + s->offset, s->size) != 0;
    session_release(s->session, result.memory);
    return is_written;
}

void append_writer(Session *session, int side, uint32_t trial, size_t offset, size_t size,
                   char *text, size_t text_size)
{
    const Job *job = &session->rig.job;
    if (job->stage != STAGE_COMPUTE)
        return;
    uint32_t width = job->groups[0] * job->local_size[0];
    uint32_t height = job->groups[1] * job->local_size[1];
    uint32_t low = 0;
    uint32_t high = width * height * job->groups[2] * job->local_size[2];
    if (high > 1) {
        Search s = {session, session_probe(session, side, PROBE_WRITERS), trial, offset, size};
        /* The probe does not hold back atomics. A word that changes when no invocation may store is
         * their work, and has no single writer. */
        if (!s.build || is_written_by_first(&s, low) || !is_written_by_first(&s, high))
            return;
        while (high - low > 1) {
            uint32_t middle = low + (high - low) / 2;
            *(is_written_by_first(&s, middle) ? &high : &low) = middle;
        }
    }
    text_append(text, text_size, ", written by invocation (%u, %u, %u)", low % width,
                low / width % height, low / width / height);
}
