/* Whether unrolling a loop is worth its copies, where the hint alone does not say. */
#pragma once

#include "ir/ir.h"

/* How often a loop without a hint may repeat and still be unrolled, because its counter indexes a
 * local array. 0 if it does not. */
uint32_t repeats_to_free_array(const Block *header);

/* Whether a specialization constant bounds a loop inside this one. */
bool holds_loop_awaiting_specialization(const Block *header);
