/* What may be done to a float instruction. Vulkan permits all of it by default; NoContraction,
 * FPFastMathMode, the float-controls modes, Invariant outputs and --strict-float take it away. */
#pragma once

#include "passes/optimize/fold/fold.h"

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

void fp_init(Folder *folder, bool strict_float);

/* The width that counts is the result's, or for a result that is no float the last operand's. */
uint32_t fp_permissions(const Folder *f, const Inst *inst);

static inline bool fp_allows(const Folder *f, const Inst *inst, uint32_t wanted)
{
    return (fp_permissions(f, inst) & wanted) == wanted;
}

/* Whether `outer` may take over the work of `inner`. Both must allow what is wanted, and the
 * operands of `inner` must not come under a new assumption: one that fails gives poison. */
static inline bool fp_may_merge(const Folder *f, const Inst *outer, const Inst *inner,
                                uint32_t wanted)
{
    uint32_t granted = fp_permissions(f, outer);
    return (granted & wanted) == wanted &&
           fp_allows(f, inner, wanted | (granted & (FP_FINITE | FP_NO_SIGNED_ZERO)));
}
