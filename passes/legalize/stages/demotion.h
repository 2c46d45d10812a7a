/* Finds the code that a fragment shader may run after it has been demoted to a helper. */
#pragma once

#include "base/map.h"
#include "ir/ir.h"

/* What an instruction does, or a function with all that it calls. */
typedef enum Deed {
    DEED_DEMOTES = 1 << 0,
    DEED_ASKS = 1 << 1,       /* whether it is a helper, by OpIsHelperInvocationEXT */
    DEED_WRITES = 1 << 2,     /* memory, in a way that has no effect in a helper */
    DEED_COOPERATES = 1 << 3, /* other invocations need it to take part, as in a derivative */
} Deed;

uint32_t own_deeds(const Inst *inst); /* of a call, none */

/* Leads from each function to its deeds, for deeds_of. */
Map summarize_deeds(Module *module);
uint32_t deeds_of(const Map *summaries, const Function *function);

/* All that may run in a demoted invocation. */
typedef struct Aftermath {
    InstList insts; /* those of one block are in order */
    /* The headers of the loops that are not known to end, and that lead to no cooperation. */
    BlockList needless_loops;
} Aftermath;

Aftermath find_aftermath(Module *module, const Map *summaries);
