/* Two searches go through each function, callers first. One goes forwards from each instruction
 * that may demote, to find where an invocation may be a helper. The other goes backwards from each
 * that cooperates, to find where a helper is still needed. Both pass through calls into the callee,
 * whose result is then the union over its calls. */
#include "passes/legalize/stages/demotion.h"

#include "analysis/call_graph.h"
#include "analysis/memory.h"
#include "ir/cfg.h"
#include "ir/traits.h"
#include "ir/type.h"
#include "passes/legalize/safety/loop_end.h"

/* Vulkan, "Helper Invocations": a helper's stores and atomics have an effect only in these. */
static bool is_own_memory(const Inst *target)
{
    if (!type_is_pointer(target->type))
        return false;
    SpvStorageClass storage = type_storage(target->type);
    return storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate ||
           storage == SpvStorageClassOutput;
}

/* What the traits do not list counts as convergent. That is right for control barriers and
 * interlocks, and safe for what we do not know. */
static bool cooperates(const Inst *inst)
{
    return (inst_traits(inst) & (TRAIT_CONVERGENT | TRAIT_TERMINATOR)) == TRAIT_CONVERGENT &&
           inst->opcode != SpvOpFunctionCall && inst->opcode != SpvOpMemoryBarrier &&
           !opcode_is_atomic(inst->opcode);
}

uint32_t own_deeds(const Inst *inst)
{
    if (inst->opcode == SpvOpDemoteToHelperInvocation)
        return DEED_DEMOTES;
    if (inst->opcode == SpvOpIsHelperInvocationEXT)
        return DEED_ASKS;
    const Inst *target = written_operand(inst);
    return (target && !is_own_memory(target) ? DEED_WRITES : 0) |
           (cooperates(inst) ? DEED_COOPERATES : 0);
}

uint32_t deeds_of(const Map *summaries, const Function *function)
{
    const uint32_t *deeds = map_get(summaries, function);
    return deeds ? *deeds : 0;
}

static uint32_t all_deeds(const Map *summaries, const Inst *inst)
{
    return inst->opcode == SpvOpFunctionCall ? deeds_of(summaries, call_target(inst))
                                             : own_deeds(inst);
}

Map summarize_deeds(Module *module)
{
    Map summaries = {.arena = module->scratch};
    FunctionList order = functions_callees_first(module);
    EACH(Function, function, order) {
        uint32_t *deeds = MAP_RECORD(uint32_t, &summaries, function, 0);
        EACH_FUNCTION_INST(inst, function)
            *deeds |= all_deeds(&summaries, inst);
    }
    return summaries;
}

typedef struct Finder {
    Module *module;
    Map summaries;
    Map is_called;        /* functions, by an entry point that demotes */
    Map starts_as_helper; /* the functions and blocks that a demoted invocation may enter */
    Map needs_helper;     /* the blocks from whose start an invocation may come to cooperate */
    Map returns_to_need;  /* the functions after whose return it may */
    Aftermath found;
} Finder;

static bool block_does(const Finder *f, Block *block, Deed deed)
{
    EACH_INST(inst, block) {
        if (all_deeds(&f->summaries, inst) & deed)
            return true;
    }
    return false;
}

/* --- Where an invocation may be a helper --- */

static void mark_helper_blocks(Finder *f, Function *function)
{
    BlockList open = {0}; /* blocks that may end in a helper */
    if (map_get(&f->starts_as_helper, function))
        map_add(&f->starts_as_helper, function->first);
    EACH_BLOCK(block, function) {
        if (map_get(&f->starts_as_helper, block) || block_does(f, block, DEED_DEMOTES))
            VEC_PUSH(f->module->scratch, open, block);
    }
    while (open.count) {
        const Block *block = VEC_POP(open);
        for (uint32_t i = 0; i < block->succs.count; i++) {
            if (map_add(&f->starts_as_helper, block_succ(block, i)))
                VEC_PUSH(f->module->scratch, open, block_succ(block, i));
        }
    }
}

static void collect_insts(Finder *f, Block *block)
{
    bool may_be_helper = map_get(&f->starts_as_helper, block);
    EACH_INST(inst, block) {
        Function *callee = inst->opcode == SpvOpFunctionCall ? call_target(inst) : NULL;
        if (callee)
            map_add(&f->is_called, callee);
        if (callee && may_be_helper)
            map_add(&f->starts_as_helper, callee);
        if (may_be_helper)
            VEC_PUSH(f->module->scratch, f->found.insts, inst);
        may_be_helper |= all_deeds(&f->summaries, inst) & DEED_DEMOTES;
    }
}

/* --- Where a helper is still needed --- */

static bool is_needed_after(const Finder *f, const Block *block)
{
    for (uint32_t i = 0; i < block->succs.count; i++) {
        if (map_get(&f->needs_helper, block_succ(block, i)))
            return true;
    }
    bool returns = block->last->opcode == SpvOpReturn || block->last->opcode == SpvOpReturnValue;
    return returns && map_get(&f->returns_to_need, block->function);
}

static void mark_needy_blocks(Finder *f, Function *function)
{
    BlockList open = {0};
    EACH_BLOCK(block, function) {
        if (is_needed_after(f, block) || block_does(f, block, DEED_COOPERATES)) {
            map_add(&f->needs_helper, block);
            VEC_PUSH(f->module->scratch, open, block);
        }
    }
    while (open.count) {
        const Block *block = VEC_POP(open);
        for (uint32_t i = 0; i < block->preds.count; i++) {
            if (map_add(&f->needs_helper, block_pred(block, i)))
                VEC_PUSH(f->module->scratch, open, block_pred(block, i));
        }
    }
}

static void mark_needy_callees(Finder *f, const Block *block)
{
    bool is_needed = is_needed_after(f, block);
    for (const Inst *inst = block->last; inst; inst = inst->prev) {
        if (is_needed && inst->opcode == SpvOpFunctionCall)
            map_add(&f->returns_to_need, call_target(inst));
        is_needed |= all_deeds(&f->summaries, inst) & DEED_COOPERATES;
    }
}

static void collect_needless_loops(Finder *f, Function *function)
{
    cfg_require(function);
    LoopEnds ends = loop_ends_of(function, true);
    EACH_BLOCK(block, function) {
        if (block_is_loop(block) && block->reachable && map_get(&f->starts_as_helper, block) &&
            !map_get(&f->needs_helper, block) &&
            !loop_is_known_to_end(&ends, block, &(ExitTest){0}))
            VEC_PUSH(f->module->scratch, f->found.needless_loops, block);
    }
}

Aftermath find_aftermath(Module *module, const Map *summaries)
{
    Map empty = {.arena = module->scratch};
    Finder f = {module,
                *summaries,
                .is_called = empty,
                .starts_as_helper = empty,
                .needs_helper = empty,
                .returns_to_need = empty};
    FunctionList order = functions_callees_first(module);
    while (order.count) {
        Function *function = VEC_POP(order);
        bool is_root =
            function_is_entry_point(function) && (deeds_of(summaries, function) & DEED_DEMOTES);
        if (!function->first || !(is_root || map_get(&f.is_called, function)))
            continue;
        mark_helper_blocks(&f, function);
        mark_needy_blocks(&f, function);
        EACH_BLOCK(block, function) {
            collect_insts(&f, block);
            mark_needy_callees(&f, block);
        }
        collect_needless_loops(&f, function);
    }
    return f.found;
}
