/* Passes over a module's declarations and annotations. None changes control flow. */
#pragma once

#include "passes/pass.h"

/* strip.c */
void strip_debug(Module *module);
void strip_nonsemantic(Module *module);

/* Merges structs that nothing tells apart, not even their names, and drops repeated imports and
 * decorations. With `ignore_names`, the first of two structs gives the name. */
void remove_duplicates(Module *module);
void remove_duplicates_with(Module *module, bool ignore_names);
void unify_spec_constants(Module *module);

void eliminate_dead_members(const PassRun *run);

/* Drops the capabilities, and with them the extensions, that are surely not needed. */
void trim_capabilities(Module *module);

/* An order for write_module_numbered in which ids depend on what they name. */
InstList canonical_id_order(Module *module);

void fix_ext_inst_opcodes(Module *module);
void spread_volatile_semantics(Module *module);
