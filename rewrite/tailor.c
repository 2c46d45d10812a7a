#include "rewrite/tailor.h"

#include "analysis/call_graph.h"
#include "base/map.h"
#include "ir/builder.h"
#include "ir/clone.h"
#include "ir/decorations.h"
#include "ir/type.h"

/* Copies may add this many times the module's instructions, and a little more for small ones. */
#define GROWTH_FACTOR 16
#define GROWTH_ALLOWANCE (1 << 18)

/* It starts as zeros, since few modules need a copy and so have to be measured. */
typedef struct Budget {
    uint64_t limit, spent;
} Budget;

typedef struct Tailor {
    Module *module;
    const Tailoring *policy;
    Map copy_by_key; /* by key and original */
    Map copies;      /* an original's FunctionList */
    Budget budget;
} Tailor;

static Function *copy_within(Function *original, Budget *budget)
{
    Module *module = original->module;
    if (!budget->limit)
        budget->limit = (uint64_t)code_size(module) * GROWTH_FACTOR + GROWTH_ALLOWANCE;
    budget->spent += function_size(original) + original->block_count + original->params.count;
    if (budget->spent > budget->limit)
        context_fail(module->context, FAILURE_REFUSED,
                     "function %s needs so many copies that the module would grow over %d-fold",
                     inst_describe(module, &original->def), GROWTH_FACTOR);
    Cloner cloner = cloner_new(module);
    return clone_function(&cloner, original);
}

static void tailor_call(Tailor *s, Inst *call)
{
    Function *callee = call_target(call);
    const void *key = callee->first ? s->policy->key(call, s->policy->data) : NULL;
    if (!key)
        return;
    Function *copy = map_get2(&s->copy_by_key, key, callee->def.index);
    if (!copy) {
        /* The only caller takes the original. Callers are visited before callees, so no further
         * call of it can appear. */
        copy = callee;
        if (!inst_has_one_use(&callee->def) || function_is_exported(callee)) {
            copy = copy_within(callee, &s->budget);
            FunctionList *copies = MAP_RECORD(FunctionList, &s->copies, callee, 0);
            VEC_PUSH(s->module->scratch, *copies, copy);
        }
        map_put2(&s->copy_by_key, key, callee->def.index, copy);
        s->policy->adapt(copy, call, s->policy->data);
    }
    inst_set_arg(call, 0, &copy->def);
}

static void tailor_calls_in(Tailor *s, Function *function)
{
    EACH_FUNCTION_INST(inst, function) {
        if (inst->opcode == SpvOpFunctionCall)
            tailor_call(s, inst);
    }
}

void tailor_calls(Module *module, const Tailoring *policy)
{
    Map empty = {.arena = module->scratch};
    Tailor s = {module, policy, empty, empty, {0}};
    FunctionList originals = functions_callees_first(module);
    while (originals.count) {
        Function *original = VEC_POP(originals);
        FunctionList *copies = MAP_RECORD(FunctionList, &s.copies, original, 0);
        if (copies->count && !original->def.uses && !function_is_exported(original))
            function_delete(original);
        else
            tailor_calls_in(&s, original);
        EACH(Function, copy, *copies)
            tailor_calls_in(&s, copy);
    }
}

void tailor_entry_points(Module *module)
{
    Map is_taken = {.arena = module->scratch};
    Budget budget = {0};
    EACH(EntryPoint, entry, module->entry_points) {
        Function *shared = entry->function;
        if (!map_add(&is_taken, shared)) {
            entry_point_set_function(entry, copy_within(shared, &budget));
            EACH(Inst, mode, shared->modes)
                VEC_PUSH(module->arena, entry->function->modes, clone_inst(module, mode));
        }
    }
}

/* --- Binding parameters to variables --- */

typedef struct Binder {
    Module *module;
    bool (*chosen)(const Inst *variable, void *data);
    void *data;
    Map keys;     /* a trie over (position, variable) */
    Map is_bound; /* parameters */
    FunctionList bound;
} Binder;

static Inst *variable_behind(const Binder *binder, Inst *argument)
{
    while (argument->opcode == SpvOpCopyObject || argument->opcode == SpvOpImage ||
           (argument->opcode == SpvOpLoad && (argument->type->contents & CONTAINS_HANDLE)) ||
           (inst_is_access_chain(argument) && argument->operand_count == 1))
        argument = inst_arg(argument, 0);
    bool is_global = argument->opcode == SpvOpVariable && !argument->block;
    return is_global && binder->chosen(argument, binder->data) ? argument : NULL;
}

static const void *binding_key(Inst *call, void *data)
{
    Binder *binder = data;
    const void *key = binder;
    for (uint32_t i = 1; i < call->operand_count; i++) {
        Inst *variable = variable_behind(binder, inst_arg(call, i));
        if (!variable)
            continue;
        uint64_t step = (uint64_t)i << 32 | variable->index;
        key = MAP_RECORD(char, &binder->keys, key, step);
    }
    return key == binder ? NULL : key;
}

/* The variable as the parameter received it: a pointer, its contents, or the image in those. */
static Inst *rebuild_argument(Inst *param, Inst *variable)
{
    if (type_is_pointer(param->type))
        return variable;
    Builder b = builder_after(param);
    Inst *handle = build_load(&b, variable);
    return handle->type == param->type ? handle : build1(&b, SpvOpImage, param->type, handle);
}

static void bind_parameters(Function *copy, Inst *call, void *data)
{
    Binder *binder = data;
    for (uint32_t i = 0; i < copy->params.count; i++) {
        Inst *param = copy->params.items[i];
        Inst *variable = variable_behind(binder, inst_arg(call, i + 1));
        if (variable) {
            if (!can_bind_parameter(param, variable))
                inst_fail(binder->module, FAILURE_REFUSED, param,
                          "it has a decoration that cannot pass to the variable behind it");
            bind_parameter(binder->module, param, variable);
            inst_replace_uses(param, rebuild_argument(param, variable));
            map_add(&binder->is_bound, param);
        }
    }
    VEC_PUSH(binder->module->scratch, binder->bound, copy);
}

static void drop_bound_parameters(const Binder *binder, Function *function)
{
    InstList calls = {0};
    collect_calls(function, &calls);
    uint32_t kept = 0;
    EACH(Inst, param, function->params) {
        if (!map_get(&binder->is_bound, param)) {
            function->params.items[kept++] = param;
            continue;
        }
        EACH(Inst, call, calls)
            inst_remove_operand(call, kept + 1);
        inst_delete(binder->module, param);
    }
    function->params.count = kept;
    function_update_type(function);
}

FunctionList tailor_to_variables(Module *module, bool (*chosen)(const Inst *variable, void *),
                                 void *data)
{
    Map empty = {.arena = module->scratch};
    Binder binder = {module, chosen, data, .keys = empty, .is_bound = empty};
    tailor_calls(module, &(Tailoring){binding_key, bind_parameters, &binder});
    EACH(Function, function, binder.bound)
        drop_bound_parameters(&binder, function);
    return binder.bound;
}
