/* Where an input or an output lies: in which locations, and in which of their components. Vulkan's
 * "Location and Component Assignment" gives the rules. */
#pragma once

#include "rewrite/ports.h"

#define ALL_COMPONENTS 0xFU

/* The same components of consecutive locations. */
typedef struct Slots {
    uint64_t first, end;
    uint32_t components;
} Slots;

/* Component masks by location. The last entry stands for all that lie beyond. */
typedef struct SlotSet {
    uint8_t components[MAX_LOCATIONS + 1];
} SlotSet;

/* A record's members are its parts. Any other port is one part. */
static inline uint32_t part_count(const Port *port)
{
    return port->record ? port->record->operand_count : 1;
}

/* Where each part lies. What cannot be worked out has the `end` UINT64_MAX. */
Slots *part_slots(Module *module, const Port *port);
/* What `user` reaches of the port's variable, whose part_slots are `parts`: the place that a
 * chain's leading constant indices select. False if that is the whole of a record, or of any port
 * for a user that is no chain. */
bool chain_slots(const Port *port, const Slots *parts, const Inst *user, Slots *slots);

void slots_add(SlotSet *set, Slots slots);
bool slots_meet(const SlotSet *set, Slots slots);
