#include "ir/decorations.h"

#include "ir/image.h"
#include "ir/type.h"

/* --- The table: each decoration and operand has a role, and each role a row of fates --- */

typedef enum Role {
    UNLISTED,
    DESCRIBES,   /* a declaration, or allows something that nobody has to make use of */
    ACTS_UNUSED, /* a declaration that matters even if the code never names it */
    EXACTNESS,   /* how exactly a value is held, also by an instruction that only carries it */
    ARITHMETIC,  /* how one operation is done */
    ROUNDING,    /* the same, but only 16-bit stores may use the result (SPIR-V 2.16.2) */
    PROMISE,     /* something that is true of a result, where the instruction stands */
    DIVERGES,    /* a warning that must reach the very pointer or handle that is accessed */
    QUALIFIES,   /* how all accesses through a pointer are done */
    OVERLAPS,    /* other declarations may name the same memory */
    ACCESS_SIZE, /* true of one whole access, but not of its parts */
    ORDERED,     /* an access that other invocations' accesses are ordered against */
    ACTS,        /* an access that does something even if its result is unused */
    ROLE_COUNT
} Role;

#define NO FATE_FORBIDS
#define GOES FATE_GOES
#define STAYS FATE_STAYS
#define ON FATE_PASSES_ON
#define MATCH FATE_MUST_MATCH

/* clang-format off */
static const uint8_t fates[ROLE_COUNT][EDIT_COUNT] = {
    /*               move   merge  replace remake forward inline delete */
    [UNLISTED]    = {NO,    NO,    NO,     NO,    STAYS,  NO,    NO},
    [DESCRIBES]   = {STAYS, MATCH, GOES,   GOES,  STAYS,  GOES,  GOES},
    [ACTS_UNUSED] = {STAYS, NO,    NO,     GOES,  STAYS,  GOES,  NO},
    [EXACTNESS]   = {STAYS, MATCH, GOES,   ON,    STAYS,  GOES,  GOES},
    [ARITHMETIC]  = {STAYS, MATCH, GOES,   GOES,  STAYS,  GOES,  GOES},
    [ROUNDING]    = {STAYS, MATCH, GOES,   GOES,  NO,     GOES,  GOES},
    [PROMISE]     = {GOES,  GOES,  GOES,   GOES,  STAYS,  GOES,  GOES},
    [DIVERGES]    = {STAYS, ON,    ON,     ON,    STAYS,  ON,    GOES},
    [QUALIFIES]   = {STAYS, MATCH, NO,     GOES,  NO,     ON,    GOES},
    [OVERLAPS]    = {STAYS, MATCH, GOES,   GOES,  STAYS,  ON,    GOES},
    [ACCESS_SIZE] = {STAYS, STAYS, GOES,   NO,    STAYS,  STAYS, GOES},
    [ORDERED]     = {NO,    NO,    NO,     NO,    STAYS,  STAYS, GOES},
    [ACTS]        = {NO,    NO,    NO,     NO,    STAYS,  STAYS, NO},
};

static Role decoration_role(uint32_t decoration)
{
    switch (decoration) {
    case SpvDecorationRelaxedPrecision: case SpvDecorationFPFastMathMode:
        return EXACTNESS;
    case SpvDecorationNoContraction: case SpvDecorationSaturatedConversion:
    case SpvDecorationSaturatedToLargestFloat8NormalConversionEXT:
        return ARITHMETIC;
    case SpvDecorationFPRoundingMode:
        return ROUNDING;
    case SpvDecorationNoSignedWrap: case SpvDecorationNoUnsignedWrap:
    case SpvDecorationUniform: case SpvDecorationUniformId:
    case SpvDecorationAlignment: case SpvDecorationAlignmentId:
    case SpvDecorationMaxByteOffset: case SpvDecorationMaxByteOffsetId:
        return PROMISE;
    case SpvDecorationNonUniform:
        return DIVERGES;
    case SpvDecorationVolatile: case SpvDecorationCoherent:
        return QUALIFIES;
    case SpvDecorationAliased:
        return OVERLAPS;
    case SpvDecorationLinkageAttributes: /* another module may name it */
    case SpvDecorationSample:            /* it turns on sample shading */
    case SpvDecorationPassthroughNV:     /* it reaches the next stage unread */
        return ACTS_UNUSED;

    /* Layout. */
    case SpvDecorationBlock: case SpvDecorationBufferBlock: case SpvDecorationOffset:
    case SpvDecorationRowMajor: case SpvDecorationColMajor: case SpvDecorationMatrixStride:
    case SpvDecorationArrayStride: case SpvDecorationGLSLShared: case SpvDecorationGLSLPacked:
    case SpvDecorationCPacked: case SpvDecorationArrayStrideIdEXT: case SpvDecorationOffsetIdEXT:
    case SpvDecorationMemberOffsetNV: case SpvDecorationUTFEncodedKHR:
    /* Inputs and outputs. */
    case SpvDecorationBuiltIn: case SpvDecorationLocation: case SpvDecorationComponent:
    case SpvDecorationIndex: case SpvDecorationNoPerspective: case SpvDecorationFlat:
    case SpvDecorationPatch: case SpvDecorationCentroid: case SpvDecorationInvariant:
    case SpvDecorationStream: case SpvDecorationXfbBuffer: case SpvDecorationXfbStride:
    case SpvDecorationExplicitInterpAMD: case SpvDecorationOverrideCoverageNV:
    case SpvDecorationViewportRelativeNV: case SpvDecorationSecondaryViewportRelativeNV:
    case SpvDecorationPerPrimitiveEXT: case SpvDecorationPerViewNV: case SpvDecorationPerTaskNV:
    case SpvDecorationPerVertexKHR:
    /* Resources and specialization. */
    case SpvDecorationDescriptorSet: case SpvDecorationBinding: case SpvDecorationSpecId:
    case SpvDecorationInputAttachmentIndex: case SpvDecorationBankNV:
    case SpvDecorationBindlessSamplerNV: case SpvDecorationBindlessImageNV:
    case SpvDecorationBoundSamplerNV: case SpvDecorationBoundImageNV:
    case SpvDecorationWeightTextureQCOM: case SpvDecorationBlockMatchTextureQCOM:
    case SpvDecorationBlockMatchSamplerQCOM:
    /* What a driver may assume about memory. */
    case SpvDecorationRestrict: case SpvDecorationRestrictPointer: case SpvDecorationAliasedPointer:
    case SpvDecorationNonWritable: case SpvDecorationNonReadable: case SpvDecorationConstant:
    /* For reflection. */
    case SpvDecorationCounterBuffer: case SpvDecorationUserSemantic:
    case SpvDecorationUserTypeGOOGLE: case ANNOTATION_NAME:
        return DESCRIBES;
    default:
        return UNLISTED;
    }
}

static Role memory_operand_role(uint32_t bit)
{
    switch (bit) {
    case SpvMemoryAccessAlignedMask: case SpvMemoryAccessNontemporalMask:
        return ACCESS_SIZE;
    case SpvMemoryAccessNonPrivatePointerMask: case SpvMemoryAccessMakePointerAvailableMask:
        return ORDERED;
    /* Making a location visible also serves the invocation's later reads of it. */
    case SpvMemoryAccessVolatileMask: case SpvMemoryAccessMakePointerVisibleMask:
        return ACTS;
    default:
        return UNLISTED;
    }
}

static Role texel_operand_role(uint32_t bit)
{
    switch (bit) {
    case SpvImageOperandsNonPrivateTexelMask: case SpvImageOperandsMakeTexelAvailableMask:
        return ORDERED;
    case SpvImageOperandsVolatileTexelMask: case SpvImageOperandsMakeTexelVisibleMask:
        return ACTS;
    default: /* the bits up to Offsets say which texel is meant, and how it is converted */
        return bit <= SpvImageOperandsOffsetsMask ? DESCRIBES : UNLISTED;
    }
}
/* clang-format on */

Fate decoration_fate(uint32_t decoration, Edit edit)
{
    return (Fate)fates[decoration_role(decoration)][edit];
}

Fate memory_operand_fate(uint32_t bit, Edit edit)
{
    return (Fate)fates[memory_operand_role(bit)][edit];
}

Fate texel_operand_fate(uint32_t bit, Edit edit)
{
    return (Fate)fates[texel_operand_role(bit)][edit];
}

/* --- Questions --- */

/* Those of an instruction's decoration flags that have this fate. */
static uint16_t flags_with_fate(const Inst *inst, Edit edit, Fate fate)
{
    uint16_t chosen = 0;
    for (uint32_t flags = inst->flags & INST_DECORATION_FLAGS; flags; flags &= flags - 1) {
        uint16_t flag = (uint16_t)(flags & -flags);
        if (decoration_fate(flag_decoration(flag), edit) == fate)
            chosen |= flag;
    }
    return chosen;
}

static const Annotation *next_with_fate(const Annotation *list, Edit edit, Fate fate)
{
    while (list &&
           (list->decoration == ANNOTATION_NAME || decoration_fate(list->decoration, edit) != fate))
        list = list->next;
    return list;
}

#define EACH_WITH_FATE(name, list, edit, fate) \
    for (const Annotation *name = next_with_fate(list, edit, fate); name; \
         name = next_with_fate(name->next, edit, fate))

bool annotations_allow(const Annotation *list, Edit edit)
{
    return !next_with_fate(list, edit, FATE_FORBIDS);
}

bool memory_operands_allow(const Inst *access, Edit edit)
{
    bool is_texel = access->opcode != SpvOpLoad && access->opcode != SpvOpStore;
    /* In each of these instructions, the mask is the first literal. */
    for (uint32_t bits = image_operands(access).mask; bits; bits &= bits - 1) {
        if ((is_texel ? texel_operand_fate : memory_operand_fate)(bits & -bits, edit) ==
            FATE_FORBIDS)
            return false;
    }
    return true;
}

bool has_promises(const Inst *inst)
{
    return flags_with_fate(inst, EDIT_MOVE, FATE_GOES) ||
           next_with_fate(inst->annotations, EDIT_MOVE, FATE_GOES);
}

bool decorations_can_merge(const Inst *a, const Inst *b)
{
    if (!edit_is_allowed(a, EDIT_MERGE) || !edit_is_allowed(b, EDIT_MERGE) ||
        flags_with_fate(a, EDIT_MERGE, FATE_MUST_MATCH) !=
            flags_with_fate(b, EDIT_MERGE, FATE_MUST_MATCH))
        return false;
    const Annotation *other = next_with_fate(b->annotations, EDIT_MERGE, FATE_MUST_MATCH);
    EACH_WITH_FATE(own, a->annotations, EDIT_MERGE, FATE_MUST_MATCH) {
        if (!other || !same_annotation(own, other))
            return false;
        other = next_with_fate(other->next, EDIT_MERGE, FATE_MUST_MATCH);
    }
    return !other;
}

/* The default float mode may be looser or stricter than a stated one, so only equal ones do. */
bool is_as_exact(const Inst *earlier, const Inst *later)
{
    const Annotation *a = annotation_find(earlier->annotations, SpvDecorationFPFastMathMode);
    const Annotation *b = annotation_find(later->annotations, SpvDecorationFPFastMathMode);
    return !(earlier->flags & ~later->flags & INST_RELAXED_PRECISION) &&
           (a && b ? same_annotation(a, b) : a == b);
}

/* --- Edits --- */

static void drop_listed(Module *module, Inst *inst, Edit edit)
{
    for (const Annotation *gone; (gone = next_with_fate(inst->annotations, edit, FATE_GOES));)
        undecorate(module, inst, (SpvDecoration)gone->decoration);
}

void drop_promises(Module *module, Inst *inst)
{
    inst->flags &= (uint16_t)~flags_with_fate(inst, EDIT_MOVE, FATE_GOES);
    drop_listed(module, inst, EDIT_MOVE);
}

void merge_decorations(Module *module, Inst *kept, const Inst *gone)
{
    kept->flags &= gone->flags | (uint16_t)~flags_with_fate(kept, EDIT_MERGE, FATE_GOES);
    if (kept->annotations && !same_decorations(kept->annotations, gone->annotations))
        drop_listed(module, kept, EDIT_MERGE);
}

/* A constant or a variable is the same for all invocations, and is shared with other users. */
static bool may_differ_by_invocation(const Inst *value)
{
    return inst_is_local(value) && !inst_is_variable(value);
}

void replace_value(Module *module, Inst *inst, Inst *replacement)
{
    if ((inst->flags & INST_DECORATION_FLAGS) && may_differ_by_invocation(replacement))
        replacement->flags |= flags_with_fate(inst, EDIT_REPLACE, FATE_PASSES_ON);
    inst_replace(module, inst, replacement);
}

Inst *inherit_decorations(Module *module, Inst *made, const Inst *model)
{
    made->flags |= flags_with_fate(model, EDIT_REMAKE, FATE_PASSES_ON);
    EACH_WITH_FATE(passed, model->annotations, EDIT_REMAKE, FATE_PASSES_ON) {
        /* A comparison has a float mode, and a phi of its result cannot. */
        bool fits = passed->decoration != SpvDecorationFPFastMathMode || type_float_of(made->type);
        if (fits && !annotation_find(made->annotations, passed->decoration))
            annotation_add(module, &made->annotations, passed);
    }
    return made;
}

void inherit_part_precision(Module *module, Inst *made, const Inst *type, uint32_t index)
{
    if (type->opcode == SpvOpTypeStruct &&
        annotation_find(type->members[index].annotations, SpvDecorationRelaxedPrecision))
        decorate(module, made, SpvDecorationRelaxedPrecision);
}

/* Qualifiers say nothing about memory that one invocation has to itself, and a physical pointer
 * that no declaration restricts is taken to be aliased anyway. */
static bool binds_memory(const Inst *parameter, uint32_t decoration)
{
    if (!type_is_pointer(parameter->type))
        return parameter->type->contents & CONTAINS_HANDLE;
    SpvStorageClass storage = type_storage(parameter->type);
    return storage != SpvStorageClassFunction && storage != SpvStorageClassPrivate &&
           (storage != SpvStorageClassPhysicalStorageBuffer || decoration != SpvDecorationAliased);
}

/* The variable or parameter that a pointer or a loaded handle comes from, or NULL. */
static Inst *declaration_behind(Inst *argument)
{
    Inst *origin = pointer_root(argument);
    if (origin->opcode == SpvOpLoad && (origin->type->contents & CONTAINS_HANDLE))
        origin = pointer_root(inst_arg(origin, 0));
    bool is_global_variable = inst_is_variable(origin) && !origin->block;
    return is_global_variable || origin->opcode == SpvOpFunctionParameter ? origin : NULL;
}

bool can_bind_parameter(const Inst *parameter, Inst *argument)
{
    EACH_WITH_FATE(qualifier, parameter->annotations, EDIT_INLINE, FATE_PASSES_ON) {
        if (binds_memory(parameter, qualifier->decoration) && !declaration_behind(argument))
            return false;
    }
    return edit_is_allowed(parameter, EDIT_INLINE);
}

void bind_parameter(Module *module, const Inst *parameter, Inst *argument)
{
    if (may_differ_by_invocation(argument))
        argument->flags |= flags_with_fate(parameter, EDIT_INLINE, FATE_PASSES_ON);
    EACH_WITH_FATE(qualifier, parameter->annotations, EDIT_INLINE, FATE_PASSES_ON) {
        if (!binds_memory(parameter, qualifier->decoration))
            continue;
        Inst *declaration = declaration_behind(argument);
        if (qualifier->decoration != SpvDecorationAliased ||
            !has_decoration(declaration, SpvDecorationRestrict))
            decorate(module, declaration, (SpvDecoration)qualifier->decoration);
    }
}
