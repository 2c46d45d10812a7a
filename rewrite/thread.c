#include "rewrite/thread.h"

#include "ir/annotation.h"
#include "ir/cfg.h"
#include "ir/decorations.h"
#include "ir/grammar.h"

#define MAX_PARAMETERS 255

Threader threader_new(Module *module, Provider provide, void *data)
{
    Map empty = {.arena = module->scratch};
    return (Threader){module, provide, data, empty, empty, empty, .is_extended = empty};
}

static _Noreturn void refuse(Function *function, const Inst *subject, const char *reason)
{
    Module *module = function->module;
    context_fail(module->context, FAILURE_REFUSED, "cannot pass %s to function %s: %s",
                 inst_describe(module, subject), inst_describe(module, &function->def), reason);
}

Inst *thread_parameter(Threader *threader, Function *function, Inst *type, const Inst *subject,
                       InstList *calls)
{
    Module *module = threader->module;
    if (function->params.count >= MAX_PARAMETERS)
        refuse(function, subject, "it would have more than 255 parameters");
    if (map_add(&threader->is_extended, function)) {
        if (function_is_exported(function) || !function->first)
            refuse(function, subject, "it is exported or imported, so its parameters are fixed");
        if (callback_user(function))
            refuse(function, subject,
                   context_format(module->context, "%s fixes its parameters",
                                  opcode_name(callback_user(function)->opcode)));
        VEC_PUSH(module->scratch, threader->extended, function);
    }
    collect_calls(function, calls);
    return function_add_param(function, type);
}

static Inst *value_in(Threader *threader, Function *function, Inst *variable, Inst *type,
                      InstList *waiting_calls)
{
    Inst *value = map_get2(&threader->values, function, variable->index);
    if (value)
        return value;
    value = threader->provide(function, variable, threader->data);
    if (!value) {
        value = thread_parameter(threader, function, type, variable, waiting_calls);
        map_put(&threader->variable_of, value, variable);
        inherit_decorations(threader->module, value, variable);
        if (inst_name(variable) && *inst_name(variable))
            inst_set_name(threader->module, value, inst_name(variable));
    }
    map_put2(&threader->values, function, variable->index, value);
    return value;
}

Inst *thread_value(Threader *threader, Function *function, Inst *variable, Inst *type)
{
    InstList waiting_calls = {0};
    Inst *value = value_in(threader, function, variable, type, &waiting_calls);
    while (waiting_calls.count) {
        Inst *call = VEC_POP(waiting_calls);
        Inst *argument = value_in(threader, call->block->function, variable, type, &waiting_calls);
        inst_add_operand(threader->module, call, ID(argument));
    }
    return value;
}

Builder thread_builder(Threader *threader, Function *function)
{
    Inst *body = map_get(&threader->bodies, function);
    if (!body || inst_is_dead(body))
        body = block_body(function->first);
    map_put(&threader->bodies, function, body);
    return builder_before(body);
}

void thread_finish(Threader *threader)
{
    EACH(Function, function, threader->extended)
        function_update_type(function);
}

typedef struct Demand {
    const Inst *last_variable;
    uint32_t new_parameters;
} Demand;

bool thread_has_room(Module *module, const InstList *variables)
{
    Map demands = {.arena = module->scratch};
    InstList needed = {0}; /* the variable, and the functions that will take it */
    EACH(Inst, variable, *variables) {
        VEC_PUSH(module->scratch, needed, variable);
        while (needed.count) {
            EACH_USE(use, VEC_POP(needed)) {
                Function *function = use->user->block ? use->user->block->function : NULL;
                if (!function || function_is_entry_point(function))
                    continue;
                Demand *demand = MAP_RECORD(Demand, &demands, function, 0);
                if (demand->last_variable == variable)
                    continue;
                demand->last_variable = variable;
                if (function->params.count + ++demand->new_parameters > MAX_PARAMETERS)
                    return false;
                VEC_PUSH(module->scratch, needed, &function->def);
            }
        }
    }
    return true;
}
