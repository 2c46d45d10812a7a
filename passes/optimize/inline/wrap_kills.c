/* Moves OpKill and OpTerminateInvocation into functions of their own, in the functions that a
 * continue construct calls. Neither may stand in such a construct, so those functions can be
 * inlined only afterwards. */
#include "analysis/call_graph.h"
#include "ir/builder.h"
#include "ir/cfg.h"
#include "ir/constant.h"
#include "ir/type.h"
#include "ir/walk.h"
#include "passes/optimize/optimize.h"

static Function *make_wrapper(Module *module, SpvOp opcode)
{
    Function *wrapper = function_create(module, type_function(module, type_void(module), NULL, 0));
    /* Or it would go back into its callers before they go into the continue construct. */
    operand_set(&wrapper->def.operands[0], LIT(SpvFunctionControlDontInlineMask));
    Builder b = builder_at_end(block_create(wrapper, NULL));
    build0(&b, opcode, NULL);
    return wrapper;
}

static void call_wrapper(Inst *kill, Function **wrapper)
{
    Builder b = builder_before(kill);
    if (!*wrapper)
        *wrapper = make_wrapper(b.module, kill->opcode);
    build_call(&b, *wrapper, NULL, 0);
    Inst *type = kill->block->function->def.type;
    if (type->opcode == SpvOpTypeVoid)
        inst_rewrite(b.module, kill, SpvOpReturn, NULL, 0);
    else
        inst_rewrite(b.module, kill, SpvOpReturnValue, ARGS(ID(const_poison(b.module, type))));
}

static bool is_called_from_continue(Function *function, Walk from_continue)
{
    EACH_USE(use, &function->def) {
        Block *block = use->user->block;
        if (!block)
            continue;
        cfg_require(block->function);
        if (walk_has(from_continue, &block->function->def) || block_in_any_continue(block) ||
            block->continue_target == block)
            return true;
    }
    return false;
}

void wrap_kills(Module *module)
{
    FunctionList order = functions_callees_first(module);
    Walk from_continue = walk_begin(module);
    Function *kill_wrapper = NULL;
    Function *terminate_wrapper = NULL;
    while (order.count) {
        Function *function = VEC_POP(order);
        if (!is_called_from_continue(function, from_continue))
            continue;
        walk_mark(from_continue, &function->def);
        if (function->block_count == 1 && function->first->first == function->first->last)
            continue; /* it is a wrapper already */
        EACH_BLOCK(block, function) {
            if (block->last->opcode == SpvOpKill)
                call_wrapper(block->last, &kill_wrapper);
            else if (block->last->opcode == SpvOpTerminateInvocation)
                call_wrapper(block->last, &terminate_wrapper);
        }
    }
}
