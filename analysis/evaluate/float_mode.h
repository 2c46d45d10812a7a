/* What may be done to a float instruction. Vulkan permits all of it by default; NoContraction,
 * FPFastMathMode, the float-controls modes, Invariant outputs and --strict-float take it away. */
#pragma once

#include "ir/ir.h"

typedef enum FloatPermission {
    FP_NO_NAN = 1 << 0,
    FP_NO_INF = 1 << 1,
    FP_NO_SIGNED_ZERO = 1 << 2,
    FP_RECIPROCAL = 1 << 3,  /* x / y and x * (1 / y) are the same */
    FP_REASSOCIATE = 1 << 4, /* the identities of real numbers hold */
    FP_APPROXIMATE = 1 << 5, /* we may pick the result where devices differ, as for sin */
    FP_NEAREST = 1 << 6,     /* results may be rounded to nearest */
    FP_UNFLUSHED = 1 << 7,   /* a denormal may pass where arithmetic would have flushed it */
    /* SignedZeroInfNanPreserve and DenormPreserve bind only the opcodes that Vulkan lists. */
    FP_OTHER_OPCODE = 1 << 8,

    FP_FINITE = FP_NO_NAN | FP_NO_INF,
    FP_FAST = FP_FINITE | FP_NO_SIGNED_ZERO | FP_RECIPROCAL | FP_REASSOCIATE,
    FP_ALL = FP_FAST | FP_APPROXIMATE | FP_NEAREST | FP_UNFLUSHED | FP_OTHER_OPCODE,
} FloatPermission;

/* A module's permissions for 16-, 32- and 64-bit floats. All zeros permits nothing. */
typedef struct FloatMode {
    uint16_t by_default[3]; /* for an instruction without an FPFastMathMode decoration */
    uint16_t limit[3];      /* the most that such a decoration can grant */
} FloatMode;

/* Reads the entry points' modes and outputs, so call it once for a module. */
FloatMode float_mode_of(const Module *module, bool strict_float);

/* The FloatPermission bits of an instruction. They depend on the width of its result or, if that is
 * no float, of its last operand. */
uint32_t fp_permissions(const FloatMode *floats, const Inst *inst);
