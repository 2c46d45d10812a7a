#include "analysis/evaluate/relation.h"

#define ROW(opcode, ordering, holds) [(opcode)-SpvOpIEqual] = {ordering, holds}

static const Comparison comparisons[] = {
    ROW(SpvOpIEqual, ORDERING_EITHER, RELATION_EQUAL),
    ROW(SpvOpINotEqual, ORDERING_EITHER, RELATION_UNEQUAL),
    ROW(SpvOpUGreaterThan, ORDERING_UNSIGNED, RELATION_GREATER),
    ROW(SpvOpSGreaterThan, ORDERING_SIGNED, RELATION_GREATER),
    ROW(SpvOpUGreaterThanEqual, ORDERING_UNSIGNED, RELATION_GREATER | RELATION_EQUAL),
    ROW(SpvOpSGreaterThanEqual, ORDERING_SIGNED, RELATION_GREATER | RELATION_EQUAL),
    ROW(SpvOpULessThan, ORDERING_UNSIGNED, RELATION_LESS),
    ROW(SpvOpSLessThan, ORDERING_SIGNED, RELATION_LESS),
    ROW(SpvOpULessThanEqual, ORDERING_UNSIGNED, RELATION_LESS | RELATION_EQUAL),
    ROW(SpvOpSLessThanEqual, ORDERING_SIGNED, RELATION_LESS | RELATION_EQUAL),
    ROW(SpvOpFOrdEqual, ORDERING_FLOAT, RELATION_EQUAL),
    ROW(SpvOpFUnordEqual, ORDERING_FLOAT, RELATION_EQUAL | RELATION_UNORDERED),
    ROW(SpvOpFOrdNotEqual, ORDERING_FLOAT, RELATION_UNEQUAL),
    ROW(SpvOpFUnordNotEqual, ORDERING_FLOAT, RELATION_UNEQUAL | RELATION_UNORDERED),
    ROW(SpvOpFOrdGreaterThan, ORDERING_FLOAT, RELATION_GREATER),
    ROW(SpvOpFUnordGreaterThan, ORDERING_FLOAT, RELATION_GREATER | RELATION_UNORDERED),
    ROW(SpvOpFOrdGreaterThanEqual, ORDERING_FLOAT, RELATION_GREATER | RELATION_EQUAL),
    ROW(SpvOpFUnordGreaterThanEqual, ORDERING_FLOAT,
        RELATION_GREATER | RELATION_EQUAL | RELATION_UNORDERED),
    ROW(SpvOpFOrdLessThan, ORDERING_FLOAT, RELATION_LESS),
    ROW(SpvOpFUnordLessThan, ORDERING_FLOAT, RELATION_LESS | RELATION_UNORDERED),
    ROW(SpvOpFOrdLessThanEqual, ORDERING_FLOAT, RELATION_LESS | RELATION_EQUAL),
    ROW(SpvOpFUnordLessThanEqual, ORDERING_FLOAT,
        RELATION_LESS | RELATION_EQUAL | RELATION_UNORDERED),
};

Comparison comparison_of(SpvOp opcode)
{
    uint32_t row = (uint32_t)opcode - SpvOpIEqual;
    return row < COUNT_OF(comparisons) ? comparisons[row] : (Comparison){0};
}

SpvOp comparison_opcode(Comparison comparison)
{
    if (comparison.ordering != ORDERING_FLOAT &&
        (comparison.holds == RELATION_EQUAL || comparison.holds == RELATION_UNEQUAL))
        comparison.ordering = ORDERING_EITHER;
    for (uint32_t row = 0; row < COUNT_OF(comparisons); row++)
        if (comparisons[row].ordering == comparison.ordering &&
            comparisons[row].holds == comparison.holds)
            return SpvOpIEqual + row;
    return SpvOpNop;
}
