/* The part of --graphics-robust-access that bounds loads and stores of cooperative matrices. */
#pragma once

#include "ir/ir.h"

bool is_matrix_access(const Inst *inst);
/* The indices of its pointer must have been clamped. It may split the block, or refuse. */
void bound_matrix_access(Inst *inst);
