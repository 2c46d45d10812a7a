/* --amd-ext-to-khr: replaces SPV_AMD_shader_ballot, SPV_AMD_gcn_shader and
 * SPV_AMD_shader_trinary_minmax with core instructions, GLSL.std.450 and SPV_KHR_shader_clock.
 * Each instruction becomes a few in its place. No variable is added, so no interface changes. */
#include "ir/builder.h"
#include "ir/capability.h"
#include "ir/constant.h"
#include "ir/decorations.h"
#include "ir/type.h"
#include "ir/visit.h"
#include "passes/convert/convert_passes.h"

#include <spirv/unified1/AMD_gcn_shader.h>
#include <spirv/unified1/AMD_shader_ballot.h>
#include <spirv/unified1/AMD_shader_trinary_minmax.h>

#define BALLOT "SPV_AMD_shader_ballot"

/* The verifier does not know the types that these extensions want. */
static void expect(const Builder *b, const Inst *inst, bool holds)
{
    if (!holds)
        inst_fail(b->module, FAILURE_INPUT, inst, "its operands do not fit the AMD instruction");
}

/* The type of an extended instruction's argument; void if it lacks that, or it is no value. */
static Inst *argument_type(const Builder *b, const Inst *inst, uint32_t i)
{
    const Inst *value = i + 2 < inst->operand_count ? inst_arg(inst, i + 2) : NULL;
    bool is_value = value && value->type && value->opcode != SpvOpFunction;
    return is_value ? value->type : type_void(b->module);
}

static bool is_integers(Inst *type, uint32_t width, uint32_t lanes)
{
    const Inst *scalar = type_scalar(type);
    return scalar->opcode == SpvOpTypeInt && type_width(scalar) == width &&
           type_lanes(type) == lanes;
}

/* Before SPIR-V 1.4, a choice between vectors needs a vector of conditions. */
static Inst *build_choice(Builder *b, Inst *condition, Inst *if_true, Inst *if_false)
{
    uint32_t lanes = type_lanes(if_true->type);
    if (lanes > 1) {
        Inst **copies = NEW_ARRAY(b->module->scratch, Inst *, lanes);
        for (uint32_t i = 0; i < lanes; i++)
            copies[i] = condition;
        Inst *type = type_vector(b->module, condition->type, lanes);
        condition = build_list(b, SpvOpCompositeConstruct, type, copies, lanes);
    }
    return build3(b, SpvOpSelect, if_true->type, condition, if_true, if_false);
}

static Inst *build_glsl2(Builder *b, uint32_t op, Inst *x, Inst *y)
{
    return build_glsl(b, (enum GLSLstd450)op, x->type, (Inst *[]){x, y}, 2);
}

/* --- SPV_AMD_shader_trinary_minmax --- */

/* Both sets have a float, an unsigned and a signed form of each function, in that order. */
static Inst *lower_trinary(Builder *b, Inst *inst)
{
    uint32_t op = inst_literal(inst, 1);
    expect(b, inst,
           op >= AMD_shader_trinary_minmaxFMin3AMD && op <= AMD_shader_trinary_minmaxSMid3AMD);
    uint32_t form = (op - AMD_shader_trinary_minmaxFMin3AMD) % 3;
    expect(b, inst, type_scalar(inst->type)->opcode == (form ? SpvOpTypeInt : SpvOpTypeFloat));
    for (uint32_t i = 0; i < 3; i++)
        expect(b, inst, argument_type(b, inst, i) == inst->type);
    Inst *x = inst_arg(inst, 2), *y = inst_arg(inst, 3), *z = inst_arg(inst, 4);
    uint32_t min = GLSLstd450FMin + form, max = GLSLstd450FMax + form;
    if (op < AMD_shader_trinary_minmaxFMid3AMD) {
        uint32_t extreme = op < AMD_shader_trinary_minmaxFMax3AMD ? min : max;
        return build_glsl2(b, extreme, build_glsl2(b, extreme, x, y), z);
    }
    Inst *low = build_glsl2(b, min, y, z);
    Inst *high = build_glsl2(b, max, y, z);
    return build_glsl(b, GLSLstd450FClamp + form, inst->type, (Inst *[]){x, low, high}, 3);
}

/* --- SPV_AMD_gcn_shader --- */

/* A direction, and the axis that it lies nearest to. Ties go to z, and then to y. */
typedef struct CubeFace {
    Inst *along[3], *is_negative[3];
    Inst *is_z, *is_y; /* the second counts only where the first is false */
    Inst *size_z, *larger_of_xy;
} CubeFace;

static CubeFace find_face(Builder *b, Inst *direction)
{
    Inst *boolean = type_bool(b->module), *zero = const_f32(b->module, 0);
    CubeFace face;
    Inst *size[3];
    for (uint32_t i = 0; i < 3; i++) {
        face.along[i] = build_extract(b, direction, i);
        face.is_negative[i] = build2(b, SpvOpFOrdLessThan, boolean, face.along[i], zero);
        size[i] = build_glsl(b, GLSLstd450FAbs, zero->type, &face.along[i], 1);
    }
    face.size_z = size[2];
    face.larger_of_xy = build_glsl2(b, GLSLstd450FMax, size[0], size[1]);
    face.is_z = build2(b, SpvOpFOrdGreaterThanEqual, boolean, size[2], face.larger_of_xy);
    face.is_y = build2(b, SpvOpFOrdGreaterThanEqual, boolean, size[1], size[0]);
    return face;
}

static Inst *choose_by_axis(Builder *b, const CubeFace *face, Inst *const for_axis[3])
{
    return build_choice(b, face->is_z, for_axis[2],
                        build_choice(b, face->is_y, for_axis[1], for_axis[0]));
}

/* +x, -x, +y, -y, +z and -z are faces 0 to 5. */
static Inst *build_face_index(Builder *b, const CubeFace *face)
{
    Inst *index[3];
    for (uint32_t i = 0; i < 3; i++) {
        Inst *positive = const_f32(b->module, (float)(2 * i));
        Inst *negative = const_f32(b->module, (float)(2 * i + 1));
        index[i] = build_choice(b, face->is_negative[i], negative, positive);
    }
    return choose_by_axis(b, face, index);
}

/* The table of "Cube Map Face Selection" in the Vulkan specification. */
static Inst *build_face_coordinates(Builder *b, const CubeFace *face, Inst *type)
{
    Inst *scalar = type_scalar(type), *minus[3], *s[3], *t[3], *result[2];
    for (uint32_t i = 0; i < 3; i++)
        minus[i] = build1(b, SpvOpFNegate, scalar, face->along[i]);
    s[0] = build_choice(b, face->is_negative[0], face->along[2], minus[2]);
    s[1] = face->along[0];
    s[2] = build_choice(b, face->is_negative[2], minus[0], face->along[0]);
    t[0] = t[2] = minus[1];
    t[1] = build_choice(b, face->is_negative[1], minus[2], face->along[2]);

    Inst *major = build_glsl2(b, GLSLstd450FMax, face->size_z, face->larger_of_xy);
    Inst *side = build2(b, SpvOpFAdd, scalar, major, major);
    for (uint32_t i = 0; i < 2; i++) {
        Inst *centred = build2(b, SpvOpFDiv, scalar, choose_by_axis(b, face, i ? t : s), side);
        result[i] = build2(b, SpvOpFAdd, scalar, centred, const_f32(b->module, 0.5F));
    }
    return build_list(b, SpvOpCompositeConstruct, type, result, 2);
}

static Inst *lower_gcn(Builder *b, Inst *inst)
{
    Module *module = b->module;
    uint32_t op = inst_literal(inst, 1);
    if (op == AMD_gcn_shaderTimeAMD) {
        expect(b, inst, is_integers(inst->type, 64, 1));
        module_add_capability(module, SpvCapabilityShaderClockKHR);
        module_add_extension(module, "SPV_KHR_shader_clock");
        return build1(b, SpvOpReadClockKHR, inst->type, const_u32(module, SpvScopeSubgroup));
    }
    bool is_index = op == AMD_gcn_shaderCubeFaceIndexAMD;
    Inst *scalar = type_float(module, 32);
    expect(b, inst,
           (is_index || op == AMD_gcn_shaderCubeFaceCoordAMD) &&
               argument_type(b, inst, 0) == type_vector(module, scalar, 3) &&
               inst->type == type_vector(module, scalar, is_index ? 1 : 2));
    CubeFace face = find_face(b, inst_arg(inst, 2));
    return is_index ? build_face_index(b, &face) : build_face_coordinates(b, &face, inst->type);
}

/* --- SPV_AMD_shader_ballot --- */

static Inst *ballot_type(Module *module)
{
    return type_vector(module, type_u32(module), 4);
}

/* How many bits of `ballot` belong to the invocations below this one. */
static Inst *count_below(Builder *b, Inst *ballot)
{
    Inst *subgroup = const_u32(b->module, SpvScopeSubgroup);
    module_add_capability(b->module, SpvCapabilityGroupNonUniformBallot);
    return build(b, SpvOpGroupNonUniformBallotBitCount, type_u32(b->module),
                 ARGS(ID(subgroup), LIT(SpvGroupOperationExclusiveScan), ID(ballot)));
}

/* The value of SubgroupLocalInvocationId, without that variable and its rules for each stage. */
static Inst *build_own_index(Builder *b)
{
    return count_below(b, const_splat(b->module, ballot_type(b->module), UINT32_MAX));
}

/* The `data` of invocation `source`, or zero if that one is inactive. */
static Inst *read_if_active(Builder *b, Inst *data, Inst *source)
{
    Module *module = b->module;
    Inst *subgroup = const_u32(module, SpvScopeSubgroup);
    module_add_capability(module, SpvCapabilityGroupNonUniformShuffle);
    Inst *yes = const_bool(module, true);
    Inst *active = build2(b, SpvOpGroupNonUniformBallot, ballot_type(module), subgroup, yes);
    Inst *is_active =
        build3(b, SpvOpGroupNonUniformBallotBitExtract, yes->type, subgroup, active, source);
    Inst *read = build3(b, SpvOpGroupNonUniformShuffle, data->type, subgroup, data, source);
    return build_choice(b, is_active, read, const_zero(module, data->type));
}

/* (own & ~3) + offsets[own & 3] */
static Inst *source_in_quad(Builder *b, Inst *offsets)
{
    Inst *own = build_own_index(b), *type = own->type;
    Inst *place = build2(b, SpvOpBitwiseAnd, type, own, const_u32(b->module, 3));
    Inst *first = build2(b, SpvOpBitwiseXor, type, own, place);
    Inst *offset = build2(b, SpvOpVectorExtractDynamic, type_scalar(offsets->type), offsets, place);
    return build2(b, SpvOpIAdd, type, first, offset);
}

/* ((own & masks.x) | masks.y) ^ masks.z, in the low five bits. */
static Inst *source_by_masks(Builder *b, Inst *masks)
{
    Inst *source = build_own_index(b), *type = source->type;
    Inst *high_bits = const_u32(b->module, ~UINT32_C(31));
    Inst *kept = build2(b, SpvOpBitwiseOr, type, build_extract(b, masks, 0), high_bits);
    source = build2(b, SpvOpBitwiseAnd, type, source, kept);
    source = build2(b, SpvOpBitwiseOr, type, source, build_extract(b, masks, 1));
    return build2(b, SpvOpBitwiseXor, type, source, build_extract(b, masks, 2));
}

/* Front ends differ on whether the mask and the result have 32 or 64 bits. */
static Inst *lower_mbcnt(Builder *b, Inst *inst)
{
    Module *module = b->module;
    Inst *u32 = type_u32(module), *mask_type = argument_type(b, inst, 0);
    bool is_wide = is_integers(mask_type, 64, 1);
    expect(b, inst,
           (is_wide || mask_type == u32) &&
               (inst->type == u32 || inst->type == type_int(module, 64, false)));
    Inst *zero = const_u32(module, 0), *words[] = {inst_arg(inst, 2), zero, zero, zero};
    if (is_wide)
        words[0] = build1(b, SpvOpBitcast, type_vector(module, u32, 2), words[0]);
    Inst *count = count_below(
        b, build_list(b, SpvOpCompositeConstruct, ballot_type(module), words, is_wide ? 3 : 4));
    return inst->type == u32 ? count : build1(b, SpvOpUConvert, inst->type, count);
}

static Inst *lower_ballot(Builder *b, Inst *inst)
{
    uint32_t op = inst_literal(inst, 1);
    if (op == AMD_shader_ballotMbcntAMD)
        return lower_mbcnt(b, inst);
    expect(b, inst,
           type_is_scalar(type_scalar(inst->type)) && argument_type(b, inst, 0) == inst->type);
    Inst *data = inst_arg(inst, 2), *second_type = argument_type(b, inst, 1);
    if (op == AMD_shader_ballotSwizzleInvocationsAMD) {
        expect(b, inst, is_integers(second_type, 32, 4));
        return read_if_active(b, data, source_in_quad(b, inst_arg(inst, 3)));
    }
    if (op == AMD_shader_ballotSwizzleInvocationsMaskedAMD) {
        expect(b, inst, is_integers(second_type, 32, 3));
        return read_if_active(b, data, source_by_masks(b, inst_arg(inst, 3)));
    }
    expect(b, inst,
           op == AMD_shader_ballotWriteInvocationAMD && second_type == inst->type &&
               is_integers(argument_type(b, inst, 2), 32, 1));
    Inst *own = build_own_index(b);
    Inst *is_written = build2(b, SpvOpIEqual, type_bool(b->module), own, inst_arg(inst, 4));
    return build_choice(b, is_written, inst_arg(inst, 3), data);
}

/* The extension is also what lets a Vulkan shader have the Groups capability, so that
 * capability's instructions must go with it. Each has a twin with the same operands. */
typedef struct GroupTwin {
    SpvOp uniform, amd, core;
    SpvCapability capability;
} GroupTwin;

#define ARITHMETIC(name) \
    { \
        SpvOpGroup##name, SpvOpGroup##name##NonUniformAMD, SpvOpGroupNonUniform##name, \
            SpvCapabilityGroupNonUniformArithmetic \
    }

static const GroupTwin group_twins[] = {
    ARITHMETIC(IAdd),
    ARITHMETIC(FAdd),
    ARITHMETIC(FMin),
    ARITHMETIC(UMin),
    ARITHMETIC(SMin),
    ARITHMETIC(FMax),
    ARITHMETIC(UMax),
    ARITHMETIC(SMax),
    {SpvOpGroupAll, SpvOpMax, SpvOpGroupNonUniformAll, SpvCapabilityGroupNonUniformVote},
    {SpvOpGroupAny, SpvOpMax, SpvOpGroupNonUniformAny, SpvCapabilityGroupNonUniformVote},
    {SpvOpGroupBroadcast, SpvOpMax, SpvOpGroupNonUniformShuffle,
     SpvCapabilityGroupNonUniformShuffle},
};

static void lower_group_operation(Module *module, Inst *inst)
{
    for (const GroupTwin *twin = group_twins; twin < group_twins + COUNT_OF(group_twins); twin++) {
        if (inst->opcode != twin->uniform && inst->opcode != twin->amd)
            continue;
        uint32_t scope = 0;
        if (!const_as_index(inst_arg(inst, 0), &scope) || scope != SpvScopeSubgroup)
            inst_fail(module, FAILURE_REFUSED, inst,
                      "only at Subgroup scope does it have a core equivalent");
        inst->opcode = (uint16_t)twin->core;
        module_add_capability(module, twin->capability);
    }
}

static void lower_groups_capability(Module *module)
{
    EACH_FUNCTION(function, module) {
        EACH_BLOCK(block, function) {
            EACH_INST(inst, block)
                lower_group_operation(module, inst);
        }
    }
    module_remove_capability(module, SpvCapabilityGroups);
}

/* --- The module --- */

static void lower_set(Module *module, const char *name, Inst *(*lower)(Builder *b, Inst *inst))
{
    /* Lowering may import GLSL.std.450, which grows the list. */
    for (uint32_t i = 0; i < module->imports.count; i++) {
        Inst *import = module->imports.items[i];
        if (inst_is_dead(import) || strcmp(import->text, name) != 0)
            continue;
        while (import->uses) {
            Inst *inst = import->uses->user;
            if (inst->opcode != SpvOpExtInst || inst_arg(inst, 0) != import || !inst->block ||
                !edit_is_allowed(inst, EDIT_REPLACE))
                inst_fail(module, FAILURE_REFUSED, inst, "this use of %s cannot be replaced", name);
            Builder b = builder_before(inst);
            replace_value(module, inst, inherit_decorations(module, lower(&b, inst), inst));
        }
        inst_delete(module, import);
    }
    remove_extension(module, name);
}

void amd_ext_to_khr(const PassRun *run)
{
    Module *module = run->module;
    bool had_subgroups = module_has_capability(module, SpvCapabilityGroupNonUniform);
    if (module_has_extension(module, BALLOT) && module_is_shader(module))
        lower_groups_capability(module);
    lower_set(module, BALLOT, lower_ballot);
    lower_set(module, "SPV_AMD_gcn_shader", lower_gcn);
    lower_set(module, "SPV_AMD_shader_trinary_minmax", lower_trinary);
    if (!had_subgroups && module_has_capability(module, SpvCapabilityGroupNonUniform))
        module_require_version(module, SPIRV_VERSION(1, 3));
}
