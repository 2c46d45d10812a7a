/* What unwrap.c, break_flags.c and peel_cases.c share. */
#pragma once

#include "ir/builder.h"
#include "ir/cfg.h"
#include "passes/optimize/optimizer.h"

enum {
    MAX_NEW_MERGES = 32 /* for one wrapper; each adds a level of nesting, a branch and its phis */
};

bool is_wrapper(const Block *block);
/* Whether at most one arm reaches the merge block, by a plain branch from directly inside. */
bool has_one_way_on(const Block *header);
/* Whether a switch lies between `block` and the construct of `outer`, which holds it. */
bool is_in_inner_switch(const Block *block, const Block *outer);
/* Whether the wrapper can go as it is. It begins a walk. */
bool can_funnel_exits(Block *wrapper);
/* Makes a header a wrapper with the same merge block. Returns the new block that has its branch,
 * with `inner_merge` as its merge block if that is not NULL. */
Block *enclose_in_wrapper(Block *header, Block *inner_merge);

/* Takes the cases that break to `exit` out of a switch, if that can be done for them all. */
bool peel_leaving_cases(Block *header, const Block *exit);
/* Turns a short switch without fall-through into ifs, in a wrapper for its breaks. */
void peel_into_wrapper(Block *header);
/* Turns into ifs the short switches in a wrapper of which no case goes on. Returns whether any. */
bool peel_returning_switches(Function *function);
/* Brings each wrapper that cannot go one step nearer to that. Returns whether any changed. */
bool flag_breaks(Optimizer *o, Function *function);
