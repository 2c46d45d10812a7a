#include "passes/optimize/settled.h"

static Settled *create_settled(Module *module, uint32_t capacity)
{
    Settled *settled =
        arena_alloc(module->arena, sizeof(Settled) + array_size(capacity, sizeof(uint32_t)));
    settled->count = settled->capacity = capacity;
    return settled;
}

/* The spare room waits for a later round. Its size depends on how many debug instructions there
 * are, and these must not decide what is folded. */
Settled *settled_with_room(Module *module, Settled *old)
{
    uint32_t count = module->inst_count + 1;
    Settled *settled = old;
    if (!old || old->capacity < count) {
        settled = create_settled(module, count + count / 4);
        settled->watches_uses = true;
        if (old)
            memcpy(settled->fingerprints, old->fingerprints, old->count * sizeof(uint32_t));
    }
    settled->count = count;
    return settled;
}

const Settled *note_settled(Module *module)
{
    Settled *settled = create_settled(module, module->inst_count + 1);
    EACH_MODULE_INST(inst, module)
        settle(settled, inst);
    return settled;
}
