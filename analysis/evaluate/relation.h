/* A comparison as the set of outcomes for which it holds. Negating one, swapping its operands and
 * joining two are then operations on bits. */
#pragma once

#include "ir/ir.h"

typedef enum Relation {
    RELATION_LESS = 1 << 0,
    RELATION_EQUAL = 1 << 1,
    RELATION_GREATER = 1 << 2,
    RELATION_UNORDERED = 1 << 3,
    RELATION_UNEQUAL = RELATION_LESS | RELATION_GREATER,
    RELATION_ORDERED = RELATION_UNEQUAL | RELATION_EQUAL,
} Relation;

typedef enum Ordering {
    ORDERING_EITHER, /* of integers: equality does not depend on the sign */
    ORDERING_UNSIGNED,
    ORDERING_SIGNED,
    ORDERING_FLOAT
} Ordering;

typedef struct Comparison {
    uint8_t ordering, holds;
} Comparison;

Comparison comparison_of(SpvOp opcode);         /* `holds` is 0 if it is no comparison */
SpvOp comparison_opcode(Comparison comparison); /* OpNop if shaders have none for it */

static inline uint32_t comparison_outcomes(Comparison comparison)
{
    return RELATION_ORDERED | (comparison.ordering == ORDERING_FLOAT ? RELATION_UNORDERED : 0);
}

static inline Comparison comparison_negated(Comparison comparison)
{
    comparison.holds ^= comparison_outcomes(comparison);
    return comparison;
}

static inline Comparison comparison_swapped(Comparison comparison)
{
    uint32_t unequal = comparison.holds & RELATION_UNEQUAL;
    if (unequal == RELATION_LESS || unequal == RELATION_GREATER)
        comparison.holds ^= RELATION_UNEQUAL;
    return comparison;
}
