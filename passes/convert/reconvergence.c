/* --modify-maximal-reconvergence=add|remove. The mode also tightens the rules of control flow, in
 * every function that the entry point reaches (SPV_KHR_maximal_reconvergence). Code that breaks
 * them does not say where its invocations should meet again, so it is refused. So is code
 * that may move an invocation to another subgroup
 * (VUID-StandaloneSpirv-MaximallyReconvergesKHR-09565). */
#include "analysis/call_graph.h"
#include "base/map.h"
#include "ir/capability.h"
#include "ir/cfg.h"
#include "ir/visit.h"
#include "passes/convert/convert_passes.h"

#define EXTENSION "SPV_KHR_maximal_reconvergence"

/* Whether several blocks branch to it, though no construct says that paths meet there. */
static bool is_undeclared_join(const Block *block)
{
    if (block_is_loop(block) || block->merge_of || block->continue_of)
        return false;
    bool is_join = false;
    for (uint32_t i = 0; i < block->preds.count; i++) {
        if (block_pred(block, i)->last->opcode == SpvOpSwitch)
            return false;
        is_join |= block_pred(block, i) != block_pred(block, 0);
    }
    return is_join;
}

static bool repacks_invocations(SpvOp opcode)
{
    return opcode == SpvOpTraceRayKHR || opcode == SpvOpTraceRayMotionNV ||
           opcode == SpvOpExecuteCallableKHR || opcode == SpvOpReportIntersectionKHR ||
           opcode == SpvOpReorderThreadWithHintNV || opcode == SpvOpReorderThreadWithHitObjectNV ||
           (opcode >= SpvOpHitObjectReorderExecuteShaderEXT &&
            opcode <= SpvOpReorderThreadWithHitObjectEXT);
}

static void check_control_flow(const Function *function)
{
    EACH_BLOCK(block, function) {
        EACH_INST(inst, block) {
            if (repacks_invocations(inst->opcode))
                inst_fail(function->module, FAILURE_REFUSED, inst,
                          "it may repack invocations, which maximal reconvergence forbids");
        }
        if (is_undeclared_join(block))
            inst_fail(function->module, FAILURE_REFUSED, &block->label,
                      "under maximal reconvergence, paths may join only at a loop header, a merge "
                      "block, a continue target or a case");
        if (block->last->opcode == SpvOpBranchConditional &&
            block_succ(block, 0) == block_succ(block, 1))
            inst_fail(function->module, FAILURE_REFUSED, block->last,
                      "under maximal reconvergence, its two targets must differ");
    }
}

static void add_mode(Module *module)
{
    if (!module_is_shader(module))
        context_fail(module->context, FAILURE_REFUSED, "maximal reconvergence is only for shaders");
    CallGraph *calls = call_graph_new(module);
    Map checked = {.arena = module->scratch};
    EACH(EntryPoint, entry, module->entry_points) {
        if (function_find_mode(entry->function, SpvExecutionModeMaximallyReconvergesKHR))
            continue;
        FunctionList tree = call_tree(calls, entry->function);
        EACH(Function, function, tree) {
            if (!map_get(&checked, function))
                check_control_flow(function);
            map_put(&checked, function, function);
        }
        Inst *mode = inst_create_with(module, SpvOpExecutionMode, NULL,
                                      ARGS(LIT(SpvExecutionModeMaximallyReconvergesKHR)));
        VEC_PUSH(module->arena, entry->function->modes, mode);
        module_add_extension(module, EXTENSION);
    }
}

static void remove_mode(Module *module)
{
    EACH_FUNCTION(function, module) {
        InstList modes = function->modes;
        function->modes.count = 0;
        EACH(Inst, mode, modes) {
            if (inst_literal(mode, 0) != SpvExecutionModeMaximallyReconvergesKHR)
                function->modes.items[function->modes.count++] = mode;
        }
    }
    remove_extension(module, EXTENSION);
}

void modify_maximal_reconvergence(const PassRun *run)
{
    if (strcmp(run->argument, "add") == 0)
        add_mode(run->module);
    else
        remove_mode(run->module);
}
