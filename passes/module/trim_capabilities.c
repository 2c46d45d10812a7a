/* --trim-capabilities. The grammar says which capabilities enable an opcode or an enumerant, but
 * not which ones a type or a combination of operands needs. So only the capabilities listed here
 * are ever dropped: for each, the grammar and the rules below cover every need.
 *
 * One walk collects the grammar entries that the written module will use. A capability stays if
 * one of them names it; an extension goes with the last thing that names it. */
#include "ir/annotation.h"
#include "ir/builtin.h"
#include "ir/capability.h"
#include "ir/constant.h"
#include "ir/image.h"
#include "ir/traits.h"
#include "ir/type.h"
#include "ir/visit.h"
#include "ir/walk.h"
#include "passes/module/module_passes.h"

static const uint16_t trimmable[] = {
    SpvCapabilityGeometry,
    SpvCapabilityTessellation,
    SpvCapabilityFloat16,
    SpvCapabilityFloat64,
    SpvCapabilityInt64,
    SpvCapabilityInt64Atomics,
    SpvCapabilityGroups,
    SpvCapabilityInt16,
    SpvCapabilityStorageImageMultisample,
    SpvCapabilityClipDistance,
    SpvCapabilityCullDistance,
    SpvCapabilitySampleRateShading,
    SpvCapabilityInt8,
    SpvCapabilityInputAttachment,
    SpvCapabilitySparseResidency,
    SpvCapabilityMinLod,
    SpvCapabilitySampled1D,
    SpvCapabilitySampledBuffer,
    SpvCapabilityImageMSArray,
    SpvCapabilityStorageImageExtendedFormats,
    SpvCapabilityImageQuery,
    SpvCapabilityDerivativeControl,
    SpvCapabilityInterpolationFunction,
    SpvCapabilityStorageImageReadWithoutFormat,
    SpvCapabilityStorageImageWriteWithoutFormat,
    SpvCapabilityGroupNonUniform,
    SpvCapabilityGroupNonUniformVote,
    SpvCapabilityGroupNonUniformArithmetic,
    SpvCapabilityGroupNonUniformBallot,
    SpvCapabilityGroupNonUniformShuffle,
    SpvCapabilityGroupNonUniformShuffleRelative,
    SpvCapabilityGroupNonUniformClustered,
    SpvCapabilityGroupNonUniformQuad,
    SpvCapabilityDrawParameters,
    SpvCapabilityStorageBuffer16BitAccess,
    SpvCapabilityUniformAndStorageBuffer16BitAccess,
    SpvCapabilityStoragePushConstant16,
    SpvCapabilityStorageInputOutput16,
    SpvCapabilityMultiView,
    SpvCapabilityStorageBuffer8BitAccess,
    SpvCapabilityUniformAndStorageBuffer8BitAccess,
    SpvCapabilityStoragePushConstant8,
    SpvCapabilityRayQueryKHR,
    SpvCapabilityShaderClockKHR,
    SpvCapabilityGroupNonUniformPartitionedNV,
    SpvCapabilityShaderNonUniform,
    SpvCapabilityFragmentShaderSampleInterlockEXT,
    SpvCapabilityFragmentShaderShadingRateInterlockEXT,
    SpvCapabilityFragmentShaderPixelInterlockEXT,
    SpvCapabilityDemoteToHelperInvocation,
    SpvCapabilityGeometryPointSize,
    SpvCapabilityTessellationPointSize,
    SpvCapabilityGeometryStreams,
    SpvCapabilityMeshShadingEXT,
    SpvCapabilityRayTracingKHR,
    SpvCapabilityStencilExportEXT,
    SpvCapabilityFragmentBarycentricKHR,
};

/* The storage capabilities of one width of scalar. */
typedef struct NarrowStorage {
    uint16_t contents;
    uint16_t buffer, uniform, push_constant, input_output;
} NarrowStorage;

static const NarrowStorage narrow_storage[] = {
    {CONTAINS_INT16 | CONTAINS_FLOAT16, SpvCapabilityStorageBuffer16BitAccess,
     SpvCapabilityUniformAndStorageBuffer16BitAccess, SpvCapabilityStoragePushConstant16,
     SpvCapabilityStorageInputOutput16},
    {CONTAINS_INT8, SpvCapabilityStorageBuffer8BitAccess,
     SpvCapabilityUniformAndStorageBuffer8BitAccess, SpvCapabilityStoragePushConstant8,
     SpvCapabilityStorageBuffer8BitAccess},
};

enum {
    TRIMMABLE_COUNT = COUNT_OF(trimmable)
};
_Static_assert(TRIMMABLE_COUNT <= 64, "a set of them is one word");

typedef struct Needs {
    Module *module;
    uint64_t capabilities; /* bits follow `trimmable` */
    VEC(const GrammarEntry *) entries;
    uint64_t seen_entries[(UINT16_MAX + 1) / 64];
    Walk live;
    InstList unvisited; /* live globals */
    uint8_t glsl_kind, decoration_kind, scope_kind;
} Needs;

static uint64_t bit_of(uint32_t capability)
{
    for (uint32_t i = 0; i < TRIMMABLE_COUNT; i++) {
        if (trimmable[i] == capability)
            return (uint64_t)1 << i;
    }
    return 0;
}

static void need(Needs *n, uint32_t capability)
{
    n->capabilities |= bit_of(capability);
}

/* Any one of an entry's capabilities enables it. For an opcode the first that the module has will
 * do; for a builtin the stage decides, so all stay. */
static void use_entry(Needs *n, const GrammarEntry *entry, bool first_will_do)
{
    size_t at = entry ? (size_t)(entry - grammar_entries) : 0;
    if (!entry || n->seen_entries[at / 64] >> (at % 64) & 1)
        return;
    n->seen_entries[at / 64] |= (uint64_t)1 << (at % 64);
    VEC_PUSH(n->module->scratch, n->entries, entry);
    uint32_t count = 0;
    const uint32_t *enabling = grammar_capabilities(entry, &count);
    for (uint32_t i = 0; i < count; i++) {
        need(n, enabling[i]);
        if (first_will_do && module_has_capability(n->module, enabling[i]))
            return;
    }
}

static void use_enumerant(Needs *n, uint8_t kind, uint32_t value)
{
    use_entry(n, grammar_find(kind, value), false);
}

/* Enumerants stand before any operand of varying length, and a mask is the last of them. */
static void use_literals(Needs *n, const Inst *inst, const OperandSpec *specs)
{
    for (uint32_t i = 0; i < inst->operand_count && specs[i].operand_class != OPERAND_END; i++) {
        if (inst_arg(inst, i))
            continue;
        uint32_t word = inst_literal(inst, i);
        if (specs[i].operand_class == OPERAND_ENUM)
            use_enumerant(n, specs[i].kind, word);
        for (; specs[i].operand_class == OPERAND_MASK && word; word &= word - 1)
            use_enumerant(n, specs[i].kind, word & (0 - word));
    }
}

/* The grammar lets any module name the scope Subgroup, but Vulkan wants a subgroup capability for
 * it (VUID 07951). A scope is an id, so the enumerants do not show it. After a mask, as in a store
 * with MakePointerAvailable, any id is taken for one. */
static void use_scopes(Needs *n, const Inst *inst, const OperandSpec *spec)
{
    EACH_OPERAND(operand, inst) {
        if (spec->operand_class == OPERAND_END)
            return;
        bool follows_mask = spec->operand_class == OPERAND_MASK;
        const Inst *scope = follows_mask || spec->kind == n->scope_kind ? operand->def : NULL;
        uint32_t value = 0;
        if (scope &&
            (const_as_index(scope, &value) ? value == SpvScopeSubgroup
                                           : !follows_mask || inst_is_spec_constant(scope)))
            need(n, SpvCapabilityGroupNonUniform);
        spec += !follows_mask;
    }
}

static void keep_alive(Needs *n, Inst *def)
{
    def = inst_resolve(def);
    if (def && !inst_is_local(def) && def->opcode != SpvOpFunction && walk_visit(n->live, def))
        VEC_PUSH(n->module->scratch, n->unvisited, def);
}

static void need_all_storage(Needs *n, uint32_t contents)
{
    for (size_t i = 0; i < COUNT_OF(narrow_storage); i++) {
        const NarrowStorage *s = &narrow_storage[i];
        if (contents & s->contents)
            n->capabilities |= bit_of(s->buffer) | bit_of(s->uniform) | bit_of(s->push_constant) |
                               bit_of(s->input_output);
    }
}

static void use_annotations(Needs *n, const Annotation *list)
{
    for (; list; list = list->next) {
        if (list->decoration == ANNOTATION_NAME)
            continue;
        const GrammarEntry *entry = grammar_find(n->decoration_kind, list->decoration);
        use_entry(n, entry, false);
        if (list->opcode == SpvOpDecorateId) {
            EACH_OPERAND(operand, list->ids)
                keep_alive(n, operand->def);
        } else if (list->decoration == SpvDecorationBuiltIn) {
            use_enumerant(n, grammar_operands(entry)->kind, list->words[0]);
        } else if (list->decoration == SpvDecorationFPRoundingMode) {
            need_all_storage(n, CONTAINS_FLOAT16);
        }
    }
}

static void use_number_type(Needs *n, const Inst *type)
{
    bool is_int = type->opcode == SpvOpTypeInt;
    if (type_width(type) == 8)
        need(n, SpvCapabilityInt8);
    else if (type_width(type) == 16)
        need(n, is_int ? SpvCapabilityInt16 : SpvCapabilityFloat16);
    else if (type_width(type) == 64)
        need(n, is_int ? SpvCapabilityInt64 : SpvCapabilityFloat64);
    if (type_width(type) == 64 && is_int)
        need(n, SpvCapabilityInt64Atomics);
    /* Without its arithmetic capability, only a storage one lets the type be declared. */
    if (type_is_storage_only(n->module, type))
        need_all_storage(n, type->contents);
    if (type->contents & CONTAINS_ENCODED_FLOAT)
        need_all_storage(n, CONTAINS_INT8 | CONTAINS_INT16);
}

static void use_pointer_type(Needs *n, const Inst *type)
{
    const Inst *pointee = type_pointee(type);
    SpvStorageClass storage = type_storage(type);
    for (size_t i = 0; i < COUNT_OF(narrow_storage); i++) {
        const NarrowStorage *s = &narrow_storage[i];
        if (pointee && !(pointee->contents & (s->contents | CONTAINS_OTHER)))
            continue;
        if (storage == SpvStorageClassPushConstant)
            need(n, s->push_constant);
        else if (storage == SpvStorageClassInput || storage == SpvStorageClassOutput)
            need(n, s->input_output);
        else if (storage != SpvStorageClassFunction && storage != SpvStorageClassPrivate)
            need(n, s->buffer);
        if (storage == SpvStorageClassUniform)
            need(n, s->uniform);
    }
}

static void use_image_type(Needs *n, const Inst *image)
{
    if (!inst_literal(image, IMAGE_MULTISAMPLED) || inst_literal(image, IMAGE_SAMPLED) == 1)
        return;
    need(n, SpvCapabilityStorageImageMultisample);
    if (inst_literal(image, IMAGE_ARRAYED))
        need(n, SpvCapabilityImageMSArray);
}

static void use_storage_image(Needs *n, const Inst *access)
{
    const Inst *image = inst_arg(access, 0)->type;
    if (image->opcode == SpvOpTypeImage &&
        (inst_literal(image, IMAGE_FORMAT) != SpvImageFormatUnknown ||
         inst_literal(image, IMAGE_DIM) == SpvDimSubpassData))
        return;
    need(n, access->opcode == SpvOpImageWrite ? SpvCapabilityStorageImageWriteWithoutFormat
                                              : SpvCapabilityStorageImageReadWithoutFormat);
}

static void use_beyond_grammar(Needs *n, const Inst *inst)
{
    switch (inst->opcode) {
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        use_number_type(n, inst);
        break;
    case SpvOpTypePointer:
    case SpvOpTypeUntypedPointerKHR:
        use_pointer_type(n, inst);
        break;
    case SpvOpTypeImage:
        use_image_type(n, inst);
        break;
    case SpvOpTypeStruct:
        for (uint32_t i = 0; i < inst->operand_count; i++)
            use_annotations(n, inst->members[i].annotations);
        break;
    case SpvOpImageRead:
    case SpvOpImageSparseRead:
    case SpvOpImageWrite:
        use_storage_image(n, inst);
        break;
    case SpvOpExtInst:
        if (inst_ext_set(inst) == EXT_GLSL)
            use_enumerant(n, n->glsl_kind, inst_literal(inst, 1));
        else if (inst_ext_set(inst) == EXT_OTHER)
            n->capabilities |=
                bit_of(SpvCapabilityGroups) | bit_of(SpvCapabilityInterpolationFunction);
        break;
    default:
        break;
    }
}

static void use_inst(Needs *n, const Inst *inst)
{
    const GrammarEntry *entry = grammar_opcode(inst->opcode);
    use_entry(n, entry, true);
    bool is_mode = inst->opcode == SpvOpExecutionMode || inst->opcode == SpvOpExecutionModeId;
    if (!(entry->flags & OPCODE_ONLY_IDS))
        use_literals(n, inst, grammar_operands(entry) + is_mode);
    /* The scope of a group operation is not one for memory. */
    uint32_t on_group = TRAIT_LISTED | TRAIT_CONVERGENT;
    if (!is_mode && (opcode_traits(inst->opcode) & on_group) != on_group)
        use_scopes(n, inst, grammar_operands(entry));
    use_beyond_grammar(n, inst);
    use_annotations(n, inst->annotations);
    if (inst->flags & INST_NON_UNIFORM)
        need(n, SpvCapabilityShaderNonUniform);
    keep_alive(n, inst->type);
    EACH_OPERAND(operand, inst)
        keep_alive(n, operand->def);
}

/* All code counts, but of the globals only those that will be written: the pinned ones and what
 * the code needs. Debug records may bring back any global, so then all count. */
static void use_if_root(Inst *inst, void *data)
{
    Needs *n = data;
    bool is_global = !inst->block && (inst->prev || inst == n->module->first_global);
    if (!is_global)
        use_inst(n, inst);
    else if ((inst->flags & INST_PINNED) || n->module->has_debug_records)
        keep_alive(n, inst);
}

static void find_needs(Needs *n)
{
    Module *module = n->module;
    n->live = walk_begin(module);
    n->glsl_kind = grammar_kind("GLSL.std.450");
    n->scope_kind = grammar_kind("Scope");
    n->decoration_kind = grammar_operands(grammar_opcode(SpvOpDecorate))[1].kind;
    EACH(EntryPoint, entry, module->entry_points) {
        use_enumerant(n, grammar_operands(grammar_opcode(SpvOpEntryPoint))->kind, entry->model);
        need(n, point_size_capability(entry->model));
        EACH(Inst, variable, entry->interface)
            keep_alive(n, variable);
    }
    visit_insts(module, use_if_root, n);
    while (n->unvisited.count)
        use_inst(n, VEC_POP(n->unvisited));
}

static bool extension_is_named(const Needs *n, const char *name)
{
    EACH(const GrammarEntry, entry, n->entries) {
        for (uint32_t i = 0; grammar_extension(entry, i); i++) {
            if (strcmp(grammar_extension(entry, i), name) == 0)
                return true;
        }
    }
    return false;
}

/* What a dropped capability implied takes its place, and is judged in its turn. */
static WordList drop_capabilities(Needs *n)
{
    Module *module = n->module;
    WordList dropped = {0};
    WordList kept = {0};
    for (uint32_t i = 0; i < module->capabilities.count; i++) {
        uint32_t capability = module->capabilities.items[i];
        const GrammarEntry *entry = capability_entry(capability);
        if (!(bit_of(capability) & ~n->capabilities)) {
            VEC_PUSH(module->scratch, kept, capability);
            VEC_PUSH(module->scratch, n->entries, entry);
            continue;
        }
        VEC_PUSH(module->scratch, dropped, capability);
        uint32_t count = 0;
        const uint32_t *implied = grammar_capabilities(entry, &count);
        for (uint32_t j = 0; j < count; j++)
            module_add_capability(module, implied[j]);
    }
    module_set_capabilities(module, kept);
    return dropped;
}

/* A library's capabilities may be meant for what it is linked with, and we cannot tell what a
 * capability outside the grammar builds on. */
static bool worth_trimming(const Module *module)
{
    bool any = false;
    for (uint32_t i = 0; i < module->capabilities.count; i++) {
        uint32_t capability = module->capabilities.items[i];
        if (capability == SpvCapabilityLinkage || capability == SpvCapabilityKernel ||
            !capability_entry(capability))
            return false;
        any |= bit_of(capability) != 0;
    }
    return any;
}

void trim_capabilities(const PassRun *run)
{
    Module *module = run->module;
    if (!worth_trimming(module))
        return;
    Needs *n = NEW(module->scratch, Needs);
    n->module = module;
    find_needs(n);
    WordList dropped = drop_capabilities(n);
    for (uint32_t i = 0; i < dropped.count; i++) {
        const GrammarEntry *entry = capability_entry(dropped.items[i]);
        for (uint32_t j = 0; grammar_extension(entry, j); j++) {
            if (!extension_is_named(n, grammar_extension(entry, j)))
                remove_extension(module, grammar_extension(entry, j));
        }
    }
}
