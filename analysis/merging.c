#include "analysis/merging.h"

#include "ir/decorations.h"
#include "ir/type.h"

bool type_can_merge(const Module *module, const Inst *type)
{
    return !(type->contents & (CONTAINS_HANDLE | CONTAINS_LOGICAL_POINTER | CONTAINS_OBJECT)) &&
           !type_is_storage_only(module, type);
}

/* The origins of a pointer that is no more than a value of its type. Any other comes from an access
 * chain of some kind, and a driver looks back along that chain for what the type does not say: the
 * members that it passed give a matrix its stride and majorness, and make memory Volatile or
 * Coherent. A phi hides the chain. For matrices, SPIR-V 2.16.1 forbids that outright. */
static bool is_bare_pointer(const Inst *pointer)
{
    switch (pointer->opcode) {
    case SpvOpPhi:
    case SpvOpSelect:
    case SpvOpLoad:
    case SpvOpFunctionCall:
    case SpvOpCompositeExtract:
    case SpvOpConvertUToPtr:
    case SpvOpBitcast:
        return true;
    default:
        return false;
    }
}

bool value_can_merge(const Module *module, const Inst *value)
{
    return type_can_merge(module, value->type) && edit_is_allowed(value, EDIT_FORWARD) &&
           (!type_is_pointer(value->type) || is_bare_pointer(value));
}

bool is_variable_pointer(const Inst *value)
{
    return (value->type->contents & CONTAINS_LOGICAL_POINTER) && is_bare_pointer(value);
}
