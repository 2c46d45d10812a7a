#include "ir/call_graph.h"

#include "ir/annotation.h"

static Function *caller_of(const Operand *use)
{
    const Inst *user = use->user;
    return user->opcode == SpvOpFunctionCall && use == user->operands && user->block
               ? user->block->function
               : NULL;
}

/* A function is ready once all its calls lead to listed ones. Its note counts those that do not. */
FunctionList functions_callees_first(Module *module)
{
    Stamp stamp = stamp_new(module);
    EACH_FUNCTION(function, module) {
        function->def.stamp = stamp;
        function->def.note.number = 0;
    }
    EACH_FUNCTION(function, module) {
        EACH_USE(use, &function->def) {
            if (caller_of(use))
                caller_of(use)->def.note.number++;
        }
    }
    FunctionList order = {0};
    EACH_FUNCTION(function, module) {
        if (!function->def.note.number)
            VEC_PUSH(module->scratch, order, function);
    }
    for (uint32_t i = 0; i < order.count; i++) {
        EACH_USE(use, &order.items[i]->def) {
            Function *caller = caller_of(use);
            if (caller && --caller->def.note.number == 0)
                VEC_PUSH(module->scratch, order, caller);
        }
    }
    EACH_FUNCTION(function, module) {
        if (function->def.note.number)
            inst_fail(module, FAILURE_INPUT, &function->def,
                      "function %s leads to recursion, which shaders may not use",
                      inst_describe(module, &function->def));
    }
    return order;
}

/* The first call after `inst` in its function; from the start if `inst` is NULL. */
static Inst *next_call(const Function *function, Inst *inst)
{
    EACH_LINKED_WITH(Block, block, inst ? inst->block : function->first, next,
                     prefetch_blocks(block, 1)) {
        Inst *start = inst && block == inst->block ? inst->next : block->first;
        EACH_LINKED_WITH(Inst, call, start, next, prefetch_insts(call, 1)) {
            if (call->opcode == SpvOpFunctionCall)
                return call;
        }
    }
    return NULL;
}

FunctionList call_tree(Function *root)
{
    Module *module = root->module;
    Stamp seen = stamp_new(module);
    FunctionList order = {0};
    InstList open_calls = {0};
    Function *function = root;
    root->def.stamp = seen;
    bool is_alone = module->first_function == module->last_function;
    for (Inst *inst = is_alone ? NULL : next_call(root, NULL);; inst = next_call(function, inst)) {
        if (!inst) {
            VEC_PUSH(module->scratch, order, function);
            if (!open_calls.count)
                return order;
            inst = VEC_POP(open_calls);
            function = inst->block->function;
        } else if (inst_arg(inst, 0)->stamp != seen) {
            VEC_PUSH(module->scratch, open_calls, inst);
            function = call_target(inst);
            function->def.stamp = seen;
            inst = NULL;
        }
    }
}

static void add_global_operands(Module *module, const Inst *inst, Stamp seen, InstList *globals)
{
    EACH_OPERAND(operand, inst) {
        Inst *def = operand->def;
        if (def && inst_is_variable(def) && !def->block && def->stamp != seen) {
            def->stamp = seen;
            VEC_PUSH(module->scratch, *globals, def);
        }
    }
}

InstList call_tree_globals(Function *root)
{
    Module *module = root->module;
    FunctionList tree = call_tree(root);
    Stamp seen = stamp_new(module);
    InstList globals = {0};
    EACH(Function, function, tree) {
        EACH_BLOCK(block, function) {
            EACH_INST(inst, block)
                add_global_operands(module, inst, seen, &globals);
        }
    }
    for (uint32_t i = 0; i < globals.count; i++) /* an initializer may be a pointer */
        add_global_operands(module, globals.items[i], seen, &globals);
    return globals;
}

bool function_is_entry_point(const Function *function)
{
    EACH(EntryPoint, entry, function->module->entry_points) {
        if (entry->function == function)
            return true;
    }
    return false;
}

bool function_is_exported(const Function *function)
{
    return function->first && has_decoration(&function->def, SpvDecorationLinkageAttributes);
}

bool variable_needs_interface(const Module *module, const Inst *variable)
{
    SpvStorageClass storage = variable_storage(variable);
    return module->version >= SPIRV_VERSION(1, 4) || storage == SpvStorageClassInput ||
           storage == SpvStorageClassOutput;
}

void module_update_interfaces(Module *module)
{
    EACH(EntryPoint, entry, module->entry_points) {
        InstList used = call_tree_globals(entry->function);
        Stamp listed = stamp_new(module);
        InstList old = entry->interface;
        entry->interface.count = 0;
        EACH(Inst, reference, old) {
            Inst *variable = inst_resolve(reference);
            if (variable && !variable->block && inst_is_variable(variable) &&
                variable->stamp != listed && variable_needs_interface(module, variable)) {
                variable->stamp = listed;
                entry->interface.items[entry->interface.count++] = variable;
            }
        }
        EACH(Inst, variable, used) {
            if (variable->stamp != listed && variable_needs_interface(module, variable))
                VEC_PUSH(module->arena, entry->interface, variable);
        }
    }
}
