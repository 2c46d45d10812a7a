/* --convert-to-untyped: pointers to buffers and push constants become those of
 * SPV_KHR_untyped_pointers, and the instructions that relied on a pointer's type name it instead.
 *
 *     v = OpVariable ptr<Block>            v = OpUntypedVariableKHR ptr Block
 *     p = OpAccessChain ptr<T> v i    =>   p = OpUntypedAccessChainKHR ptr Block v i
 *
 * The instructions are rewritten first, while the types still say what they point to. Then the
 * pointer types themselves are edited, which carries the change into structs, function types and
 * constants. Both steps are linear. */
#include "analysis/layout.h"
#include "analysis/variables.h"
#include "ir/builder.h"
#include "ir/capability.h"
#include "ir/constant.h"
#include "ir/intern.h"
#include "ir/traits.h"
#include "passes/legalize/pointers/pointers_passes.h"
#include "rewrite/pointers.h"

static bool is_converted(const Inst *type)
{
    if (!type || type->opcode != SpvOpTypePointer)
        return false;
    SpvStorageClass storage = type_storage(type);
    return storage == SpvStorageClassStorageBuffer || storage == SpvStorageClassUniform ||
           storage == SpvStorageClassPushConstant ||
           storage == SpvStorageClassPhysicalStorageBuffer;
}

static bool ends_untyped(const Inst *type)
{
    return is_converted(type) || type->opcode == SpvOpTypeUntypedPointerKHR;
}

/* Gives the instruction its untyped opcode, and `type` as a new operand at `position`. */
static void name_type(Module *module, Inst *inst, SpvOp opcode, uint32_t position, Inst *type)
{
    inst->opcode = (uint16_t)opcode;
    inst_add_operand(module, inst, ID(type));
    for (uint32_t i = inst->operand_count - 1; i > position; i--)
        operand_set(&inst->operands[i], operand_as_arg(&inst->operands[i - 1]));
    inst_set_arg(inst, position, type);
}

/* A matrix has its stride and majorness on the member that holds it. A chain that starts at the
 * matrix, or at a column of it, names no such member, so it is made to start further up. */
static void start_above_matrices(Module *module, Inst *chain)
{
    Inst *pointee;
    do
        pointee = type_without_arrays(type_pointee(inst_arg(chain, 0)->type));
    while ((pointee->opcode == SpvOpTypeMatrix || pointee->opcode == SpvOpTypeVector) &&
           merge_with_base(module, chain));
}

/* Appends the memory operands of one side of a copy to `access`. With two sets, the first is the
 * target's; a single set serves both, but for the bit that only the other kind of access takes. */
static void take_memory_operands(Module *module, Inst *access, const Inst *copy)
{
    const uint32_t bits_with_operand[] = {SpvMemoryAccessAlignedMask,
                                          SpvMemoryAccessMakePointerAvailableMask,
                                          SpvMemoryAccessMakePointerVisibleMask};
    bool is_load = access->opcode == SpvOpLoad;
    uint32_t foreign =
        is_load ? SpvMemoryAccessMakePointerAvailableMask : SpvMemoryAccessMakePointerVisibleMask;
    uint32_t plain_count = access->operand_count;
    for (uint32_t at = 2; at < copy->operand_count && (is_load || at == 2);) {
        uint32_t mask = inst_literal(copy, at++);
        inst_truncate(access, plain_count);
        inst_add_operand(module, access, LIT(mask & ~foreign));
        for (size_t i = 0; i < COUNT_OF(bits_with_operand); i++) {
            if (mask & bits_with_operand[i] & ~foreign)
                inst_add_operand(module, access, operand_as_arg(&copy->operands[at]));
            at += (mask & bits_with_operand[i]) != 0;
        }
        if (mask >= 2 * SpvMemoryAccessNonPrivatePointerMask)
            inst_fail(module, FAILURE_REFUSED, copy, "it has a memory operand that is not known");
    }
}

/* OpCopyMemory takes its size from a pointer's type, so one of the two must have one. */
static void convert_copy(Module *module, Inst *copy, Inst *type)
{
    Inst *target = inst_arg(copy, 0), *source = inst_arg(copy, 1);
    if (!ends_untyped(target->type) || !ends_untyped(source->type))
        return;
    Builder b = builder_before(copy);
    Inst *value = build1(&b, SpvOpLoad, type, source);
    take_memory_operands(module, value, copy);
    take_memory_operands(module, build_store(&b, target, value), copy);
    inst_delete(module, copy);
}

/* The stride of a cooperative matrix counts pointees, but bytes if the pointer is untyped. */
static void convert_stride(Module *module, Inst *access, uint32_t position, const Inst *pointee)
{
    if (position >= access->operand_count)
        return;
    const Inst *stride_type = inst_arg(access, position)->type;
    if (!stride_type || stride_type->opcode != SpvOpTypeInt)
        inst_fail(module, FAILURE_INPUT, access, "its stride is not an integer");
    Layouts layouts = layouts_new(module);
    uint32_t size = (uint32_t)layout_extent(&layouts, pointee, NULL, LAYOUT_SCALAR).size;
    Builder b = builder_before(access);
    Inst *stride = build_to_u32(&b, inst_arg(access, position));
    uint32_t known = 0;
    inst_set_arg(access, position,
                 const_as_index(stride, &known)
                     ? const_u32(module, known * size)
                     : build2(&b, SpvOpIMul, stride->type, stride, const_u32(module, size)));
}

static bool takes_untyped_pointers(const Inst *inst)
{
    switch (inst->opcode) {
    case SpvOpLoad:
    case SpvOpStore:
    case SpvOpCopyMemorySized:
    case SpvOpCopyObject:
    case SpvOpSelect:
    case SpvOpPhi:
    case SpvOpFunctionCall:
    case SpvOpReturnValue:
    case SpvOpCompositeConstruct:
    case SpvOpCompositeInsert:
    case SpvOpConvertPtrToU:
    case SpvOpPtrEqual:
    case SpvOpPtrNotEqual:
    case SpvOpPtrDiff:
    case SpvOpVariable:
    case SpvOpAtomicFAddEXT:
    case SpvOpAtomicFMinEXT:
    case SpvOpAtomicFMaxEXT:
    case SpvOpUntypedAccessChainKHR:
    case SpvOpUntypedInBoundsAccessChainKHR:
    case SpvOpUntypedPtrAccessChainKHR:
    case SpvOpUntypedInBoundsPtrAccessChainKHR:
    case SpvOpUntypedArrayLengthKHR:
        return true;
    default:
        return (inst->opcode >= SpvOpAtomicLoad && inst->opcode <= SpvOpAtomicXor) ||
               (inst_is_ext(inst) && inst->type->opcode == SpvOpTypeVoid); /* non-semantic */
    }
}

/* `pointee` is that of the first operand whose type is converted. */
static void convert_user(Module *module, Inst *inst, Inst *pointee)
{
    switch (inst->opcode) {
    case SpvOpAccessChain:
        name_type(module, inst, SpvOpUntypedAccessChainKHR, 0, pointee);
        break;
    case SpvOpInBoundsAccessChain:
        name_type(module, inst, SpvOpUntypedInBoundsAccessChainKHR, 0, pointee);
        break;
    case SpvOpPtrAccessChain:
        name_type(module, inst, SpvOpUntypedPtrAccessChainKHR, 0, pointee);
        break;
    case SpvOpInBoundsPtrAccessChain:
        name_type(module, inst, SpvOpUntypedInBoundsPtrAccessChainKHR, 0, pointee);
        break;
    case SpvOpArrayLength:
        name_type(module, inst, SpvOpUntypedArrayLengthKHR, 0, pointee);
        break;
    case SpvOpCopyMemory:
        convert_copy(module, inst, pointee);
        break;
    case SpvOpCooperativeMatrixLoadKHR:
        convert_stride(module, inst, 2, pointee);
        break;
    case SpvOpCooperativeMatrixStoreKHR:
        convert_stride(module, inst, 3, pointee);
        break;
    case SpvOpBitcast: /* which must not be to its operand's own type */
        if (ends_untyped(inst->type) &&
            inst->type->array_stride == inst_arg(inst, 0)->type->array_stride)
            inst->opcode = SpvOpCopyObject;
        break;
    default:
        if (!takes_untyped_pointers(inst))
            inst_fail(module, FAILURE_REFUSED, inst, "it cannot take an untyped pointer");
    }
}

static Inst *converted_pointee(const Inst *inst)
{
    EACH_OPERAND(operand, inst) {
        if (operand->def && operand->def->opcode != SpvOpFunction &&
            is_converted(operand->def->type))
            return type_pointee(operand->def->type);
    }
    return NULL;
}

static void convert_function(Module *module, Function *function)
{
    EACH_FUNCTION_INST(inst, function) {
        if (inst_is_access_chain(inst) && is_converted(inst->type))
            start_above_matrices(module, inst);
    }
    EACH_FUNCTION_INST(inst, function) {
        Inst *pointee = converted_pointee(inst);
        if (pointee)
            convert_user(module, inst, pointee);
    }
}

/* Through an untyped pointer, nothing tells a BufferBlock from a uniform block in the same storage
 * class, and OpUntypedArrayLengthKHR wants a Block. So such buffers take their newer spelling,
 * which is the same descriptor to the host. */
static void move_buffer_blocks(const PassRun *run)
{
    Module *module = run->module;
    InstList blocks = {0};
    InstList variables = variables_in(module, SpvStorageClassUniform);
    EACH(Inst, variable, variables) {
        Inst *type = type_pointee(variable->type);
        if (!type || !(type_without_arrays(type)->flags & STRUCT_BUFFER_BLOCK))
            continue;
        variable->type = type_pointer(module, SpvStorageClassStorageBuffer, type);
        operand_set(&variable->operands[0], LIT(SpvStorageClassStorageBuffer));
        VEC_PUSH(module->scratch, blocks, type_without_arrays(type));
    }
    if (!blocks.count)
        return;
    EACH(Inst, block, blocks) {
        undecorate(module, block, SpvDecorationBufferBlock);
        decorate(module, block, SpvDecorationBlock);
    }
    if (module->version < SPIRV_VERSION(1, 3))
        module_add_extension(module, "SPV_KHR_storage_buffer_storage_class");
    fix_storage_class(run);
}

void convert_to_untyped(const PassRun *run)
{
    Module *module = run->module;
    if (!grammar_opcode(SpvOpTypeUntypedPointerKHR))
        context_fail(module->context, FAILURE_REFUSED,
                     "this build's SPIR-V headers lack SPV_KHR_untyped_pointers");
    move_buffer_blocks(run);
    EACH_FUNCTION(function, module)
        convert_function(module, function);
    InstList types = {0};
    EACH_GLOBAL(inst, module) {
        if (inst->opcode == SpvOpVariable && is_converted(inst->type))
            name_type(module, inst, SpvOpUntypedVariableKHR, 1, type_pointee(inst->type));
        else if (is_converted(inst))
            VEC_PUSH(module->scratch, types, inst);
    }
    if (!types.count)
        return;
    EACH(Inst, type, types) {
        inst_rewrite(module, type, SpvOpTypeUntypedPointerKHR, ARGS(LIT(type_storage(type))));
        type->flags &= (uint16_t)~POINTER_DECLARED_FORWARD; /* it can close no cycle */
    }
    module_reintern(module);
    module_add_capability(module, SpvCapabilityUntypedPointersKHR);
    module_add_extension(module, "SPV_KHR_untyped_pointers");
}
