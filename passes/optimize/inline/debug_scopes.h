/* Gives inlined code the scopes that say where it was inlined. */
#pragma once

#include "base/map.h"
#include "ir/ir.h"

typedef struct InlinedScopes {
    Module *module;
    const Location *call; /* NULL when there is nothing to do */
    Map copies;           /* of locations, scopes and DebugInlinedAt instructions */
} InlinedScopes;

InlinedScopes inlined_scopes(Module *module, const Inst *call);
void rescope(InlinedScopes *scopes, Inst *inst);
void rescope_records(InlinedScopes *scopes, Inst *records);
void rescope_block(InlinedScopes *scopes, Block *block);
