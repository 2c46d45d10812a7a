/* --graphics-robust-access: clamps every index, so that no access leaves its object.
 *
 *     a[i]    =>    a[clamp(i, 0, length - 1)]
 *
 * Indices are signed, so a negative one selects the first element. A runtime array is measured
 * with OpArrayLength, which needs the pointer to its block. Where a bound cannot be known, as
 * behind a physical or untyped pointer, the pass refuses: a guarantee with silent gaps would be
 * worse than none. So an instruction is clamped here, or is known to be safe
 * (safe_instructions.h), or is refused. */
#include "base/bits.h"
#include "ir/builder.h"
#include "ir/capability.h"
#include "ir/constant.h"
#include "ir/grammar.h"
#include "ir/image.h"
#include "ir/type.h"
#include "passes/legalize/safety/safe_instructions.h"
#include "passes/legalize/safety/safety_passes.h"
#include "rewrite/pointers.h"

static _Noreturn void refuse(Module *module, Inst *pointer, const char *reason)
{
    context_fail(module->context, FAILURE_REFUSED, "cannot bound the accesses to %s: %s",
                 inst_describe(module, pointer_root(pointer)), reason);
}

static Inst *build_glsl2(Builder *b, enum GLSLstd450 op, Inst *x, Inst *y)
{
    return build_glsl(b, op, x->type, (Inst *[]){x, y}, 2);
}

static Inst *build_clamp(Builder *b, Inst *index, Inst *last)
{
    Inst *zero = const_zero(b->module, index->type);
    Inst *clamped = build_glsl(b, GLSLstd450SClamp, index->type, (Inst *[]){index, zero, last}, 3);
    clamped->flags |= index->flags & INST_NON_UNIFORM;
    return clamped;
}

static Inst *clamp_to_known(Builder *b, Inst *index, uint32_t count)
{
    uint64_t highest = low_bits(type_width(index->type) - 1);
    uint64_t last = count - 1 < highest ? count - 1 : highest;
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
    count = build_glsl2(b, GLSLstd450UMax, build_to_u32(b, count), one);
    Inst *last = build2(b, SpvOpISub, count->type, count, one);
    last = build_glsl2(b, GLSLstd450UMin, last, const_u32(module, INT32_MAX));
    if (type_width(index->type) < 32)
        index = build1(b, SpvOpSConvert, type_int(module, 32, true), index);
    if (last->type != index->type)
        last = build1(b, type_width(index->type) == 32 ? SpvOpBitcast : SpvOpSConvert, index->type,
                      last);
    return build_clamp(b, index, last);
}

/* The length of the runtime array that operand `position` of `chain` indexes. */
static Inst *build_runtime_length(Builder *b, Inst *chain, uint32_t position)
{
    Module *module = b->module;
    uint16_t non_uniform = chain->flags & INST_NON_UNIFORM;
    Inst *root = pointer_root(chain);
    if (root->opcode != SpvOpVariable)
        refuse(module, chain, "a runtime array is reached through a variable pointer");
    while (position == 1 && inst_arg(chain, 0) != root) {
        chain = inst_arg(chain, 0);
        position = chain->operand_count;
    }
    if (position == 1)
        refuse(module, root, "it is an array without a size");

    Inst **indices = NEW_ARRAY(module->scratch, Inst *, position);
    for (uint32_t i = 1; i + 1 < position; i++)
        indices[i - 1] = inst_arg(chain, i);
    Inst *block = build_chain(b, inst_arg(chain, 0), indices, position - 2);
    if (type_pointee(block->type)->opcode != SpvOpTypeStruct)
        refuse(module, root, "it holds an array of arrays without a size");
    /* OpArrayLength measures storage buffers alone (VUID 11805). */
    if (type_storage(block->type) != SpvStorageClassStorageBuffer &&
        !(type_pointee(block->type)->flags & STRUCT_BUFFER_BLOCK))
        refuse(module, root, "its runtime array is not in a storage buffer, so has no length");
    if (block != inst_arg(chain, 0))
        block->flags |= non_uniform | (chain->flags & INST_NON_UNIFORM);
    uint32_t member = (uint32_t)const_bits(inst_arg(chain, position - 1));
    return build(b, SpvOpArrayLength, type_u32(module), ARGS(ID(block), LIT(member)));
}

static Inst *build_length(Builder *b, Inst *chain, uint32_t position, Inst *type)
{
    switch (type->opcode) {
    case SpvOpTypeArray:
    case SpvOpTypeVectorIdEXT:
        return inst_arg(type, 1);
    case SpvOpTypeRuntimeArray:
        return build_runtime_length(b, chain, position);
    case SpvOpTypeCooperativeMatrixKHR:
        return build1(b, SpvOpCooperativeMatrixLengthKHR, type_u32(b->module), type);
    case SpvOpTypeCooperativeMatrixNV:
        return build1(b, SpvOpCooperativeMatrixLengthNV, type_u32(b->module), type);
    default:
        refuse(b->module, chain,
               context_format(b->module->context, "the length of an %s is unknown",
                              opcode_name(type->opcode)));
    }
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

/* A cube's third coordinate counts faces, where its size counts whole cubes or is absent. */
static Inst *build_image_extent(Builder *b, Inst *image, Inst *coordinate_type)
{
    Module *module = b->module;
    if (inst_literal(image->type, IMAGE_DIM) != SpvDimCube)
        return build1(b, SpvOpImageQuerySize, coordinate_type, image);
    Inst *scalar = type_scalar(coordinate_type);
    Inst *one = const_scalar(module, scalar, 1);
    Inst *six = const_scalar(module, scalar, 6);
    if (!inst_literal(image->type, IMAGE_ARRAYED)) {
        Inst *face = build1(b, SpvOpImageQuerySize, type_vector(module, scalar, 2), image);
        return build2(b, SpvOpCompositeConstruct, coordinate_type, face, six);
    }
    Inst *cubes = build1(b, SpvOpImageQuerySize, coordinate_type, image);
    Inst *scale = const_composite(module, coordinate_type, (Inst *[]){one, one, six}, 3);
    return build2(b, SpvOpIMul, coordinate_type, cubes, scale);
}

static void clamp_texel_pointer(Inst *texel)
{
    Builder b = builder_before(texel);
    Module *module = b.module;
    const Inst *held = type_pointee(inst_arg(texel, 0)->type);
    if (!held || held->opcode != SpvOpTypeImage)
        refuse(module, inst_arg(texel, 0), "it is not known to be an image");
    module_add_capability(module, SpvCapabilityImageQuery);
    Inst *image = build_load(&b, inst_arg(texel, 0));
    image->flags |= (texel->flags | inst_arg(texel, 0)->flags) & INST_NON_UNIFORM;
    Inst *coordinate = inst_arg(texel, 1);
    Inst *one = const_splat(module, coordinate->type, 1);
    Inst *extent =
        build_glsl2(&b, GLSLstd450SMax, build_image_extent(&b, image, coordinate->type), one);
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
        refuse(module, inst, "an untyped pointer has no known bounds");
    if (inst->type && (inst->type->contents & CONTAINS_PHYSICAL_POINTER))
        refuse(module, inst, "a physical pointer has no known bounds");
    if (inst->opcode == SpvOpPtrEqual || inst->opcode == SpvOpPtrNotEqual)
        return;
    EACH_OPERAND(operand, inst) {
        Inst *pointer = operand->def;
        if (!pointer || !type_is_pointer(pointer->type))
            continue;
        if (pointer->opcode == SpvOpConstantNull || pointer->opcode == SpvOpUndef)
            refuse(module, pointer, "a null or undefined pointer points at nothing");
        if (pointer->type->opcode == SpvOpTypeUntypedPointerKHR)
            refuse(module, pointer, "an untyped pointer has no known bounds");
    }
}

static void clamp_inst(Module *module, Inst *inst)
{
    if (inst_is_pointer_step(inst))
        refuse(module, inst, "pointer arithmetic has no known bounds");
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
    case SpvOpImageTexelPointer:
        clamp_texel_pointer(inst);
        break;
    default:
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
    EACH_MODULE_INST(inst, run->module)
        clamp_inst(run->module, inst);
}
