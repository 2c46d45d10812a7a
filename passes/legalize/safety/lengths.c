#include "passes/legalize/safety/lengths.h"

#include "ir/constant.h"
#include "ir/grammar.h"

_Noreturn void refuse_access(Module *module, Inst *pointer, const char *reason)
{
    context_fail(module->context, FAILURE_REFUSED, "cannot bound the accesses to %s: %s",
                 inst_describe(module, pointer_root(pointer)), reason);
}

/* The length of the runtime array that operand `position` of `chain` indexes. */
static Inst *build_runtime_length(Builder *b, Inst *chain, uint32_t position)
{
    Module *module = b->module;
    uint16_t non_uniform = chain->flags & INST_NON_UNIFORM;
    Inst *root = pointer_root(chain);
    if (root->opcode != SpvOpVariable)
        refuse_access(module, chain, "a runtime array is reached through a variable pointer");
    while (position == 1 && inst_arg(chain, 0) != root) {
        chain = inst_arg(chain, 0);
        position = chain->operand_count;
    }
    if (position == 1)
        refuse_access(module, root, "it is an array without a size");

    Inst **indices = NEW_ARRAY(module->scratch, Inst *, position);
    for (uint32_t i = 1; i + 1 < position; i++)
        indices[i - 1] = inst_arg(chain, i);
    Inst *block = build_chain(b, inst_arg(chain, 0), indices, position - 2);
    if (type_pointee(block->type)->opcode != SpvOpTypeStruct)
        refuse_access(module, root, "it holds an array of arrays without a size");
    /* OpArrayLength measures storage buffers alone (VUID 11805). */
    if (type_storage(block->type) != SpvStorageClassStorageBuffer &&
        !(type_pointee(block->type)->flags & STRUCT_BUFFER_BLOCK))
        refuse_access(module, root,
                      "its runtime array is not in a storage buffer, so has no length");
    if (block != inst_arg(chain, 0))
        block->flags |= non_uniform | (chain->flags & INST_NON_UNIFORM);
    uint32_t member = (uint32_t)const_bits(inst_arg(chain, position - 1));
    return build(b, SpvOpArrayLength, type_u32(module), ARGS(ID(block), LIT(member)));
}

Inst *build_type_length(Builder *b, Inst *type)
{
    switch (type->opcode) {
    case SpvOpTypeVector:
        return const_u32(b->module, type_lanes(type));
    case SpvOpTypeArray:
    case SpvOpTypeVectorIdEXT:
        return inst_arg(type, 1);
    case SpvOpTypeCooperativeMatrixKHR:
        return build1(b, SpvOpCooperativeMatrixLengthKHR, type_u32(b->module), type);
    case SpvOpTypeCooperativeMatrixNV:
        return build1(b, SpvOpCooperativeMatrixLengthNV, type_u32(b->module), type);
    default:
        return NULL;
    }
}

Inst *build_length(Builder *b, Inst *chain, uint32_t position, Inst *type)
{
    if (type->opcode == SpvOpTypeRuntimeArray)
        return build_runtime_length(b, chain, position);
    Inst *length = build_type_length(b, type);
    if (!length)
        refuse_access(b->module, chain,
                      context_format(b->module->context, "the length of an %s is unknown",
                                     opcode_name(type->opcode)));
    return length;
}
