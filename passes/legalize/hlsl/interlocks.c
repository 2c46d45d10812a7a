/* A fragment shader must begin and end its interlock exactly once, but DXC brackets each access
 * to a rasterizer-ordered view. One section around them all is right, and only delays other
 * fragments for longer. It begins where every path passes once, and ends at each return:
 *
 *     if (c) { begin; a; end; }          begin;  if (c) { a; }
 *     begin; b; end;  return       =>    b;  end;  return
 */
#include "passes/legalize/hlsl/hlsl.h"

#include "analysis/call_graph.h"
#include "ir/builder.h"
#include "ir/capability.h"
#include "ir/cfg.h"
#include "passes/legalize/hlsl/hlsl_passes.h"

typedef struct Interlocks {
    InstList begins, ends, returns;
} Interlocks;

static Interlocks find_interlocks(Function *function)
{
    Arena *scratch = function->module->scratch;
    Interlocks found = {0};
    EACH_FUNCTION_INST(inst, function) {
        if (inst->opcode == SpvOpBeginInvocationInterlockEXT)
            VEC_PUSH(scratch, found.begins, inst);
        else if (inst->opcode == SpvOpEndInvocationInterlockEXT)
            VEC_PUSH(scratch, found.ends, inst);
        else if (inst->opcode == SpvOpReturn && inst->block->reachable)
            VEC_PUSH(scratch, found.returns, inst);
    }
    return found;
}

/* The last block that every path to `users` and `block` passes exactly once. */
static Block *passed_once_before(Block *block, const InstList *users)
{
    EACH(Inst, user, *users) {
        if (user->block->reachable)
            block = block ? common_dominator(block, user->block) : user->block;
    }
    while (block && innermost_loop(block))
        block = block->idom;
    return block;
}

static bool runs_once(const Inst *inst, const InstList *returns)
{
    return passed_once_before(inst->block, returns) == inst->block;
}

static void delete_interlocks(Module *module, const Interlocks *found)
{
    EACH(Inst, begin, found->begins)
        inst_delete(module, begin);
    EACH(Inst, end, found->ends)
        inst_delete(module, end);
}

static void merge_interlocks(Function *function)
{
    Module *module = function->module;
    cfg_require(function);
    Interlocks found = find_interlocks(function);
    Block *start = passed_once_before(NULL, &found.begins);
    if (!start || (found.begins.count == 1 && found.ends.count == 1 &&
                   runs_once(found.begins.items[0], &found.returns) &&
                   runs_once(found.ends.items[0], &found.returns)))
        return;
    start = passed_once_before(start, &found.returns);
    Inst *before = start->first;
    while (before != start->last && before->opcode != SpvOpBeginInvocationInterlockEXT)
        before = before->next;
    Builder b = builder_before(before);
    build0(&b, SpvOpBeginInvocationInterlockEXT, NULL);
    EACH(Inst, exit, found.returns) {
        b = builder_before(exit);
        build0(&b, SpvOpEndInvocationInterlockEXT, NULL);
    }
    delete_interlocks(module, &found);
}

/* A callee may run any number of times, so its section moves out, around each call. */
static void move_interlocks_to_callers(Function *callee)
{
    cfg_require(callee);
    Interlocks found = find_interlocks(callee);
    EACH_USE(use, &callee->def) {
        Inst *call = use->user;
        if (call->opcode != SpvOpFunctionCall)
            continue;
        Builder before = builder_before(call), after = builder_before(call->next);
        if (found.begins.count)
            build0(&before, SpvOpBeginInvocationInterlockEXT, NULL);
        if (found.ends.count)
            build0(&after, SpvOpEndInvocationInterlockEXT, NULL);
    }
    delete_interlocks(callee->module, &found);
}

static bool may_interlock(const Module *module)
{
    return module_has_capability(module, SpvCapabilityFragmentShaderPixelInterlockEXT) ||
           module_has_capability(module, SpvCapabilityFragmentShaderSampleInterlockEXT) ||
           module_has_capability(module, SpvCapabilityFragmentShaderShadingRateInterlockEXT);
}

void place_interlocks(Module *module)
{
    if (!may_interlock(module))
        return;
    FunctionList functions = functions_callees_first(module);
    EACH(Function, function, functions) {
        if (function->first && function->def.uses && !function_is_entry_point(function) &&
            !function_is_exported(function))
            move_interlocks_to_callers(function);
    }
    EACH(EntryPoint, entry, module->entry_points) {
        if (entry->model == SpvExecutionModelFragment)
            merge_interlocks(entry->function);
    }
}

void dedupe_interlocks(const PassRun *run)
{
    place_interlocks(run->module);
}
