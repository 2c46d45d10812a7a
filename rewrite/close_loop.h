/* Closing a loop, before a pass gives its merge block new predecessors.
 *
 * Code after a loop may use a value from inside it, if that value's block dominates the merge
 * block. A new way out, such as an early return that becomes a break, would end that. So each such
 * value first goes through a phi, in which the new edge can bring a value of its own:
 *
 *     loop { x = ...; if (c) break; }  use(x)    =>    loop { ... }  y = phi(x);  use(y)
 *
 * What cannot go through a phi, such as an access chain or a handle, is computed again after the
 * loop, from operands that can. Only the blocks that dominate the merge block are looked at, so the
 * work follows the length of that path, not the size of the loop. A selection is closed in the same
 * way. */
#pragma once

#include "ir/cfg.h"

/* The blocks whose values may need closing, from the last. A selection's header is not among them,
 * since it goes on to dominate the merge block. */
#define EACH_CLOSED_BLOCK(name, header) \
    for (Block *name = (header)->merge->idom; \
         name && construct_contains(header, name) && (name != (header) || block_is_loop(header)); \
         name = name->idom)

/* The merge block must be no loop header, whose phis also have a back edge. */
void close_loop(Block *header);
/* Sees to that, with a new merge block if one is needed. Returns whether it was. */
bool separate_merge_from_loop(Block *header);

/* Whether closing the loop may have to bring `inst` out of it. */
bool may_outlive(const Inst *inst, const Block *header);
/* Whether `inst` would give the same result after the loop. */
bool can_recompute(Inst *inst);
