/* --upgrade-memory-model: from Logical GLSL450 to Logical Vulkan (SPV_KHR_vulkan_memory_model).
 *
 * The Vulkan model forbids the decorations Coherent and Volatile, and orders only the accesses that
 * ask for it. So what a declaration said, each access to it must say:
 *
 *     Coherent            a read is made visible and a write available, to the queue family
 *     Workgroup storage   the same, to the workgroup; GLSL450 makes it coherent unasked
 *     Volatile            the Volatile operand, or for an atomic the Volatile semantics
 *
 * Device scope becomes QueueFamily, which is what it meant, and needs no further feature. */
#include "analysis/call_graph.h"
#include "base/map.h"
#include "ir/builder.h"
#include "ir/capability.h"
#include "ir/constant.h"
#include "ir/image.h"
#include "ir/memory_access.h"
#include "ir/traits.h"
#include "ir/type.h"
#include "ir/visit.h"
#include "passes/convert/convert_passes.h"
#include "passes/convert/qualifiers.h"

typedef struct Upgrader {
    Module *module;
    Walk qualifiers;
    Map tessellation_control; /* the functions that such an entry point reaches */
    Map pair_types;           /* the result types of ModfStruct and FrexpStruct */
} Upgrader;

/* What an access must ask for. */
typedef struct Needs {
    bool is_coherent, is_volatile;
    SpvScope scope;
} Needs;

/* The operand bits by which one kind of access asks. The scope follows `synchronize`. */
typedef struct AccessBits {
    uint32_t synchronize, non_private, is_volatile;
} AccessBits;

static const AccessBits pointer_read = {SpvMemoryAccessMakePointerVisibleMask,
                                        SpvMemoryAccessNonPrivatePointerMask,
                                        SpvMemoryAccessVolatileMask};
static const AccessBits pointer_write = {SpvMemoryAccessMakePointerAvailableMask,
                                         SpvMemoryAccessNonPrivatePointerMask,
                                         SpvMemoryAccessVolatileMask};
static const AccessBits texel_read = {SpvImageOperandsMakeTexelVisibleMask,
                                      SpvImageOperandsNonPrivateTexelMask,
                                      SpvImageOperandsVolatileTexelMask};
static const AccessBits texel_write = {SpvImageOperandsMakeTexelAvailableMask,
                                       SpvImageOperandsNonPrivateTexelMask,
                                       SpvImageOperandsVolatileTexelMask};

/* --- Loads, stores and texels --- */

static Needs needs_of(const Upgrader *u, const Inst *pointer_or_image)
{
    uint32_t qualifiers = walk_number(u->qualifiers, pointer_or_image);
    const Inst *type = pointer_or_image->type;
    if (!type_is_pointer(type))
        return (Needs){qualifiers & CONTAINS_COHERENT, qualifiers & CONTAINS_VOLATILE,
                       SpvScopeQueueFamily};
    qualifiers |= type_pointee(type) ? type_pointee(type)->contents : 0;
    bool is_volatile = qualifiers & CONTAINS_VOLATILE;
    switch (type_storage(type)) {
    case SpvStorageClassWorkgroup:
        return (Needs){true, is_volatile, SpvScopeWorkgroup};
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassImage:
        return (Needs){qualifiers & CONTAINS_COHERENT, is_volatile, SpvScopeQueueFamily};
    case SpvStorageClassUniformConstant: /* the qualifiers are the texels', not the handle's */
        return (Needs){0};
    default: /* NonPrivatePointer is not allowed here */
        return (Needs){.is_volatile = is_volatile};
    }
}

static bool needs_anything(const Upgrader *u, const Inst *pointer)
{
    Needs needs = needs_of(u, pointer);
    return needs.is_coherent || needs.is_volatile;
}

/* In each of these instructions, the pointer or image is the first operand and the mask the first
 * literal. Parameters follow in the order of their bits. */
static void upgrade_access(Upgrader *u, Inst *access, const AccessBits *bits)
{
    Needs needs = needs_of(u, inst_arg(access, 0));
    if (!needs.is_coherent && !needs.is_volatile)
        return;
    ImageOperands present = image_operands(access);
    if (present.mask_position == access->operand_count)
        inst_add_operand(u->module, access, LIT(0));
    uint32_t mask = present.mask | (needs.is_volatile ? bits->is_volatile : 0);
    if (needs.is_coherent) {
        /* Bits 16 and up are the only later ones with parameters, in both kinds of mask. */
        if (present.mask >> 16 || (present.mask & bits->synchronize))
            inst_fail(u->module, FAILURE_REFUSED, access,
                      "it has operands that cannot be carried into the Vulkan memory model");
        mask |= bits->synchronize | bits->non_private;
        inst_add_operand(u->module, access, ID(const_u32(u->module, needs.scope)));
    }
    operand_set(&access->operands[present.mask_position], LIT(mask));
}

static void upgrade_copy(Upgrader *u, Inst *copy)
{
    if (!needs_anything(u, inst_arg(copy, 0)) && !needs_anything(u, inst_arg(copy, 1)))
        return;
    upgrade_access(u, split_copy_memory(copy), &pointer_read);
    upgrade_access(u, copy, &pointer_write);
}

/* Modf and Frexp store their second result, but take no memory operands. Their Struct forms, each
 * the next instruction of the set, return it for an OpStore that does. */
static void upgrade_second_result(Upgrader *u, Inst *inst)
{
    Inst *pointer = inst_arg(inst, 3), *argument = inst_arg(inst, 2);
    if (!needs_anything(u, pointer))
        return;
    Inst *members[] = {inst->type, type_pointee(pointer->type)};
    if (!members[1])
        inst_fail(u->module, FAILURE_REFUSED, inst, "it stores through an untyped pointer");
    Inst *type = map_get2(&u->pair_types, members[0], members[1]->index);
    if (!type) {
        type = type_struct(u->module, members, 2);
        map_put2(&u->pair_types, members[0], members[1]->index, type);
    }
    Builder b = builder_before(inst);
    Inst *pair = build_glsl(&b, inst_glsl_op(inst) + 1, type, &argument, 1);
    upgrade_access(u, build_store(&b, pointer, build_extract(&b, pair, 1)), &pointer_write);
    inst_rewrite(u->module, inst, SpvOpCompositeExtract, ARGS(ID(pair), LIT(0)));
}

/* An instruction that we do not know would silently lose the ordering that it had. */
static void refuse_unknown_access(const Upgrader *u, const Inst *inst)
{
    ExtSet set = inst_ext_set(inst);
    if (!(inst_traits(inst) & (TRAIT_READS | TRAIT_WRITES)) || set == EXT_NON_SEMANTIC ||
        set == EXT_SHADER_DEBUG || set == EXT_OPENCL_DEBUG)
        return;
    EACH_OPERAND(operand, inst) {
        if (operand->def && type_is_pointer(operand->def->type) && needs_anything(u, operand->def))
            inst_fail(u->module, FAILURE_REFUSED, inst,
                      "its access to coherent or volatile memory cannot be carried into the "
                      "Vulkan memory model");
    }
}

/* --- Atomics and barriers --- */

static uint32_t constant_operand(const Upgrader *u, const Inst *inst, uint32_t at)
{
    uint32_t value = 0;
    if (!const_as_index(inst_arg(inst, at), &value))
        inst_fail(u->module, FAILURE_REFUSED, inst, "its scope and semantics must be constants");
    return value;
}

static void set_constant_operand(Upgrader *u, Inst *inst, uint32_t at, uint32_t value)
{
    if (constant_operand(u, inst, at) != value)
        inst_set_arg(inst, at, const_u32(u->module, value));
}

static void upgrade_scope(Upgrader *u, Inst *inst, uint32_t at)
{
    if (constant_operand(u, inst, at) == SpvScopeDevice)
        set_constant_operand(u, inst, at, SpvScopeQueueFamily);
}

/* The model has no SequentiallyConsistent, so that becomes the strongest order that it has. */
static void upgrade_semantics(Upgrader *u, Inst *inst, uint32_t at, uint32_t added)
{
    uint32_t semantics = constant_operand(u, inst, at);
    if (semantics & SpvMemorySemanticsSequentiallyConsistentMask)
        semantics = (semantics & ~MEMORY_ORDERS) | strongest_order(inst, at);
    set_constant_operand(u, inst, at, semantics | added);
}

/* An atomic is coherent by itself. Its operands are a pointer, a scope and semantics. */
static void upgrade_atomic(Upgrader *u, Inst *atomic)
{
    uint32_t added =
        needs_of(u, inst_arg(atomic, 0)).is_volatile ? SpvMemorySemanticsVolatileMask : 0;
    upgrade_scope(u, atomic, 1);
    upgrade_semantics(u, atomic, 2, added);
    if (atomic->opcode == SpvOpAtomicCompareExchange)
        upgrade_semantics(u, atomic, 3, added);
}

/* The memory scope is at `at`, and the semantics follow it. */
static void upgrade_barrier(Upgrader *u, Inst *barrier, uint32_t at)
{
    upgrade_scope(u, barrier, at);
    upgrade_semantics(u, barrier, at + 1, 0);
}

/* Under GLSL450, any control barrier orders a patch's outputs. Under the Vulkan model, only one
 * that names them does (the Vulkan specification, "Tessellation Output Ordering"). */
static void order_outputs(Upgrader *u, Inst *barrier)
{
    if (constant_operand(u, barrier, 0) != SpvScopeWorkgroup)
        return;
    if (constant_operand(u, barrier, 1) != SpvScopeQueueFamily)
        set_constant_operand(u, barrier, 1, SpvScopeWorkgroup);
    uint32_t storage = constant_operand(u, barrier, 2) & ~MEMORY_ORDERS;
    set_constant_operand(u, barrier, 2,
                         storage | SpvMemorySemanticsOutputMemoryMask |
                             SpvMemorySemanticsAcquireReleaseMask);
}

/* --- The module --- */

static void upgrade_inst(Upgrader *u, Inst *inst)
{
    switch (inst->opcode) {
    case SpvOpLoad:
    case SpvOpCooperativeMatrixLoadNV:
        upgrade_access(u, inst, &pointer_read);
        break;
    case SpvOpStore:
    case SpvOpCooperativeMatrixStoreNV:
        upgrade_access(u, inst, &pointer_write);
        break;
    case SpvOpImageRead:
    case SpvOpImageSparseRead:
        upgrade_access(u, inst, &texel_read);
        break;
    case SpvOpImageWrite:
        upgrade_access(u, inst, &texel_write);
        break;
    case SpvOpCopyMemory:
        upgrade_copy(u, inst);
        break;
    case SpvOpMemoryBarrier:
        upgrade_barrier(u, inst, 0);
        break;
    case SpvOpControlBarrier:
        upgrade_barrier(u, inst, 1);
        if (map_get(&u->tessellation_control, inst->block->function))
            order_outputs(u, inst);
        break;
    case SpvOpControlBarrierArriveINTEL:
    case SpvOpControlBarrierWaitINTEL:
        upgrade_scope(u, inst, 1);
        break;
    case SpvOpFunctionCall:
        break;
    default:
        if (opcode_is_atomic(inst->opcode))
            upgrade_atomic(u, inst);
        else if (inst_glsl_op(inst) == GLSLstd450Modf || inst_glsl_op(inst) == GLSLstd450Frexp)
            upgrade_second_result(u, inst);
        else
            refuse_unknown_access(u, inst);
    }
}

static void find_tessellation_control(Upgrader *u)
{
    CallGraph *calls = call_graph_new(u->module);
    EACH(EntryPoint, entry, u->module->entry_points) {
        if (entry->model != SpvExecutionModelTessellationControl)
            continue;
        FunctionList tree = call_tree(calls, entry->function);
        EACH(Function, function, tree)
            map_put(&u->tessellation_control, function, function);
    }
}

static bool is_no_qualifier(const Annotation *annotation, const Annotation *const *list, void *data)
{
    (void)list;
    (void)data;
    return annotation->decoration != SpvDecorationCoherent &&
           annotation->decoration != SpvDecorationVolatile;
}

static void remove_qualifiers(Module *module)
{
    filter_annotations(module, is_no_qualifier, NULL);
    EACH_GLOBAL(global, module) {
        if (inst_is_type(global))
            global->contents &= (uint16_t) ~(uint32_t)(CONTAINS_COHERENT | CONTAINS_VOLATILE);
    }
}

void upgrade_memory_model(const PassRun *run)
{
    Module *module = run->module;
    if (module->memory_model == SpvMemoryModelVulkan)
        return;
    if (module->memory_model != SpvMemoryModelGLSL450 ||
        module->addressing_model != SpvAddressingModelLogical) {
        context_warn(module->context, "not upgraded: the memory model is not Logical GLSL450");
        return;
    }
    Upgrader u = {module, .tessellation_control.arena = module->scratch,
                  .pair_types.arena = module->scratch};
    find_tessellation_control(&u);
    u.qualifiers = trace_qualifiers(module);
    EACH_FUNCTION(function, module) {
        EACH_BLOCK(block, function) {
            EACH_INST(inst, block)
                upgrade_inst(&u, inst);
        }
    }
    remove_qualifiers(module);
    module->memory_model = SpvMemoryModelVulkan;
    module_add_capability(module, SpvCapabilityVulkanMemoryModel);
    module_add_extension(module, "SPV_KHR_vulkan_memory_model");
    module_require_version(module, SPIRV_VERSION(1, 3));
}
