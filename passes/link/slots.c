#include "passes/link/slots.h"

#include "ir/constant.h"

static uint32_t components_of(Inst *type, uint32_t first)
{
    type = type_without_arrays(type);
    const Inst *scalar = type_scalar(type);
    bool is_number = scalar->opcode == SpvOpTypeInt || scalar->opcode == SpvOpTypeFloat;
    if (!is_number || type_width(scalar) == 64 || first > 3 || type_lanes(type) > 4)
        return ALL_COMPONENTS;
    return (((1U << type_lanes(type)) - 1) << first) & ALL_COMPONENTS;
}

Slots *part_slots(Module *module, const Port *port)
{
    Slots *slots = NEW_ARRAY(module->scratch, Slots, part_count(port));
    Inst *whole = type_pointee(port->variable->type);
    uint32_t location = 0;
    bool is_known = decoration_value(port->variable, SpvDecorationLocation, &location);
    Slots previous = {location, location, 0};
    for (uint32_t i = 0; i < part_count(port); i++) {
        Inst *type = port->is_arrayed ? inst_arg(whole, 0) : whole;
        const Annotation *decorations = port->variable->annotations;
        if (port->record) {
            type = inst_arg(port->record, i);
            decorations = port->record->members[i].annotations;
        }
        slots[i].first = previous.end == UINT64_MAX ? previous.first : previous.end;
        if (annotation_value(decorations, SpvDecorationLocation, &location)) {
            slots[i].first = location;
            is_known = true;
        }
        uint32_t count;
        uint32_t component = 0;
        annotation_value(decorations, SpvDecorationComponent, &component);
        is_known &= type_location_count(type, &count);
        slots[i].end = is_known ? slots[i].first + count : UINT64_MAX;
        slots[i].components = is_known ? components_of(type, component) : ALL_COMPONENTS;
        previous = slots[i];
    }
    return slots;
}

/* The locations before a part of a type whose size is known. */
static uint32_t locations_before(Inst *type, uint32_t index)
{
    uint32_t count = 0;
    if (type->opcode == SpvOpTypeStruct) {
        uint32_t sum = 0;
        for (uint32_t i = 0; i < index; i++) {
            type_location_count(inst_arg(type, i), &count);
            sum += count;
        }
        return sum;
    }
    if (type->opcode == SpvOpTypeVector) {
        /* The third and fourth lanes of a 64-bit vector lie in a second location. */
        type_location_count(type, &count);
        return count > 1 && index > 1;
    }
    type_location_count(inst_arg(type, 0), &count);
    return index * count;
}

bool chain_slots(const Port *port, const Slots *parts, const Inst *user, Slots *slots)
{
    if (!inst_is_access_chain(user) || !port->contents)
        return false;
    uint32_t next = port->is_arrayed ? 2 : 1;
    uint32_t index = 0;
    Inst *type = port->contents;
    if (port->record) {
        if (next >= user->operand_count || !const_as_index(inst_arg(user, next++), &index))
            return false;
        type = inst_arg(type, index);
    }
    *slots = parts[index];
    if (slots->end == UINT64_MAX)
        return true;
    while (next < user->operand_count && const_as_index(inst_arg(user, next++), &index) &&
           index < type_element_count(type)) {
        slots->first += locations_before(type, index);
        type = type_element(type, index);
    }
    uint32_t count = 0;
    type_location_count(type, &count);
    slots->end = slots->first + count;
    return true;
}

static uint64_t bounded(uint64_t location)
{
    return location < MAX_LOCATIONS ? location : MAX_LOCATIONS;
}

void slots_add(SlotSet *set, Slots slots)
{
    for (uint64_t at = bounded(slots.first); at <= bounded(slots.end - 1); at++)
        set->components[at] |= (uint8_t)slots.components;
}

bool slots_meet(const SlotSet *set, Slots slots)
{
    for (uint64_t at = bounded(slots.first); at <= bounded(slots.end - 1); at++) {
        if (set->components[at] & slots.components)
            return true;
    }
    return false;
}
