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
/* A local that is read and never written leaves no trace once it is promoted, so ask before. */
const Inst *find_unassigned_resource(Module *module);
/* Names the source variable, or failing that `unassigned`, and the resources involved. */
_Noreturn void refuse_hlsl_fault(Module *module, Fault fault, const Inst *unassigned);

#define INTERPOLANT 2 /* the operand of an InterpolateAt* instruction */

bool inst_is_interpolation(const Inst *inst);
