#include "passes/optimize/settled.h"

static Settled *create_settled(Module *module, uint32_t count)
{
    Settled *settled =
        arena_alloc(module->arena, sizeof(Settled) + array_size(count, sizeof(uint32_t)));
    settled->count = count;
    return settled;
}

Settled *settled_with_room(Module *module, Settled *old)
{
    if (old && old->count > module->inst_count)
        return old;
    Settled *settled = create_settled(module, module->inst_count + module->inst_count / 4 + 1);
    settled->watches_uses = true;
    if (old)
        memcpy(settled->fingerprints, old->fingerprints, old->count * sizeof(uint32_t));
    return settled;
}

const Settled *note_settled(Module *module)
{
    Settled *settled = create_settled(module, module->inst_count + 1);
    EACH_MODULE_INST(inst, module)
        settle(settled, inst);
    return settled;
}
