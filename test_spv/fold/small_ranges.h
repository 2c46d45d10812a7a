/* Checks analysis/range.h against plain arithmetic, on integers of 5 bits. */
#pragma once

#include <stdint.h>

/* Takes two ranges, each as the smallest that holds the members of a set, and tries each pair of
 * their members. Returns the name of an operation whose range lacks a result, or NULL. */
const char *unsound_range_operation(uint32_t x_members, uint32_t y_members);
