/* Functions are taken callers first. One that a demoted invocation may call is in the aftermath as
 * a whole. In any other, that is what follows an instruction that may demote, in its block and in
 * all that the block leads to. */
#include "passes/legalize/stages/demotion.h"

#include "analysis/call_graph.h"
#include "analysis/memory.h"
#include "analysis/pointers.h"
#include "ir/cfg.h"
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

static bool reads_shared_memory(const Inst *inst)
{
    if (inst->opcode != SpvOpLoad && inst->opcode != SpvOpCopyMemory)
        return opcode_is_atomic(inst->opcode) || inst->opcode == SpvOpImageRead ||
               inst->opcode == SpvOpImageSparseRead;
    Inst *source = inst_arg(inst, inst->opcode == SpvOpCopyMemory);
    return !is_own_memory(source) &&
           !memory_is_constant(pointer_root(source), type_storage(source->type));
}

uint32_t own_deeds(const Inst *inst)
{
    if (inst->opcode == SpvOpDemoteToHelperInvocation)
        return DEED_DEMOTES;
    if (inst->opcode == SpvOpIsHelperInvocationEXT)
        return DEED_ASKS;
    uint32_t deeds = reads_shared_memory(inst) ? DEED_READS : 0;
    const Inst *target = written_operand(inst);
    if (target && !is_own_memory(target))
        deeds |= DEED_WRITES;
    if (opcode_is_atomic(inst->opcode))
        return deeds | ((deeds & DEED_WRITES) && inst->uses ? DEED_USES_OLD_VALUE : 0);
    /* What the traits do not list counts as convergent, which takes in barriers and interlocks. */
    uint32_t traits = inst_traits(inst) & (TRAIT_CONVERGENT | TRAIT_TERMINATOR);
    return deeds |
           (traits == TRAIT_CONVERGENT && inst->opcode != SpvOpFunctionCall ? DEED_COOPERATES : 0);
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
    Map is_called;     /* functions, by an entry point that demotes */
    Map starts_helper; /* the functions and blocks that a demoted invocation may enter */
    Aftermath found;
} Finder;

static bool may_demote(const Finder *f, const Inst *inst)
{
    return all_deeds(&f->summaries, inst) & DEED_DEMOTES;
}

static void mark_blocks(Finder *f, Function *function)
{
    BlockList open = {0}; /* blocks that may end in a helper */
    if (map_get(&f->starts_helper, function)) {
        map_add(&f->starts_helper, function->first);
        VEC_PUSH(f->module->scratch, open, function->first);
    }
    EACH_FUNCTION_INST(inst, function) {
        if (may_demote(f, inst)) {
            VEC_PUSH(f->module->scratch, open, inst->block);
            break;
        }
    }
    while (open.count) {
        const Block *block = VEC_POP(open);
        for (uint32_t i = 0; i < block->succs.count; i++) {
            if (map_add(&f->starts_helper, block_succ(block, i)))
                VEC_PUSH(f->module->scratch, open, block_succ(block, i));
        }
    }
}

static void collect_insts(Finder *f, Block *block)
{
    bool may_be_helper = map_get(&f->starts_helper, block);
    EACH_INST(inst, block) {
        Function *callee = inst->opcode == SpvOpFunctionCall ? call_target(inst) : NULL;
        if (callee)
            map_add(&f->is_called, callee);
        if (callee && may_be_helper)
            map_add(&f->starts_helper, callee);
        if (may_be_helper) {
            VEC_PUSH(f->module->scratch, f->found.insts, inst);
            f->found.deeds |= own_deeds(inst);
        }
        may_be_helper |= may_demote(f, inst);
    }
}

/* Backwards through the structured order, a loop's blocks come before its header. */
static void collect_loops(Finder *f, Function *function)
{
    Map deeds_inside = {.arena = f->module->scratch};
    cfg_require(function);
    LoopEnds ends = loop_ends_of(function);
    for (uint32_t i = function->order.count; i-- > 0;) {
        Block *block = function->order.items[i];
        const uint32_t *inside = map_get(&deeds_inside, block);
        uint32_t deeds = inside ? *inside : 0;
        EACH_INST(inst, block)
            deeds |= all_deeds(&f->summaries, inst);
        if (block->loop)
            *MAP_RECORD(uint32_t, &deeds_inside, block->loop, 0) |= deeds;
        if (block_is_loop(block) && block->reachable && map_get(&f->starts_helper, block) &&
            !loop_is_known_to_end(&ends, block, &(ExitTest){0}))
            VEC_PUSH(f->module->scratch, f->found.loops, ((Loop){block, deeds}));
    }
}

Aftermath find_aftermath(Module *module, const Map *summaries)
{
    Map empty = {.arena = module->scratch};
    Finder f = {module, *summaries, .is_called = empty, .starts_helper = empty};
    FunctionList order = functions_callees_first(module);
    while (order.count) {
        Function *function = VEC_POP(order);
        bool is_root =
            function_is_entry_point(function) && (deeds_of(summaries, function) & DEED_DEMOTES);
        if (!function->first || !(is_root || map_get(&f.is_called, function)))
            continue;
        mark_blocks(&f, function);
        EACH_BLOCK(block, function)
            collect_insts(&f, block);
        collect_loops(&f, function);
    }
    return f.found;
}
