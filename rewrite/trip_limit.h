/* The counter that --bound-loops gives a loop. It has 64 bits, in two words so that it needs no
 * capability, and the loop is left when the high word is full:
 *
 *     header:  low = phi(0, low + 1)
 *              high = phi(0, high + (low + 1 == 0 ? 1 : 0))
 *
 * That is after 2^64 - 2^32 trips, which take centuries at a billion a second. So no loop that ends
 * by itself ever gets there. Each invocation counts the same on the same trip, so the test divides
 * no invocations that would have stayed together. */
#pragma once

#include "ir/builder.h"

/* Adds the counter, and returns its high word. The header must have only one edge back, and `back`
 * is its place. */
Inst *add_trip_counter(Block *header, uint32_t back);
/* Whether the limit is reached, or for false whether it is not. */
Inst *build_trip_test(Builder *b, Inst *high, bool is_reached);
/* Whether a test for equality or inequality is such a one. */
bool is_trip_limit(const Inst *test, const Block *header, uint32_t back);
