/* The check that always runs. It is not a validator: it establishes what passes rely on, in linear
 * time, and lets through the illegal forms that legalization repairs. */
#pragma once

#include "ir/ir.h"
#include "ir/limits.h"

#define MAX_CONSTRUCT_NESTING 2048
#define MAX_CALL_DEPTH 65535

/* Fails with FAILURE_INPUT or FAILURE_LIMIT, or with FAILURE_UNKNOWN_WORDS where an extension
 * allows a scalar or vector that passes cannot hold. It begins walks and uses the scratch arena.
 *
 * Beyond what the reader establishes:
 * - types and constants are well formed, with integers of 8, 16, 32 or 64 bits;
 * - an operand is a value, global or of the same function, wherever the core specification wants
 *   one; non-semantic instructions and unlisted extension opcodes may name anything;
 * - operand and result types fit their instruction, and literal and struct indices are in range;
 * - a definition comes before its uses in block order, phis apart, and dominates the reachable
 *   ones; a block comes after its dominator; nothing branches to the entry block;
 * - with the Shader capability, every edge from an ordered block keeps the rules of nesting, and
 *   each ordered loop has one back-edge block, which alone leaves its continue construct;
 * - calls are acyclic; a shader's entry points take and return nothing and are not
 *   called.
 *
 * What passes must still expect, because front ends emit it before legalization: in a load, store,
 * chain, copy, phi, select, call or return, two types may differ in the storage class of logical
 * pointers and in the identity and layout of aggregates. Two images may differ in format behind a
 * pointer, and where one is stored, returned or put into a composite.
 * Cooperative matrices and vectors pass wherever a vector of their component type would. */
void verify_module(Module *module);

/* The same, but it also accepts the types that mend_front_end_types corrects, which no pass may
 * see: an image that is loaded as another format, a buffer in a composite, and a pointer argument
 * that is physical or has integers where the parameter has booleans. */
void verify_unmended_module(Module *module);

/* The part of verify_module which concerns one function's type and body. */
void verify_function(Function *function);
