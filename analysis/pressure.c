/* Going backwards, a value's first use is its last one, and makes it live until the walk meets its
 * definition. If that use is in a loop, the value is also live in the rest of the loop, which the
 * walk has passed. Those ranges are noted by their two ends, and added up afterwards. */
#include "analysis/pressure.h"

#include "analysis/pointers.h"
#include "ir/type.h"
#include "ir/walk.h"

enum {
    MAX_REGISTERS = 256, /* of one value; no GPU gives an invocation more */
    MAX_USES = 8,        /* that value_is_live_at looks at */
    MAX_DEPTH = 8,       /* of the types, extractions and loop nests that are followed */
};

/* NOLINTNEXTLINE(misc-no-recursion): at most MAX_DEPTH deep. */
static uint32_t type_registers(const Inst *type, uint32_t depth)
{
    if (type_is_scalar(type))
        return type->opcode != SpvOpTypeBool && type_width(type) == 64 ? 2 : 1;
    if (type_is_pointer(type))
        return type_storage(type) == SpvStorageClassPhysicalStorageBuffer ? 2 : 0;
    uint32_t count = depth < MAX_DEPTH ? type_element_count(type) : 0;
    uint64_t total = 0;
    if (type->opcode == SpvOpTypeStruct) {
        for (uint32_t i = 0; i < count && total < MAX_REGISTERS; i++) {
            uint32_t member = type_registers(type_element(type, i), depth + 1);
            total += member ? member : 1; /* so that the work is bounded too */
        }
    } else if (count) {
        total = (uint64_t)count * type_registers(type_element(type, 0), depth + 1);
    }
    return total < MAX_REGISTERS ? (uint32_t)total : MAX_REGISTERS;
}

/* GPUs keep uniforms and push constants in a bank or in scalar registers that invocations share. */
static bool is_shared_constant(Inst *value)
{
    for (uint32_t i = 0; i < MAX_DEPTH && value->opcode == SpvOpCompositeExtract; i++)
        value = inst_arg(value, 0);
    if (value->opcode != SpvOpLoad)
        return false;
    Inst *pointer = inst_arg(value, 0);
    SpvStorageClass storage = type_storage(pointer->type);
    return storage != SpvStorageClassInput && memory_is_constant(pointer_root(pointer), storage);
}

uint32_t value_registers(Inst *value)
{
    if (!value->block || !value->type || is_shared_constant(value))
        return 0;
    if (inst_is_access_chain(value) && !chain_is_static(value))
        return 1; /* an offset */
    return type_registers(value->type, 0);
}

bool value_is_live_at(const Inst *value, const Block *block)
{
    uint32_t count = 0;
    EACH_USE(use, value) {
        if (++count > MAX_USES || (use->user->block && use_block(use)->order >= block->order))
            return true;
    }
    return false;
}

typedef struct Estimator {
    Walk live; /* each live value's registers */
    uint32_t now;
    uint32_t *changes; /* by order: what the ranges in loops add from that block on */
} Estimator;

static void note_use(Estimator *e, Inst *value, const Block *block)
{
    if (!value || !value->block || walk_has(e->live, value))
        return;
    uint32_t registers = value_registers(value);
    walk_set_number(e->live, value, registers);
    e->now += registers;

    const Block *outermost = NULL;
    const Block *loop = innermost_loop(block);
    for (uint32_t i = 0; i < MAX_DEPTH && loop && loop->order > value->block->order; i++) {
        outermost = loop;
        loop = loop->loop;
    }
    if (outermost) {
        e->changes[block->order + 1] += registers;
        e->changes[outermost->merge->order] -= registers;
    }
}

static uint32_t walk_block(Estimator *e, const Block *block)
{
    for (uint32_t i = 0; i < block->succs.count; i++) {
        EACH_PHI(phi, block_succ(block, i))
            note_use(e, inst_arg(phi, block->succs.items[i].twin), block);
    }
    uint32_t peak = e->now;
    for (Inst *inst = block->last; inst; inst = inst->prev) {
        e->now -= walk_number(e->live, inst);
        if (inst->opcode == SpvOpPhi)
            continue;
        EACH_OPERAND(operand, inst)
            note_use(e, operand->def, block);
        if (e->now > peak)
            peak = e->now;
    }
    return peak;
}

Pressure estimate_pressure(Function *function)
{
    Arena *scratch = function->module->scratch;
    Block **order = function->order.items;
    uint32_t count = function->order.count;
    Pressure pressure = {.peaks = NEW_ARRAY(scratch, uint32_t, count)};
    Estimator e = {walk_begin(function->module), 0, NEW_ARRAY(scratch, uint32_t, count + 1)};
    for (uint32_t i = count; i-- > 0;)
        pressure.peaks[i] = order[i]->reachable ? walk_block(&e, order[i]) : 0;
    for (uint32_t i = 0, added = 0; i < count; i++) {
        added += e.changes[i];
        pressure.peaks[i] += added;
    }
    for (uint32_t i = count; i-- > 0;) {
        const Block *loop = order[i]->loop;
        if (!loop && block_is_loop(order[i]))
            continue;
        uint32_t *around = loop ? &pressure.peaks[loop->order] : &pressure.outside_loops;
        if (pressure.peaks[i] > *around)
            *around = pressure.peaks[i];
    }
    return pressure;
}
