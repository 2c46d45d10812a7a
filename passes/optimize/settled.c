#include "passes/optimize/settled.h"

const Settled *note_settled(Module *module)
{
    uint32_t count = module->inst_count + 1;
    Settled *settled =
        arena_alloc(module->arena, sizeof(Settled) + array_size(count, sizeof(uint32_t)));
    settled->count = count;
    EACH_MODULE_INST(inst, module)
        settled->fingerprints[inst->index] = fingerprint(inst);
    return settled;
}
