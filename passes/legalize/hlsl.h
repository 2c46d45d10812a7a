/* The parts of --legalize-hlsl around the optimizer. */
#pragma once

#include "ir/ir.h"

/* Repairs the forms that inlining and promotion uncover but do not mend. Returns whether anything
 * changed; pointer types may then need fix_storage_class. */
bool repair_hlsl_forms(Module *module);
/* Leaves one begin and one end of the fragment interlock on every path. */
void place_interlocks(Module *module);

/* An instruction that Vulkan does not allow, and why. */
typedef struct Fault {
    Inst *inst; /* NULL: there is none */
    const char *reason;
} Fault;

Fault find_hlsl_fault(Module *module);
/* Names the source variable, and the resources that it may hold. */
_Noreturn void refuse_hlsl_fault(Module *module, Fault fault);

#define INTERPOLANT 2 /* the operand of an InterpolateAt* instruction */

bool inst_is_interpolation(const Inst *inst);
