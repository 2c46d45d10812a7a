/* --remove-undef: puts zeros wherever a shader could meet a value that nobody gave it. That is an
 * OpUndef, a shuffle's lane 0xFFFFFFFF, and a variable that is read before it is written (unset.h).
 *
 * Two instructions make all that follows them undefined if the shader's author was wrong. An
 * OpUnreachable that a branch leads to becomes a return, and an OpAssumeTrueKHR goes. */
#include "analysis/evaluate/lanes.h"
#include "ir/cfg.h"
#include "passes/legalize/safety/compute.h"
#include "passes/legalize/safety/safety_passes.h"
#include "passes/legalize/safety/unset.h"
#include "rewrite/zeros.h"

static bool has_undefined_lane(const Inst *shuffle)
{
    for (uint32_t i = 2; i < shuffle->operand_count; i++) {
        if (inst_literal(shuffle, i) == UNDEFINED_LANE)
            return true;
    }
    return false;
}

/* shuffle(a, b, 1, undefined)  =>  shuffle(shuffle(a, b, 1, 0), zeros, 0, 2) */
static void define_lanes(Module *module, Inst *inst)
{
    Inst shuffle = operation_of(inst);
    if (shuffle.opcode != SpvOpVectorShuffle || !has_undefined_lane(&shuffle))
        return;
    uint32_t count = shuffle.operand_count, lanes = count - 2;
    Arg *inner = NEW_ARRAY(module->scratch, Arg, count);
    Arg *outer = NEW_ARRAY(module->scratch, Arg, count);
    for (uint32_t i = 0; i < count; i++) {
        bool is_undefined = i >= 2 && inst_literal(&shuffle, i) == UNDEFINED_LANE;
        inner[i] = is_undefined ? LIT(0) : operand_as_arg(&shuffle.operands[i]);
        outer[i] = LIT(is_undefined ? lanes : i - 2);
    }
    Builder b = builder_for_guard(module, inst);
    outer[0] = ID(compute(&b, SpvOpVectorShuffle, inst->type, inner, count));
    outer[1] = ID(const_zero(module, inst->type));
    operation_rewrite(module, inst, SpvOpVectorShuffle, outer, count);
}

static void return_instead(Block *block)
{
    if (block_in_any_continue(block))
        inst_fail(block->function->module, FAILURE_REFUSED, block->last,
                  "it may be reached, but a continue construct cannot return");
    Builder b = builder_at_end(block);
    cfg_remove_terminator(block);
    build_zero_return(&b);
}

static void define_function(Function *function)
{
    Module *module = function->module;
    BlockList dead_ends = {0};
    EACH_FUNCTION_INST(inst, function) {
        if (inst->opcode == SpvOpVectorShuffle)
            define_lanes(module, inst);
        else if (inst->opcode == SpvOpAssumeTrueKHR)
            inst_delete(module, inst);
        else if (inst->opcode == SpvOpUnreachable)
            VEC_PUSH(module->scratch, dead_ends, inst->block);
    }
    if (dead_ends.count)
        cfg_require(function);
    EACH(Block, block, dead_ends) {
        if (block->reachable)
            return_instead(block);
    }
}

void remove_undef(const PassRun *run)
{
    Module *module = run->module;
    EACH_GLOBAL(global, module) {
        if (global->opcode == SpvOpSpecConstantOp)
            define_lanes(module, global);
    }
    EACH_FUNCTION(function, module) {
        if (!function->first)
            continue;
        define_function(function);
        zero_unset_locals(function);
    }
    zero_unset_globals(module);
    const Inst *left = replace_undefs(module);
    if (left)
        inst_fail(module, FAILURE_REFUSED, left, "no zero can stand for this undefined value");
    module->shuns_undef = true;
}
