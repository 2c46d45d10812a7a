/* --fix-func-call-param: a pointer to part of a Function or Private variable is no legal
 * argument, and nor is one of another storage class than the parameter. The callee gets a
 * variable instead, which is filled before the call and copied back after it, as HLSL's `inout`
 * has it:
 *
 *     f(&s.x)    =>    t = s.x;  f(&t);  s.x = t
 */
#include "analysis/pointers.h"
#include "base/map.h"
#include "ir/builder.h"
#include "passes/legalize/pointers/pointers_passes.h"
#include "rewrite/interface.h"
#include "rewrite/pointers.h"
#include "rewrite/retype.h"

static bool needs_variable(const Inst *argument, const Inst *param_type)
{
    SpvStorageClass storage = type_storage(param_type);
    bool is_whole = argument->opcode == SpvOpVariable || argument->opcode == SpvOpFunctionParameter;
    return (storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate) &&
           !(type_pointee(param_type)->contents & (CONTAINS_RUNTIME_ARRAY | CONTAINS_HANDLE)) &&
           (!is_whole || argument->type != param_type);
}

static bool is_writable(Inst *pointer)
{
    const Inst *root = pointer_root(pointer);
    Inst *contents = type_pointee(root->type);
    if (type_storage(root->type) == SpvStorageClassUniform)
        return contents && (type_without_arrays(contents)->flags & STRUCT_BUFFER_BLOCK);
    return !memory_is_constant(root, type_storage(root->type));
}

static void copy_contents(Builder b, Inst *target, Inst *source)
{
    Inst *value = build_load(&b, source);
    build_store(&b, target, convert_value(&b, value, type_pointee(target->type)));
}

static Inst *stand_in_for(Inst *call, Inst *argument, const Inst *param_type)
{
    Function *caller = call->block->function;
    Inst *pointee = type_pointee(param_type);
    Inst *variable =
        type_storage(param_type) == SpvStorageClassFunction
            ? function_add_variable(caller, pointee, NULL)
            : module_add_variable(caller->module, SpvStorageClassPrivate, pointee, NULL);
    copy_contents(builder_before(call), variable, argument);
    if (is_writable(argument))
        copy_contents(builder_after(call), argument, variable);
    return variable;
}

/* `stand_ins` keeps a pointer that is passed twice one pointer. */
static void fix_call(Inst *call, Map *stand_ins)
{
    const InstList *params = &call_target(call)->params;
    for (uint32_t i = params->count; i--;) { /* so that they are copied back first to last */
        Inst *type = params->items[i]->type;
        if (type->opcode != SpvOpTypePointer)
            continue;
        Inst *argument = inst_arg(call, i + 1);
        if (!type_pointee(argument->type) || !needs_variable(argument, type))
            continue;
        uint64_t key = (uint64_t)call->index << 32 | type->index;
        if (!map_get2(stand_ins, argument, key))
            map_put2(stand_ins, argument, key, stand_in_for(call, argument, type));
        inst_set_arg(call, i + 1, map_get2(stand_ins, argument, key));
    }
}

void fix_func_call_param(const PassRun *run)
{
    Map stand_ins = {.arena = run->module->scratch};
    forward_pointer_copies(run->module);
    EACH_MODULE_INST(inst, run->module) {
        if (inst->opcode == SpvOpFunctionCall)
            fix_call(inst, &stand_ins);
    }
    module_update_interfaces(run->module);
}
