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

/* --- Keeping kinds of entry point apart --- */

/* Who reaches a function. */
typedef struct Reachers {
    void *kind; /* of the first */
    bool is_reached, is_mixed;
    bool leads_to_edit;
} Reachers;

typedef struct Separator {
    Map reachers; /* by function */
    Map kinds;    /* by function: the result */
} Separator;

static Reachers *reachers_of(Separator *s, const Function *function)
{
    return MAP_RECORD(Reachers, &s->reachers, function, 0);
}

static void add_reachers(Reachers *sum, Reachers more)
{
    if (!more.is_reached)
        return;
    if (!sum->is_reached)
        sum->kind = more.kind;
    sum->is_reached = true;
    sum->is_mixed |= more.is_mixed || more.kind != sum->kind;
}

/* Returns whether entry points of different kinds name one function. */
static bool note_entry_points(Separator *s, Module *module, const Map *kinds)
{
    bool is_mixed = false;
    s->reachers = (Map){.arena = module->scratch};
    EACH(EntryPoint, entry, module->entry_points) {
        Reachers *reachers = reachers_of(s, entry->function);
        add_reachers(reachers, (Reachers){map_get(kinds, entry), .is_reached = true});
        is_mixed |= reachers->is_mixed;
    }
    return is_mixed;
}

static void note_edits(Separator *s, Function *function, bool (*is_edited)(const Inst *))
{
    Reachers *reachers = reachers_of(s, function);
    EACH_FUNCTION_INST(inst, function) {
        reachers->leads_to_edit |= inst->opcode == SpvOpFunctionCall
                                       ? reachers_of(s, call_target(inst))->leads_to_edit
                                       : is_edited(inst);
    }
}

/* The function's callers must have been noted. */
static void note_callers(Separator *s, Function *function)
{
    Reachers *reachers = reachers_of(s, function);
    if (function_is_exported(function))
        add_reachers(reachers, (Reachers){NULL, .is_reached = true});
    EACH_USE(use, &function->def) {
        if (use->user->opcode == SpvOpFunctionCall)
            add_reachers(reachers, *reachers_of(s, use->user->block->function));
    }
    if (!reachers->is_mixed)
        map_put(&s->kinds, function, reachers->kind);
}

static const void *kind_of_caller(Inst *call, void *data)
{
    Separator *s = data;
    const Reachers *callee = reachers_of(s, call_target(call));
    return callee->is_mixed && callee->leads_to_edit ? map_get(&s->kinds, call->block->function)
                                                     : NULL;
}

static void take_kind_of_caller(Function *copy, Inst *call, void *data)
{
    Separator *s = data;
    map_put(&s->kinds, copy, map_get(&s->kinds, call->block->function));
}

Map tailor_to_entry_points(Module *module, const Map *kinds, bool (*is_edited)(const Inst *inst))
{
    Separator s = {.kinds.arena = module->scratch};
    if (note_entry_points(&s, module, kinds)) {
        tailor_entry_points(module);
        note_entry_points(&s, module, kinds);
    }
    FunctionList order = functions_callees_first(module);
    for (uint32_t i = order.count; i-- > 0;)
        note_callers(&s, order.items[i]);
    if (is_edited) {
        EACH(Function, function, order)
            note_edits(&s, function, is_edited);
        tailor_calls(module, &(Tailoring){kind_of_caller, take_kind_of_caller, &s});
    }
    return s.kinds;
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
