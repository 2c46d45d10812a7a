/* Loops over the elements of a cooperative matrix or a long vector, for guards that cannot be put
 * on such a value as a whole. Elements are reached through variables, since only an access chain
 * takes an index that is not a constant. */
#pragma once

#include "ir/builder.h"

typedef struct Elementwise {
    Builder b; /* in the loop's body */
    Inst *subject, *counter, *result;
} Elementwise;

/* Opens a loop before `subject` that is to fill a value of `type`. It splits the block. */
Elementwise elementwise_begin(Inst *subject, Inst *type);
/* This trip's element of a value. A scalar stands for all its elements. */
Inst *elementwise_load(Elementwise *loop, Inst *value);
/* Takes this trip's element of the result, and returns the whole. */
Inst *elementwise_end(Elementwise *loop, Inst *element);

/* Replaces an instruction by such a loop around its scalar form. */
void compute_elementwise(Inst *inst);
