/* Counts a loop's trips by running it on constants. That handles any step and any comparison with
 * the folder's own arithmetic, so there is no closed form to get wrong at an overflow. */
#include "passes/optimize/tidy/trip_count.h"

#include "ir/cfg.h"
#include "ir/constant.h"
#include "rewrite/trip_limit.h"

enum {
    MAX_DEPTH = 5,
    MAX_COUNTERS = 4,
    MAX_TESTS = 8,
    FREE_TRIPS = 20000,
};

/* The header's phis that the test depends on, and their values on this trip: NULL for unknown. */
typedef struct Trial {
    Optimizer *o;
    Block *header;
    uint32_t entry;
    Inst *counters[MAX_COUNTERS];
    Inst *values[MAX_COUNTERS];
    uint32_t count;
    bool compared; /* on this trip, a counter decided some condition */
    bool started;  /* after the first trip, a phi that was not followed is unknown */
} Trial;

static Inst *counter_value(Trial *t, Inst *phi)
{
    for (uint32_t i = 0; i < t->count; i++) {
        if (t->counters[i] == phi)
            return t->values[i];
    }
    Inst *initial = inst_arg(phi, t->entry);
    if (t->started || t->count == MAX_COUNTERS || !inst_is_constant(initial))
        return NULL;
    t->counters[t->count] = phi;
    return t->values[t->count++] = initial;
}

/* What one known operand decides by itself. */
static Inst *short_circuit(const Inst *inst, Inst *const *values)
{
    if (inst->opcode == SpvOpSelect && values[0] && values[0]->type->opcode == SpvOpTypeBool)
        return values[const_bits(values[0]) ? 1 : 2];
    if ((inst->opcode != SpvOpLogicalAnd && inst->opcode != SpvOpLogicalOr) ||
        inst->type->opcode != SpvOpTypeBool)
        return NULL;
    for (uint32_t i = 0; i < 2; i++) {
        if (values[i] && const_bits(values[i]) == (inst->opcode == SpvOpLogicalOr))
            return values[i];
    }
    return NULL;
}

/* NOLINTNEXTLINE(misc-no-recursion): MAX_DEPTH bounds it */
static Inst *evaluate(Trial *t, Inst *inst, uint32_t depth)
{
    if (inst_is_constant(inst))
        return inst;
    if (inst->opcode == SpvOpPhi)
        return inst->block == t->header ? counter_value(t, inst) : NULL;
    if (!inst->block || !construct_contains(t->header, inst->block) || depth == MAX_DEPTH ||
        !can_evaluate(inst))
        return NULL;
    /* No trial gets as far as the bound of --bound-loops, so its counter is not worth following. */
    if ((inst->opcode == SpvOpIEqual || inst->opcode == SpvOpINotEqual) &&
        is_trip_limit(inst, t->header, !t->entry))
        return const_bool(t->o->module, inst->opcode == SpvOpINotEqual);
    Inst *values[MAX_EVALUATED_OPERANDS] = {0};
    bool known = true;
    for (uint32_t i = inst_is_ext(inst) ? 1 : 0; i < inst->operand_count; i++) {
        if (inst_arg(inst, i)) {
            values[i] = evaluate(t, inst_arg(inst, i), depth + 1);
            known &= values[i] != NULL;
        }
    }
    Inst *result = known ? fold_evaluate(&t->o->folder, inst, values) : short_circuit(inst, values);
    t->compared |= result && result->type->opcode == SpvOpTypeBool;
    return result;
}

/* Returns false once nothing changes any more. */
static bool take_back_edge(Trial *t, uint32_t back)
{
    Inst *next[MAX_COUNTERS];
    for (uint32_t i = 0; i < t->count; i++) /* which may find further counters */
        next[i] = evaluate(t, inst_arg(t->counters[i], back), 0);
    bool changed = false;
    for (uint32_t i = 0; i < t->count; i++) {
        changed |= next[i] != t->values[i];
        t->values[i] = next[i];
    }
    t->started = true;
    return changed;
}

/* One allowance serves the whole module, so that many endless loops cost no more than one. */
static bool spend_trip(Optimizer *o)
{
    return o->trips_tried++ < FREE_TRIPS || may_grow(o, WORK_UNROLLING, 1);
}

static bool run_trial(Trial *t, uint32_t back, uint32_t limit, LoopExit *exit)
{
    exit->exact = true;
    for (exit->repeats = 0;; exit->repeats++) {
        t->compared = false;
        const Inst *outcome = evaluate(t, inst_arg(exit->test->last, 0), 0);
        if (outcome && taken_successor(exit->test, outcome) == exit->succ)
            return true;
        exit->exact &= outcome != NULL;
        if (exit->repeats == limit || !t->compared || !spend_trip(t->o) || !take_back_edge(t, back))
            return false;
    }
}

bool find_loop_exit(Optimizer *o, Block *header, uint32_t entry, uint32_t back, uint32_t limit,
                    LoopExit *exit)
{
    const Block *merge = header->merge;
    bool found = false;
    for (uint32_t i = 0, tests = 0; i < merge->preds.count && tests < MAX_TESTS; i++) {
        Edge edge = merge->preds.items[i];
        Block *test = edge.block;
        if (!test->reachable || test->last->opcode != SpvOpBranchConditional ||
            (test != header && test->construct != header) ||
            !block_dominates(test, block_pred(header, back)))
            continue;
        tests++;
        LoopExit candidate = {.test = test, .succ = edge.twin};
        if (run_trial(&(Trial){o, header, .entry = entry}, back, limit, &candidate)) {
            *exit = candidate;
            limit = candidate.repeats;
            found = true;
        }
    }
    return found;
}
