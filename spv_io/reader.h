#pragma once

#include "ir/ir.h"

#define MAX_MODULE_WORDS (64U * 1024 * 1024)

/* Reads a binary module of either byte order, ignoring zero words at its end. `words` must outlive
 * the module. Fails with FAILURE_INPUT, FAILURE_LIMIT or FAILURE_UNKNOWN_WORDS.
 *
 * Written back with no passes, the module loses only its numbering, its decoration groups, which
 * are spread, and repeats of an undecorated type or constant, of which the first name stays. An
 * OpPoisonKHR becomes an OpUndef.
 *
 * What it establishes, and leaves the rest to the verifier:
 * - each instruction's words fit the grammar, so ids and literals are where the grammar puts them,
 *   and all required ones are present;
 * - every id is defined once, every result type is a type, and labels are only branch targets;
 * - a global refers only to earlier ones, but for forward pointers, debug information and
 * functions; so types are acyclic apart from pointers, and at most MAX_TYPE_DEPTH deep;
 * - blocks end in one terminator and start with their phis, which match their predecessors;
 *   variables open the entry block; no block is the merge, or the continue target, of two headers;
 * - calls, entry points and execution modes name functions, extended instructions name imports,
 *   interfaces name global variables, and a switch's selector is an integer. */
Module *read_module(Context *context, const uint32_t *words, size_t word_count);
