/* Passes over a module's declarations and annotations. None changes control flow. */
#pragma once

#include "passes/pass.h"

/* strip.c */
void strip_debug(const PassRun *run);
void strip_nonsemantic(const PassRun *run);
/* Empties a list of non-semantic instructions, deleting them and those that refer to them. */
void delete_nonsemantic(Module *module, InstList *doomed);

void keep_entry_point(const PassRun *run);

/* Merges equal structs, and drops repeated imports and decorations. With `ignore_names`, structs
 * that differ only in their names are equal too, and the first gives the name. */
void remove_duplicates(Module *module, bool ignore_names);
void unify_spec_constants(const PassRun *run);

void eliminate_dead_members(const PassRun *run);

/* Drops the capabilities, and with them the extensions, that are surely not needed. */
void trim_capabilities(const PassRun *run);

/* An order for write_module_numbered in which ids depend on what they name. */
InstList canonical_id_order(Module *module);

void fix_ext_inst_opcodes(const PassRun *run);
void spread_volatile_semantics(const PassRun *run);
