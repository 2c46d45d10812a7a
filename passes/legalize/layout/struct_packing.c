/* --struct-packing=NAME:RULE: moves the members of the struct with that name together.
 *
 * Only that struct's offsets change. Strides and nested structs may be shared with other types, and
 * stay as they are.
 *
 * Hosts lay out their data to match, so the offsets are spirv-opt's. It measures each member as if
 * the rule had laid out its inside too, and takes every matrix as row-major: the nominal extents
 * below. Where a member really takes more room or alignment than that, the real figure counts, so
 * members never overlap. No member moves up, so the struct still fits wherever it is nested. */
#include "passes/legalize/layout/layout_passes.h"

typedef struct Packing {
    const char *name;
    LayoutRule rule;
    bool is_hlsl; /* std140, but a member may start in the last register of an array or matrix */
} Packing;

static const Packing packings[] = {
    {"std140", LAYOUT_STD140, false},     {"std140EnhancedLayout", LAYOUT_STD140, false},
    {"std430", LAYOUT_STD430, false},     {"std430EnhancedLayout", LAYOUT_STD430, false},
    {"hlslCbuffer", LAYOUT_STD140, true}, {"hlslCbufferPackOffset", LAYOUT_STD140, true},
    {"scalar", LAYOUT_SCALAR, false},     {"scalarEnhancedLayout", LAYOUT_SCALAR, false},
};

static const Packing *parse_packing(const char *argument)
{
    const char *colon = strchr(argument, ':');
    for (size_t i = 0; colon && colon != argument && i < COUNT_OF(packings); i++) {
        if (strcmp(colon + 1, packings[i].name) == 0)
            return &packings[i];
    }
    return NULL;
}

bool pack_struct_accepts(const char *argument)
{
    return parse_packing(argument);
}

typedef struct Packer {
    Layouts layouts;
    const Packing *packing;
    Map struct_extents; /* nominal */
} Packer;

static uint64_t larger(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

/* Keeps sums and products of sizes from wrapping. Any member after such a size is refused. */
static uint64_t at_most_4_gib(uint64_t size)
{
    return size > UINT32_MAX ? UINT32_MAX : size;
}

static Extent nominal_extent(Packer *p, Inst *type);

/* HLSL lets the next member use the lanes that the last vector of an array or matrix leaves. */
static uint64_t without_spare_lanes(Packer *p, uint64_t size, Inst *last)
{
    if (last->opcode == SpvOpTypeMatrix)
        last = inst_arg(last, 0);
    if (!p->packing->is_hlsl || !type_is_scalar(type_scalar(last)) || type_lanes(last) > 4)
        return size;
    uint64_t spare = (4 - type_lanes(last)) * nominal_extent(p, type_scalar(last)).size;
    return size > spare ? size - spare : 0;
}

static Extent nominal_matrix(Packer *p, Inst *matrix)
{
    Inst *column = inst_arg(matrix, 0);
    uint32_t row_lanes = p->packing->rule == LAYOUT_STD140 ? 4 : type_element_count(matrix);
    Inst *row = type_vector(p->layouts.module, type_scalar(column), row_lanes);
    uint32_t alignment = nominal_extent(p, row).alignment;
    uint64_t size = (uint64_t)alignment * type_lanes(column);
    return (Extent){without_spare_lanes(p, size, column),
                    aggregate_alignment(alignment, p->packing->rule)};
}

static Extent nominal_array(Packer *p, Inst *array)
{
    Extent element = nominal_extent(p, inst_arg(array, 0));
    uint32_t alignment = aggregate_alignment(element.alignment, p->packing->rule);
    uint64_t stride = at_most_4_gib(round_up(element.size, alignment));
    uint64_t size = stride * type_element_count(array);
    return (Extent){at_most_4_gib(without_spare_lanes(p, size, inst_arg(array, 0))), alignment};
}

static Extent nominal_struct(Packer *p, Inst *type)
{
    Extent *whole = map_get(&p->struct_extents, type);
    if (whole)
        return *whole;
    whole = NEW(p->struct_extents.arena, Extent);
    uint32_t alignment = 1;
    EACH_OPERAND(member, type) {
        Extent part = nominal_extent(p, member->def);
        whole->size = round_up(whole->size, part.alignment) + part.size;
        alignment = (uint32_t)larger(alignment, part.alignment);
    }
    whole->alignment = aggregate_alignment(alignment, p->packing->rule);
    whole->size = at_most_4_gib(round_up(whole->size, whole->alignment));
    map_put(&p->struct_extents, type, whole);
    return *whole;
}

static Extent nominal_extent(Packer *p, Inst *type)
{
    if (type->opcode == SpvOpTypeMatrix)
        return nominal_matrix(p, type);
    if (type_is_array(type))
        return nominal_array(p, type);
    if (type->opcode == SpvOpTypeStruct)
        return nominal_struct(p, type);
    return layout_extent(&p->layouts, type, NULL, p->packing->rule);
}

/* What a member needs with the strides and inner offsets that it has. Vulkan takes HLSL's packing
 * only as a case of scalar layout. */
static Extent real_extent(Packer *p, Inst *type, const Member *member)
{
    LayoutRule rule = p->packing->is_hlsl ? LAYOUT_SCALAR : p->packing->rule;
    Extent extent = layout_extent(&p->layouts, type, member, rule);
    Inst *matrix = type_without_arrays(type);
    if (rule != LAYOUT_SCALAR) {
        if (type_is_aggregate(type))
            extent.size = round_up(extent.size, extent.alignment);
    } else if (matrix->opcode == SpvOpTypeMatrix && member->order == MATRIX_ROW_MAJOR) {
        uint64_t row = (uint64_t)extent.alignment * type_element_count(matrix);
        if (extent.size && member->matrix_stride > row) /* the last row needs no padding */
            extent.size -= member->matrix_stride - row;
    }
    return extent;
}

static _Noreturn void refuse(Module *module, const Inst *type, uint32_t member, const char *reason)
{
    context_fail(module->context, FAILURE_REFUSED, "cannot pack %s: member %u %s",
                 inst_describe(module, type), member, reason);
}

static void pack(Packer *p, Inst *type)
{
    Module *module = p->layouts.module;
    uint64_t end = 0;
    for (uint32_t i = 0; i < type->operand_count; i++) {
        Member *member = &type->members[i];
        if (!member->has_offset)
            continue;
        if (i && (inst_arg(type, i - 1)->contents & (CONTAINS_SPEC_ARRAY | CONTAINS_RUNTIME_ARRAY)))
            refuse(module, type, i, "follows an array whose length is not known");
        Extent nominal = nominal_extent(p, inst_arg(type, i));
        Extent real = real_extent(p, inst_arg(type, i), member);
        uint64_t offset = round_up(end, larger(nominal.alignment, real.alignment));
        if (offset > member->offset)
            refuse(module, type, i, "lies at a lower offset than the rule would give it");
        member->offset = (uint32_t)offset;
        end = offset + larger(nominal.size, real.size);
    }
}

/* The first of that name, as with spirv-opt. */
static Inst *find_struct(Module *module, const char *name, size_t length)
{
    EACH_GLOBAL(inst, module) {
        const char *own = inst->opcode == SpvOpTypeStruct ? inst_name(inst) : NULL;
        if (own && strncmp(own, name, length) == 0 && !own[length])
            return inst;
    }
    context_fail(module->context, FAILURE_REFUSED, "no struct is named '%.*s'", (int)length, name);
}

void pack_struct(const PassRun *run)
{
    Module *module = run->module;
    Packer p = {layouts_new(module), parse_packing(run->argument), {.arena = module->scratch}};
    pack(&p, find_struct(module, run->argument, strcspn(run->argument, ":")));
}
