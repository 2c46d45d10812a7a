/* Runs a module alone, and shows what it wrote. */
#include <stdlib.h>

#include "ir/grammar.h"
#include "spv_io/escape.h"
#include "vk_runner/judge/compare.h"
#include "vk_runner/judge/session.h"

enum {
    ROW_LENGTH = 8
};

struct Outputs {
    Task task;
};

static void run_once(Session *session)
{
    Build *build =
        session->task->options.poison ? session_probe(session, ORIGINAL, PROBE_POISON) : NULL;
    Result result = session_run(session, build ? build : &session->builds[ORIGINAL], TRIAL_TAME);
    if (result.failure)
        conclude(session, OUTCOME_NOT_JUDGED, result.failure, "%s", result.why);
    if (session->task->options.dump_dir)
        dump_results(session, result.memory, NULL);
    if (session->task->options.time)
        session_time(session, ORIGINAL, TRIAL_TAME);
    session->result = result.memory;
}

Verdict runner_exec(Runner *runner, Spirv module, const RunOptions *options, Outputs **outputs)
{
    *outputs = NULL;
    char objection[TEXT_SIZE];
    if (find_objection(module, objection, sizeof objection))
        return verdict_of(OUTCOME_ERROR, REASON_BAD_INPUT, "the module is invalid: %s", objection);
    Outputs *made = calloc(1, sizeof *made);
    if (!made)
        die("out of memory");
    made->task = task_create(runner, module, (Spirv){0}, options);
    Verdict verdict = task_run(&made->task, run_once);
    if (verdict.outcome == OUTCOME_SAME)
        *outputs = made;
    else
        outputs_destroy(made);
    return verdict;
}

static const void *contents_of(const Session *session, uint32_t index, size_t *size)
{
    *size = session->rig.resources.items[index].size;
    return session->result + session->rig.resources.items[index].offset;
}

const void *outputs_buffer(const Outputs *outputs, uint32_t set, uint32_t binding, size_t *size)
{
    uint32_t index = rig_find(&outputs->task.kept->rig, set, binding);
    return index == NO_RESOURCE ? NULL : contents_of(outputs->task.kept, index, size);
}

const void *outputs_named(const Outputs *outputs, const char *name, size_t *size)
{
    const Rig *rig = &outputs->task.kept->rig;
    for (uint32_t i = 0; i < rig->regions.count; i++) {
        const char *stem = rig->regions.items[i].file_stem;
        if (stem && strcmp(stem, name) == 0)
            return contents_of(outputs->task.kept, i, size);
    }
    return NULL;
}

typedef struct {
    FILE *out;
    const Region *region;
    const uint8_t *before, *after;
    char row[TEXT_SIZE];
    bool row_changed;
} Printer;

static void end_row(Printer *p)
{
    if (p->row_changed) {
        write_on_one_line(p->out, p->row);
        fputc('\n', p->out);
    }
    p->row[0] = '\0';
    p->row_changed = false;
}

/* A row is named for its first value. One that is as the run found it is left out. */
static bool print_scalar(void *data, const Shape *scalar, size_t offset, const Path *path)
{
    Printer *p = data;
    if (!path || path->container->kind != SHAPE_ARRAY || path->index % ROW_LENGTH == 0) {
        end_row(p);
        text_append(p->row, sizeof p->row, "%s", p->region->label);
        path_append(path, p->row, sizeof p->row);
        text_append(p->row, sizeof p->row, " =");
    }
    uint64_t bits = scalar_load(scalar, p->after + offset);
    bool is_captured = p->region->contents == CONTENTS_CAPTURED;
    text_append(p->row, sizeof p->row, " ");
    if (is_captured && is_cleared(scalar, bits)) {
        text_append(p->row, sizeof p->row, "-");
        return true;
    }
    scalar_append(scalar, bits, p->row, sizeof p->row);
    p->row_changed |= is_captured || bits != scalar_load(scalar, p->before + offset);
    return true;
}

static void print_session(const Session *session, FILE *out)
{
    const Rig *rig = &session->rig;
    for (uint32_t i = 0; i < rig->resources.count; i++) {
        const Resource *resource = &rig->resources.items[i];
        if (!resource->writable)
            continue;
        Printer printer = {.out = out,
                           .region = &rig->regions.items[i],
                           .before = session->trials[TRIAL_TAME].memory + resource->offset,
                           .after = session->result + resource->offset};
        shape_walk(region_shape(printer.region), resource->size, print_scalar, &printer);
        end_row(&printer);
    }
}

void outputs_print(const Outputs *outputs, FILE *out)
{
    for (const Session *session = outputs->task.kept; session; session = session->next) {
        if (outputs->task.entry_count > 1) {
            fprintf(out, "%s entry point '", enumerant_name("ExecutionModel", session->model));
            write_on_one_line(out, session->entry_name);
            fputs("':\n", out);
        }
        print_session(session, out);
    }
}

void outputs_destroy(Outputs *outputs)
{
    for (Session *session = outputs ? outputs->task.kept : NULL, *next; session; session = next) {
        next = session->next;
        session_destroy(session);
    }
    free(outputs);
}
