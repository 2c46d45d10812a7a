#include "passes/optimize/promote/debug_values.h"

#include "ir/clone.h"
#include "ir/constant.h"
#include "ir/debug_info.h"

Map find_declares(Function *function)
{
    Map declares = {.arena = function->module->scratch};
    if (!function->module->has_debug_records)
        return declares;
    EACH_FUNCTION_INST(inst, function) {
        Inst *list = inst->debug_records;
        for (Inst *record = record_first(list); record; record = record_next(list, record)) {
            Inst *variable = inst_resolve(inst_arg(record, RECORD_SUBJECT));
            if (variable && inst_debug_op(record) == DEBUG_DECLARE && !map_get(&declares, variable))
                map_put(&declares, variable, record);
        }
    }
    return declares;
}

static Inst *record_of_part(Module *module, const Inst *declare, Inst *subject, uint32_t index)
{
    Inst *copy = clone_inst_longer(module, declare, 1);
    inst_set_arg(copy, RECORD_SUBJECT, subject);
    inst_set_arg(copy, declare->operand_count, const_u32(module, index));
    return copy;
}

Inst *declare_part(Module *module, Inst *declare, Inst *part, uint32_t index)
{
    Inst *copy = record_of_part(module, declare, part, index);
    copy->next = declare->next;
    declare->next = copy;
    return copy;
}

Inst *part_value_record(Module *module, const Inst *declare, Inst *value, uint32_t index)
{
    Inst *record = record_of_part(module, declare, value, index);
    record->operands[1].literal = DEBUG_VALUE;
    return record;
}

Inst *value_record(Module *module, const Inst *declare, Inst *value, const Inst *cause)
{
    Inst *record = clone_inst(module, declare);
    record->operands[1].literal = DEBUG_VALUE;
    inst_set_arg(record, RECORD_SUBJECT, value);
    /* It keeps the scope of the declaration, where the variable is visible. */
    if (cause->location && declare->location &&
        cause->location->debug_scope == declare->location->debug_scope)
        record->location = cause->location;
    return record;
}
