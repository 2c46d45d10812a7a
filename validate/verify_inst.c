/* One instruction in a function: which operands must be values, and the types of those that move
 * values about. Arithmetic is a table in verify_signature.c. */
#include "ir/image.h"
#include "ir/traits.h"
#include "validate/verifier.h"

#define FIRST_EXTENSION_OPCODE 4096

static bool same_length(const Inst *a, const Inst *b)
{
    return a->opcode == SpvOpTypeRuntimeArray || inst_arg(a, 1) == inst_arg(b, 1) ||
           (type_element_count(a) && type_element_count(a) == type_element_count(b));
}

/* Physical pointers are left out: they can form cycles. */
static bool is_logical_pointer(const Inst *type)
{
    return type->opcode == SpvOpTypePointer && (type->contents & CONTAINS_LOGICAL_POINTER);
}

static bool stands_for_bool(const Inst *integer, const Inst *boolean)
{
    if (type_lanes(integer) != type_lanes(boolean))
        return false;
    if (integer->opcode == SpvOpTypeVector && boolean->opcode == SpvOpTypeVector) {
        integer = inst_arg(integer, 0);
        boolean = inst_arg(boolean, 0);
    }
    return boolean->opcode == SpvOpTypeBool && integer->opcode == SpvOpTypeInt &&
           type_width(integer) == 32;
}

static bool points_at_block(const Inst *pointer, const Inst *block)
{
    return is_logical_pointer(pointer) && type_pointee(pointer) == block &&
           (block->flags & (STRUCT_BLOCK | STRUCT_BUFFER_BLOCK));
}

static bool differ_within(const Verifier *v, const Inst *a, const Inst *b, uint32_t slack)
{
    return ((slack & SLACK_FORMAT) && differ_in_image_format(v, a, b)) ||
           ((slack & SLACK_BOOL) && stands_for_bool(a, b)) ||
           ((slack & SLACK_BUFFER) && (points_at_block(a, b) || points_at_block(b, a)));
}

/* NOLINTBEGIN(misc-no-recursion): types are at most MAX_TYPE_DEPTH deep. */
bool types_match_logically(Verifier *v, const Inst *a, const Inst *b, uint32_t slack)
{
    if (a == b || differ_within(v, a, b, slack))
        return true;
    if (is_logical_pointer(a) && is_logical_pointer(b))
        return v->shader &&
               types_match_logically(v, type_pointee(a), type_pointee(b), SLACK_FORMAT);
    if (a->opcode != b->opcode || !type_is_aggregate(a) || a->operand_count != b->operand_count)
        return false;
    if (type_is_array(a) && !same_length(a, b))
        return false;
    uint64_t pair = (uint64_t)slack << 32 | b->index;
    if (map_get2(&v->matching, a, pair))
        return true;
    uint32_t parts = type_is_array(a) ? 1 : a->operand_count;
    for (uint32_t i = 0; i < parts; i++) {
        if (!types_match_logically(v, inst_arg(a, i), inst_arg(b, i), slack))
            return false;
    }
    map_put2(&v->matching, a, pair, v);
    return true;
}
/* NOLINTEND(misc-no-recursion) */

static inline void verify_values(Verifier *v, const Inst *inst, uint32_t first)
{
    for (uint32_t i = first; i < inst->operand_count; i++) {
        const Inst *def = inst->operands[i].def;
        REQUIRE_OF(v, inst, def, !def || inst_is_value(def), "%s is not a value");
    }
}

/* NULL for an untyped pointer. */
static inline const Inst *pointee_of(Verifier *v, const Inst *inst, uint32_t operand)
{
    const Inst *type = operand_type(inst, operand);
    REQUIRE_OF(v, inst, inst_arg(inst, operand), type_is_pointer(type), "%s is not a pointer");
    return type_pointee(type);
}

static void verify_load(Verifier *v, const Inst *load)
{
    const Inst *pointee = pointee_of(v, load, 0);
    REQUIRE(v, load,
            !pointee || types_agree(v, pointee, load->type) ||
                agree_leniently(v, pointee, load->type, SLACK_FORMAT),
            "its type differs from what the pointer points to");
}

bool differ_in_image_format(const Verifier *v, const Inst *a, const Inst *b)
{
    if (!v->shader || a->opcode != SpvOpTypeImage || b->opcode != SpvOpTypeImage)
        return false;
    for (uint32_t i = IMAGE_DIM; i < IMAGE_FORMAT; i++) {
        if (inst_literal(a, i) != inst_literal(b, i))
            return false;
    }
    return inst_arg(a, IMAGE_COMPONENT) == inst_arg(b, IMAGE_COMPONENT);
}

static bool value_fits(Verifier *v, const Inst *a, const Inst *b)
{
    return types_agree(v, a, b) || differ_in_image_format(v, a, b) ||
           agree_leniently(v, a, b, SLACK_FORMAT | SLACK_BUFFER);
}

static void verify_store(Verifier *v, const Inst *store)
{
    const Inst *pointee = pointee_of(v, store, 0);
    const Inst *type = operand_type(store, 1);
    REQUIRE(v, store, !pointee || value_fits(v, pointee, type),
            "the value's type differs from what the pointer points to");
}

static void verify_copy_memory(Verifier *v, const Inst *copy)
{
    const Inst *target = pointee_of(v, copy, 0);
    const Inst *source = pointee_of(v, copy, 1);
    REQUIRE(v, copy, (target || source) && (!target || !source || types_agree(v, target, source)),
            "the pointers point to different types");
    REQUIRE(v, copy, (target ? target : source)->opcode != SpvOpTypeVoid, "it copies void");
}

static void verify_array_length(Verifier *v, const Inst *inst)
{
    const Inst *block = pointee_of(v, inst, 0);
    uint32_t member = inst_literal(inst, 1);
    REQUIRE(v, inst, inst->type->opcode == SpvOpTypeInt, "its type is not an integer");
    REQUIRE(v, inst,
            block && block->opcode == SpvOpTypeStruct && member < block->operand_count &&
                inst_arg(block, member)->opcode == SpvOpTypeRuntimeArray,
            "the member is not a struct's runtime array");
}

static void verify_select(Verifier *v, const Inst *select)
{
    Inst *condition = operand_type(select, 0);
    bool cooperative = type_is_cooperative(condition);
    const Inst *scalar = cooperative ? inst_arg(condition, 0) : type_scalar(condition);
    REQUIRE(v, select,
            scalar->opcode == SpvOpTypeBool &&
                (scalar == condition || type_lanes(condition) == type_lanes(select->type) ||
                 cooperative || type_is_cooperative(select->type)),
            "the condition is not one boolean, or one for each component");
    REQUIRE(v, select,
            types_agree(v, operand_type(select, 1), select->type) &&
                types_agree(v, operand_type(select, 2), select->type),
            "an alternative's type differs from the result's");
}

static void verify_phi(Verifier *v, const Inst *phi)
{
    REQUIRE(v, phi, phi->operand_count == phi->block->preds.count,
            "its values do not match the block's predecessors");
    EACH_OPERAND(operand, phi)
        REQUIRE_OF(v, phi, operand->def, types_agree(v, operand->def->type, phi->type),
                   "the type of %s differs");
}

/* DXC passes `this` and `inout` arguments by pointer, also those that lie in a buffer. */
static bool argument_fits(Verifier *v, const Inst *given, const Inst *wanted)
{
    return types_agree(v, given, wanted) ||
           (given->opcode == SpvOpTypePointer && is_logical_pointer(wanted) &&
            agree_leniently(v, type_pointee(given), type_pointee(wanted), SLACK_BOOL));
}

static void verify_call(Verifier *v, const Inst *call)
{
    const Function *callee = call_target(call);
    for (uint32_t i = 1; i < call->operand_count; i++)
        REQUIRE_OF(v, call, inst_arg(call, i), inst_is_value(inst_arg(call, i)),
                   "%s is passed as an argument, and is not a value");
    REQUIRE(v, call, call->type == callee->def.type, "its type differs from the function's result");
    REQUIRE(v, call, call->operand_count - 1 == callee->params.count,
            "passes %u arguments to a function that takes %u", call->operand_count - 1,
            callee->params.count);
    for (uint32_t i = 1; i < call->operand_count; i++)
        REQUIRE(v, call, argument_fits(v, operand_type(call, i), callee->params.items[i - 1]->type),
                "the type of argument %u differs from the parameter's", i - 1);
}

static void verify_return(Verifier *v, const Inst *inst)
{
    const Inst *type = inst->block->function->def.type;
    REQUIRE(v, inst,
            inst->operand_count ? value_fits(v, operand_type(inst, 0), type)
                                : type->opcode == SpvOpTypeVoid,
            "it does not return a value of the function's result type");
}

static void verify_ext_inst(Verifier *v, const Inst *inst)
{
    ExtSet set = inst_ext_set(inst);
    if (set != EXT_GLSL && set != EXT_TRINARY_MINMAX) {
        verify_debug_inst(v, inst);
        return;
    }
    REQUIRE(v, inst, inst->opcode == SpvOpExtInst, "the set allows no forward references");
    verify_values(v, inst, 2);
    verify_glsl_signature(v, inst);
}

static void verify_operation(Verifier *v, const Inst *inst)
{
    switch (inst->opcode) {
    case SpvOpLoad:
        verify_load(v, inst);
        break;
    case SpvOpStore:
        verify_store(v, inst);
        break;
    case SpvOpCopyMemory:
        verify_copy_memory(v, inst);
        break;
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
        verify_access_chain(v, inst, 1);
        break;
    case SpvOpPtrAccessChain:
    case SpvOpInBoundsPtrAccessChain:
        verify_access_chain(v, inst, 2);
        break;
    case SpvOpArrayLength:
        verify_array_length(v, inst);
        break;
    case SpvOpVectorShuffle:
        verify_shuffle(v, inst);
        break;
    case SpvOpCompositeConstruct:
        verify_construct(v, inst);
        break;
    case SpvOpCompositeConstructReplicateEXT:
        verify_replicate(v, inst);
        break;
    case SpvOpCompositeExtract:
        verify_extract(v, inst);
        break;
    case SpvOpCompositeInsert:
        verify_insert(v, inst);
        break;
    case SpvOpCopyObject:
        REQUIRE(v, inst, types_agree(v, operand_type(inst, 0), inst->type),
                "its type differs from the operand's");
        break;
    case SpvOpCopyLogical:
        REQUIRE(v, inst, types_agree(v, operand_type(inst, 0), inst->type),
                "its type does not match the operand's logically");
        break;
    case SpvOpTranspose:
    case SpvOpMatrixTimesScalar:
    case SpvOpVectorTimesMatrix:
    case SpvOpMatrixTimesVector:
    case SpvOpMatrixTimesMatrix:
    case SpvOpOuterProduct:
        verify_matrix_arithmetic(v, inst);
        break;
    case SpvOpSelect:
        verify_select(v, inst);
        break;
    case SpvOpPhi:
        verify_phi(v, inst);
        break;
    case SpvOpReturn:
    case SpvOpReturnValue:
        verify_return(v, inst);
        break;
    case SpvOpImageSampleExplicitLod:
    case SpvOpImageSampleDrefExplicitLod:
    case SpvOpImageSampleProjExplicitLod:
    case SpvOpImageSampleProjDrefExplicitLod:
    case SpvOpImageSparseSampleExplicitLod:
    case SpvOpImageSparseSampleDrefExplicitLod:
    case SpvOpImageSparseSampleProjExplicitLod:
    case SpvOpImageSparseSampleProjDrefExplicitLod:
        REQUIRE(v, inst,
                image_operands(inst).mask & (SpvImageOperandsLodMask | SpvImageOperandsGradMask),
                "it has neither Lod nor Grad");
        verify_signature(v, inst);
        break;
    default:
        verify_signature(v, inst);
    }
}

/* How many operands at the front may be types or functions. */
static uint32_t leading_non_values(const Inst *inst)
{
    switch (inst->opcode) {
    case SpvOpUntypedAccessChainKHR:
    case SpvOpUntypedInBoundsAccessChainKHR:
    case SpvOpUntypedPtrAccessChainKHR:
    case SpvOpUntypedInBoundsPtrAccessChainKHR:
    case SpvOpUntypedArrayLengthKHR:
    case SpvOpCooperativeMatrixLengthKHR:
    case SpvOpCooperativeMatrixLengthNV:
    case SpvOpAbortKHR:
        return 1;
    default:
        return opcode_traits(inst->opcode) & TRAIT_LISTED ? 0 : inst->operand_count;
    }
}

static bool names_kernel(uint32_t opcode)
{
    return (opcode >= SpvOpEnqueueKernel &&
            opcode <= SpvOpGetKernelPreferredWorkGroupSizeMultiple) ||
           opcode == SpvOpGetKernelLocalSizeForSubgroupCount ||
           opcode == SpvOpGetKernelMaxNumSubgroups;
}

void verify_inst(Verifier *v, const Inst *inst)
{
    uint32_t opcode = inst->opcode;
    const Inst *type = inst->type;
    REQUIRE(v, inst, !type || !inst_is_dead(type), "its type was deleted");
    if (opcode == SpvOpFunctionCall) {
        verify_call(v, inst);
    } else if (inst_is_ext(inst)) {
        verify_ext_inst(v, inst);
    } else if (opcode == SpvOpVariable || opcode == SpvOpUntypedVariableKHR) {
        verify_variable(v, inst);
    } else if (v->shader || !names_kernel(opcode)) {
        bool core = opcode < FIRST_EXTENSION_OPCODE;
        REQUIRE(v, inst,
                !type || !core ||
                    (type->opcode != SpvOpTypeVoid && type->opcode != SpvOpTypeFunction),
                "its type is not a type of data");
        verify_values(v, inst, core ? 0 : leading_non_values(inst));
        verify_operation(v, inst);
    }
}
