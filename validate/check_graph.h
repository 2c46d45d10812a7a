/* A check of our own work: that the graph is still whole after a pass, or after a step inside one.
 * It is for --validate-after-all, tests and fuzzers; an ordinary run never pays for it. */
#pragma once

#include "ir/ir.h"

/* Checks `function`, or the whole module if that is NULL, in time linear in its size:
 * - the links of instructions, blocks and use lists, in both directions;
 * - that edges have their twins, phis one value for each edge, and merges their back-pointers;
 * - that control-flow facts which claim to be valid equal freshly computed ones;
 * - all that the verifier establishes, except that a single function's blocks may be in any order.
 *
 * It fails with "STEP broke the graph: " or, for the verifier's part, "STEP broke the module: ".
 * It leaves no trace: walks' notes, both arenas and even stale facts stay as they were. */
void check_graph(Module *module, Function *function, const char *step);
