/* --graphics-robust-access: clamps every index, so that no access leaves its object.
 *
 *     a[i]    =>    a[clamp(i, 0, length - 1)]
 *
 * Indices are signed, so a negative one selects the first element. A runtime array is measured
 * with OpArrayLength, which needs the pointer to its block. Where a bound cannot be known, as
 * behind a physical or untyped pointer, the pass refuses: a guarantee with silent gaps would be
 * worse than none. So an instruction is clamped here, or runs only if it fits (robust_matrices.h),
 * or is known to be safe (safe_instructions.h), or is refused. */
#include "base/bits.h"
#include "ir/builder.h"
#include "ir/capability.h"
#include "ir/constant.h"
#include "ir/decorations.h"
#include "ir/image.h"
#include "ir/traits.h"
#include "ir/type.h"
#include "passes/legalize/safety/compute.h"
#include "passes/legalize/safety/lengths.h"
#include "passes/legalize/safety/robust_matrices.h"
#include "passes/legalize/safety/safe_instructions.h"
#include "passes/legalize/safety/safety_passes.h"
#include "rewrite/pointers.h"
#include "rewrite/texel.h"

static Inst *build_clamp(Builder *b, Inst *index, Inst *last)
{
    Inst *zero = const_zero(b->module, index->type);
    Inst *clamped = build_glsl(b, GLSLstd450SClamp, index->type, (Inst *[]){index, zero, last}, 3);
    clamped->flags |= index->flags & INST_NON_UNIFORM;
    return clamped;
}

/* As after an earlier run of this pass. */
static bool is_clamped(const Inst *index, uint64_t last)
{
    uint32_t low, high;
    return inst_glsl_op(index) == GLSLstd450SClamp && const_as_index(inst_arg(index, 3), &low) &&
           const_as_index(inst_arg(index, 4), &high) && low <= high && high <= last &&
           !(index->flags & INST_RELAXED_PRECISION);
}

static Inst *clamp_to_known(Builder *b, Inst *index, uint32_t count)
{
    uint64_t highest = low_bits(type_width(index->type) - 1);
    uint64_t last = count - 1 < highest ? count - 1 : highest;
    if (is_clamped(index, last))
        return index;
    if (!inst_is_constant(index))
        return build_clamp(b, index, const_scalar(b->module, index->type, last));
    if (const_bits(index) <= last)
        return index;
    return const_scalar(b->module, index->type, const_bits(index) > highest ? 0 : last);
}

/* An empty array has no element to stay in; index 0 is the least harm. */
static Inst *clamp_to_computed(Builder *b, Inst *index, Inst *count)
{
    Module *module = b->module;
    Inst *one = const_u32(module, 1);
    count = compute_glsl2(b, GLSLstd450UMax, build_to_u32(b, count), one);
    Inst *last = build2(b, SpvOpISub, count->type, count, one);
    last = compute_glsl2(b, GLSLstd450UMin, last, const_u32(module, INT32_MAX));
    if (type_width(index->type) < 32)
        index = build1(b, SpvOpSConvert, type_int(module, 32, true), index);
    if (last->type != index->type)
        last = build1(b, type_width(index->type) == 32 ? SpvOpBitcast : SpvOpSConvert, index->type,
                      last);
    return build_clamp(b, index, last);
}

/* Clamps operand `position` of `inst`, which selects an element of `type`. */
static void clamp_index(Inst *inst, uint32_t position, Inst *type)
{
    Builder b = builder_before(inst);
    Inst *index = inst_arg(inst, position);
    if (inst_is_constant(index) && const_bits(index) == 0)
        return;
    uint32_t count = type_element_count(type);
    inst_set_arg(inst, position,
                 count ? clamp_to_known(&b, index, count)
                       : clamp_to_computed(&b, index, build_length(&b, inst, position, type)));
}

static void clamp_chain(Inst *chain)
{
    Inst *type = type_pointee(inst_arg(chain, 0)->type);
    for (uint32_t i = 1; i < chain->operand_count; i++) {
        Inst *element = type_element_at(type, inst_arg(chain, i));
        if (type->opcode != SpvOpTypeStruct)
            clamp_index(chain, i, type);
        type = element;
    }
}

/* An extract or an insert ends in its indices, which follow the composite. */
static uint32_t composite_position(const Inst *inst)
{
    return inst->opcode == SpvOpCompositeInsert ? 1 : 0;
}

/* The validator checks a literal index, but cannot for a cooperative matrix: the device chooses how
 * many of its elements an invocation holds. */
static bool literal_may_leave_matrix(const Inst *inst)
{
    uint32_t position = composite_position(inst), last = inst->operand_count - 1;
    const Inst *type = inst_arg(inst, position)->type;
    if (!(type->contents & CONTAINS_OTHER) || last == position || !inst_literal(inst, last))
        return false;
    for (uint32_t i = position + 1; type && i < last; i++)
        type = type_element(type, inst_literal(inst, i));
    return type && (type->opcode == SpvOpTypeCooperativeMatrixKHR ||
                    type->opcode == SpvOpTypeCooperativeMatrixNV);
}

/* Goes through a variable, since only an access chain takes an index that is computed. */
static void clamp_literal_index(Inst *inst)
{
    Builder b = builder_before(inst);
    Module *module = b.module;
    uint32_t position = composite_position(inst), count = inst->operand_count - position - 1;
    Inst *composite = inst_arg(inst, position);
    Inst **indices = NEW_ARRAY(module->scratch, Inst *, count);
    for (uint32_t i = 0; i < count; i++)
        indices[i] = const_u32(module, inst_literal(inst, position + 1 + i));
    Inst *copy = function_add_variable(b.block->function, composite->type, NULL);
    build_store(&b, copy, composite);
    Inst *element = build_chain(&b, copy, indices, count);
    clamp_chain(element);
    bool inserts = inst->opcode == SpvOpCompositeInsert;
    if (inserts)
        build_store(&b, element, inst_arg(inst, 0));
    replace_value(module, inst, build_load(&b, inserts ? copy : element));
}

static void clamp_texel_pointer(Inst *texel)
{
    Builder b = builder_before(texel);
    Module *module = b.module;
    const Inst *held = type_pointee(inst_arg(texel, 0)->type);
    if (!held || held->opcode != SpvOpTypeImage)
        refuse_access(module, inst_arg(texel, 0), "it is not known to be an image");
    Inst *image = build_queried_image(&b, texel);
    Inst *coordinate = inst_arg(texel, 1);
    Inst *one = const_splat(module, coordinate->type, 1);
    Inst *extent =
        compute_glsl2(&b, GLSLstd450SMax, build_image_extent(&b, image, coordinate->type), one);
    inst_set_arg(texel, 1,
                 build_clamp(&b, coordinate, build2(&b, SpvOpISub, extent->type, extent, one)));
    if (inst_literal(image->type, IMAGE_MULTISAMPLED)) {
        Inst *samples = build1(&b, SpvOpImageQuerySamples, type_u32(module), image);
        inst_set_arg(texel, 2, clamp_to_computed(&b, inst_arg(texel, 2), samples));
    }
}

/* Every pointer must start at a variable, so that its type tells how much lies behind it. */
static void require_bounded_pointers(Module *module, Inst *inst)
{
    if (inst->type && inst->type->opcode == SpvOpTypeUntypedPointerKHR)
        refuse_access(module, inst, "an untyped pointer has no known bounds");
    if (inst->type && (inst->type->contents & CONTAINS_PHYSICAL_POINTER))
        refuse_access(module, inst, "a physical pointer has no known bounds");
    if (inst->opcode == SpvOpPtrEqual || inst->opcode == SpvOpPtrNotEqual)
        return;
    EACH_OPERAND(operand, inst) {
        Inst *pointer = operand->def;
        /* One that an instruction makes has been looked at there. */
        if (!pointer || pointer->block || !type_is_pointer(pointer->type))
            continue;
        if (pointer->opcode == SpvOpConstantNull || pointer->opcode == SpvOpUndef)
            refuse_access(module, pointer, "a null or undefined pointer points at nothing");
        if (pointer->type->opcode == SpvOpTypeUntypedPointerKHR)
            refuse_access(module, pointer, "an untyped pointer has no known bounds");
    }
}

static void clamp_inst(Module *module, Inst *inst, InstList *matrix_accesses)
{
    if (inst_is_pointer_step(inst))
        refuse_access(module, inst, "pointer arithmetic has no known bounds");
    bool is_bounded = true;
    switch (inst->opcode) {
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
        clamp_chain(inst);
        break;
    case SpvOpVectorExtractDynamic:
    case SpvOpVectorInsertDynamic:
        clamp_index(inst, inst->operand_count - 1, inst_arg(inst, 0)->type);
        break;
    case SpvOpCompositeExtract:
    case SpvOpCompositeInsert:
        if (literal_may_leave_matrix(inst))
            VEC_PUSH(module->scratch, *matrix_accesses, inst);
        break;
    case SpvOpImageTexelPointer:
        clamp_texel_pointer(inst);
        break;
    default:
        if (is_matrix_access(inst))
            VEC_PUSH(module->scratch, *matrix_accesses, inst);
        else
            is_bounded = inst_stays_in_bounds(inst);
        break;
    }
    require_bounded_pointers(module, inst);
    if (!is_bounded)
        inst_fail(module, FAILURE_REFUSED, inst, "cannot bound what this instruction accesses");
}

void graphics_robust_access(const PassRun *run)
{
    forward_pointer_copies(run->module);
    InstList matrix_accesses = {0};
    EACH_MODULE_INST(inst, run->module)
        clamp_inst(run->module, inst, &matrix_accesses);
    while (matrix_accesses.count) { /* from the last, so that splitting a block moves little */
        Inst *access = VEC_POP(matrix_accesses);
        if (is_matrix_access(access))
            bound_matrix_access(access);
        else
            clamp_literal_index(access);
    }
}
