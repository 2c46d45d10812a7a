/* The output is read again for this, so a run whose report nobody asks for keeps no graph and does
 * no work. A size that depends on a specialization constant is given at that constant's default. */
#include "plugin/library/report_interface.h"

#include "analysis/evaluate/number.h"
#include "analysis/interface.h"
#include "analysis/layout.h"
#include "analysis/reflection.h"
#include "base/bits.h"
#include "base/float_text.h"
#include "base/sort.h"
#include "ir/builtin.h"
#include "ir/constant.h"
#include "spv_io/json.h"
#include "spv_io/reader.h"
#include "validate/verify.h"

#define UNKNOWN_NUMBER UINT64_MAX

/* Named after VkShaderStageFlagBits. The last stands for all others. */
static const struct {
    SpvExecutionModel model;
    const char *name;
    bool has_workgroups;
} stage_table[] = {
    {SpvExecutionModelVertex, "vertex", false},
    {SpvExecutionModelTessellationControl, "tessellation_control", false},
    {SpvExecutionModelTessellationEvaluation, "tessellation_evaluation", false},
    {SpvExecutionModelGeometry, "geometry", false},
    {SpvExecutionModelFragment, "fragment", false},
    {SpvExecutionModelGLCompute, "compute", true},
    {SpvExecutionModelTaskEXT, "task", true},
    {SpvExecutionModelMeshEXT, "mesh", true},
    {SpvExecutionModelRayGenerationKHR, "raygen", false},
    {SpvExecutionModelAnyHitKHR, "any_hit", false},
    {SpvExecutionModelClosestHitKHR, "closest_hit", false},
    {SpvExecutionModelMissKHR, "miss", false},
    {SpvExecutionModelIntersectionKHR, "intersection", false},
    {SpvExecutionModelCallableKHR, "callable", false},
    {SpvExecutionModelKernel, "other", true},
};

/* One descriptor variable, as one entry point uses it. */
typedef struct BindingUse {
    Binding place;
    DescriptorKind kind;
    uint64_t count;  /* 0 for a runtime array; or UNKNOWN_NUMBER */
    uint32_t stages; /* a bit for each row of stage_table */
    const char *name;
} BindingUse;

typedef struct Reporter {
    Context *context;
    Words words;
    TextOut *out;
    Module *module;
    Sizer sizer;
    Layouts layouts;
    Inst *workgroup_size;
    VEC(BindingUse) bindings;
    uint64_t push_start, push_end;
    uint32_t push_stages;
    const char *separator; /* before the next input or output */
} Reporter;

static uint32_t stage_row(SpvExecutionModel model)
{
    if (model == SpvExecutionModelTaskNV)
        model = SpvExecutionModelTaskEXT;
    if (model == SpvExecutionModelMeshNV)
        model = SpvExecutionModelMeshEXT;
    uint32_t row = 0;
    while (row + 1 < COUNT_OF(stage_table) && stage_table[row].model != model)
        row++;
    return row;
}

static void write_stages(TextOut *out, uint32_t stages)
{
    put_text(out, ", \"stages\": [");
    for (; stages; stages &= stages - 1) {
        put_text(out, "\"");
        put_text(out, stage_table[lowest_set_bit(stages)].name);
        put_text(out, is_power_of_two(stages) ? "\"" : "\", ");
    }
    put_text(out, "]");
}

static void write_if_known(TextOut *out, const char *before, uint64_t number)
{
    if (number == UNKNOWN_NUMBER)
        put_format(out, "%snull", before);
    else
        put_format(out, "%s%llu", before, (unsigned long long)number);
}

static void begin_named(TextOut *out, const char *before, const char *name)
{
    put_format(out, "%s{\"name\": ", before);
    put_json_string(out, name ? name : "");
}

static void write_scalar_type(TextOut *out, const Inst *type)
{
    const char *kind = type->opcode == SpvOpTypeFloat ? "float"
                       : type_is_signed(type)         ? "int"
                                                      : "uint";
    if (type->opcode == SpvOpTypeBool)
        put_text(out, ", \"type\": \"bool\"");
    else if (!type_is_scalar(type) || (type->contents & CONTAINS_ENCODED_FLOAT))
        put_text(out, ", \"type\": \"other\"");
    else
        put_format(out, ", \"type\": \"%s%u\"", kind, type_width(type));
}

static uint64_t decoration_or(const Annotation *list, SpvDecoration decoration, uint64_t otherwise)
{
    uint32_t value = 0;
    return annotation_value(list, decoration, &value) ? value : otherwise;
}

/* The elements in all of a type's dimensions: 1 if it is no array, and 0 if it has no bound. */
static uint64_t array_elements(Reporter *r, const Inst *type)
{
    uint64_t product = 1;
    for (uint32_t count = 0; type && type_is_array(type); type = inst_arg(type, 0)) {
        if (!specialized_element_count(&r->sizer, type, &count) || product * count > UINT32_MAX)
            return UNKNOWN_NUMBER;
        product *= count;
    }
    return product;
}

/* --- Inputs and outputs --- */

/* Returns the location that follows it. */
static uint64_t write_varying(Reporter *r, const Annotation *list, Inst *type, uint64_t location)
{
    TextOut *out = r->out;
    uint64_t builtin = decoration_or(list, SpvDecorationBuiltIn, UNKNOWN_NUMBER);
    uint64_t elements = array_elements(r, type), span = UNKNOWN_NUMBER;
    uint32_t element_span = 0;
    type = type_without_arrays(type);
    if (builtin == UNKNOWN_NUMBER && elements != UNKNOWN_NUMBER &&
        type_location_count(type, &element_span))
        span = elements * element_span;
    location = decoration_or(list, SpvDecorationLocation, location);
    if (type->opcode == SpvOpTypeMatrix)
        type = inst_arg(type, 0);

    begin_named(out, r->separator, annotation_name(list));
    write_if_known(out, ", \"builtin\": ", builtin);
    write_if_known(out, ", \"location\": ", location);
    write_if_known(out, ", \"location_count\": ", span);
    write_if_known(out, ", \"component\": ", decoration_or(list, SpvDecorationComponent, 0));
    write_scalar_type(out, type_scalar(type));
    put_format(out, ", \"component_count\": %u}", type_lanes(type));
    r->separator = ", ";
    return location == UNKNOWN_NUMBER || span == UNKNOWN_NUMBER ? UNKNOWN_NUMBER : location + span;
}

/* A struct is given member by member, since each may have a location or a builtin of its own. */
static void write_varyings(Reporter *r, const EntryPoint *entry, InstList variables,
                           SpvStorageClass storage)
{
    r->separator = "";
    EACH(Inst, variable, variables) {
        if (variable_storage(variable) != storage || variable->opcode != SpvOpVariable)
            continue;
        Inst *type = variable_data_type(variable);
        uint64_t location =
            decoration_or(variable->annotations, SpvDecorationLocation, UNKNOWN_NUMBER);
        bool is_builtin = has_decoration(variable, SpvDecorationBuiltIn);
        if (!is_builtin && interface_is_arrayed(variable, entry->model))
            type = inst_arg(type, 0);
        if (type->opcode != SpvOpTypeStruct) {
            write_varying(r, variable->annotations, type, location);
            continue;
        }
        for (uint32_t i = 0; i < type->operand_count; i++)
            location = write_varying(r, type->members[i].annotations, inst_arg(type, i), location);
    }
}

/* --- Bindings and push constants --- */

static void note_binding(Reporter *r, const Inst *variable, uint32_t stages)
{
    Inst *type = variable_data_type(variable);
    BindingUse use = {.kind = descriptor_kind(variable),
                      .count = array_elements(r, type),
                      .stages = stages,
                      .name = inst_name(variable)};
    if (type && (!use.name || !*use.name)) /* as for a GLSL block without an instance name */
        use.name = inst_name(type_without_arrays(type));
    if (variable_binding(variable, &use.place))
        VEC_PUSH(r->module->scratch, r->bindings, use);
}

/* The scalar rule adds no padding after a member's last byte. */
static void note_push_constants(Reporter *r, const Inst *variable, uint32_t stages)
{
    const Inst *block = variable_data_type(variable);
    for (uint32_t i = 0; block && block->opcode == SpvOpTypeStruct && i < block->operand_count;
         i++) {
        const Member *member = &block->members[i];
        const Inst *type = inst_arg(block, i);
        uint64_t end = member->offset;
        for (uint32_t count = 0; type->opcode == SpvOpTypeArray && type->array_stride &&
                                 specialized_element_count(&r->sizer, type, &count);
             type = inst_arg(type, 0))
            end += (uint64_t)type->array_stride * (count - 1);
        end += layout_extent(&r->layouts, type, member, LAYOUT_SCALAR).size;
        if (!r->push_stages || member->offset < r->push_start)
            r->push_start = member->offset;
        if (end > r->push_end)
            r->push_end = end;
        r->push_stages |= stages;
    }
}

static int compare_binding_uses(const void *left, const void *right)
{
    const BindingUse *a = left, *b = right;
    if (!same_binding(a->place, b->place))
        return binding_rank(a->place) < binding_rank(b->place) ? -1 : 1;
    return (a->kind > b->kind) - (a->kind < b->kind);
}

static const char *descriptor_kind_name(DescriptorKind kind)
{
    static const char *const names[] = {
        [DESCRIPTOR_SAMPLER] = "sampler",
        [DESCRIPTOR_COMBINED_IMAGE_SAMPLER] = "combined_image_sampler",
        [DESCRIPTOR_SAMPLED_IMAGE] = "sampled_image",
        [DESCRIPTOR_STORAGE_IMAGE] = "storage_image",
        [DESCRIPTOR_UNIFORM_TEXEL_BUFFER] = "uniform_texel_buffer",
        [DESCRIPTOR_STORAGE_TEXEL_BUFFER] = "storage_texel_buffer",
        [DESCRIPTOR_UNIFORM_BUFFER] = "uniform_buffer",
        [DESCRIPTOR_STORAGE_BUFFER] = "storage_buffer",
        [DESCRIPTOR_INPUT_ATTACHMENT] = "input_attachment",
    };
    if (kind == DESCRIPTOR_ACCELERATION_STRUCTURE)
        return "acceleration_structure";
    return kind == DESCRIPTOR_OTHER ? "other" : names[kind];
}

/* Uses of one kind at one place become one binding, which is large enough for each. */
static void write_bindings(Reporter *r)
{
    TextOut *out = r->out;
    BindingUse *uses = r->bindings.items;
    sort_items(r->module->scratch, uses, r->bindings.count, sizeof *uses, compare_binding_uses);
    put_text(out, "  \"bindings\": [");
    for (uint32_t i = 0; i < r->bindings.count;) {
        const char *before = i ? ",\n    " : "\n    ";
        BindingUse all = uses[i];
        for (; i < r->bindings.count && compare_binding_uses(&all, &uses[i]) == 0; i++) {
            all.stages |= uses[i].stages;
            if (all.count && (!uses[i].count || uses[i].count > all.count))
                all.count = uses[i].count;
        }
        begin_named(out, before, all.name);
        put_format(out, ", \"set\": %u, \"binding\": %u, \"kind\": \"%s\"", all.place.set,
                   all.place.binding, descriptor_kind_name(all.kind));
        write_if_known(out, ", \"count\": ", all.count);
        write_stages(out, all.stages);
        put_char(out, '}');
    }
    put_text(out, "],\n");
}

/* Vulkan wants a range's offset and size to be multiples of 4. */
static void write_push_constants(const Reporter *r)
{
    if (!r->push_stages) {
        put_text(r->out, "  \"push_constants\": null,\n");
        return;
    }
    uint64_t offset = r->push_start / 4 * 4;
    write_if_known(r->out, "  \"push_constants\": {\"offset\": ", offset);
    write_if_known(r->out, ", \"size\": ", round_up(r->push_end, 4) - offset);
    write_stages(r->out, r->push_stages);
    put_text(r->out, "},\n");
}

/* --- Entry points and constants --- */

static void write_workgroup_size(Reporter *r, const EntryPoint *entry)
{
    bool has_size = stage_table[stage_row(entry->model)].has_workgroups &&
                    workgroup_extent(entry, r->workgroup_size, 0);
    if (!has_size) {
        put_text(r->out, ", \"workgroup_size\": null, \"workgroup_size_ids\": null");
        return;
    }
    uint64_t sizes[3], ids[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        Inst *extent = workgroup_extent(entry, r->workgroup_size, axis);
        uint32_t size = 0, id = 0;
        sizes[axis] =
            extent && specialized_number(&r->sizer, extent, &size) ? size : UNKNOWN_NUMBER;
        ids[axis] = extent && constant_spec_id(extent, &id) ? id : UNKNOWN_NUMBER;
    }
    for (uint32_t axis = 0; axis < 3; axis++)
        write_if_known(r->out, axis ? ", " : ", \"workgroup_size\": [", sizes[axis]);
    for (uint32_t axis = 0; axis < 3; axis++)
        write_if_known(r->out, axis ? ", " : "], \"workgroup_size_ids\": [", ids[axis]);
    put_char(r->out, ']');
}

static void write_entry_points(Reporter *r)
{
    TextOut *out = r->out;
    CallGraph *calls = call_graph_new(r->module);
    const char *before = "\n    ";
    put_text(out, "  \"entry_points\": [");
    EACH(EntryPoint, entry, r->module->entry_points) {
        InstList variables = entry_point_variables(calls, entry);
        uint32_t row = stage_row(entry->model);
        begin_named(out, before, entry->name);
        put_format(out, ", \"stage\": \"%s\"", stage_table[row].name);
        write_workgroup_size(r, entry);
        put_text(out, ",\n     \"inputs\": [");
        write_varyings(r, entry, variables, SpvStorageClassInput);
        put_text(out, "],\n     \"outputs\": [");
        write_varyings(r, entry, variables, SpvStorageClassOutput);
        put_text(out, "]}");
        before = ",\n    ";
        EACH(Inst, variable, variables) {
            if (variable_is_descriptor(variable))
                note_binding(r, variable, 1U << row);
            else if (variable_storage(variable) == SpvStorageClassPushConstant)
                note_push_constants(r, variable, 1U << row);
        }
    }
    put_text(out, "],\n");
}

/* JSON has no number for an infinity or a NaN. */
static void write_default(TextOut *out, const Inst *type, uint64_t bits)
{
    uint32_t width = type->opcode == SpvOpTypeBool ? 0 : type_width(type);
    bool is_ieee =
        !(type->contents & CONTAINS_ENCODED_FLOAT) && (width == 16 || width == 32 || width == 64);
    if (type->opcode == SpvOpTypeBool)
        put_text(out, bits ? "true" : "false");
    else if (type_is_signed(type))
        put_format(out, "%lld", (long long)as_signed(bits, width));
    else if (type->opcode == SpvOpTypeInt)
        put_format(out, "%llu", (unsigned long long)bits);
    else if (!is_ieee || float_class(bits, width) >= FLOAT_INFINITE)
        put_text(out, "null");
    else if (width == 64)
        put_double(out, float_value(bits, width));
    else
        put_float(out, (float)float_value(bits, width));
}

static void write_spec_constants(const Reporter *r)
{
    TextOut *out = r->out;
    const char *before = "\n    ";
    put_text(out, "  \"spec_constants\": [");
    EACH_GLOBAL(global, r->module) {
        uint32_t id = 0;
        if (!constant_spec_id(global, &id) || !type_is_scalar(global->type))
            continue;
        begin_named(out, before, inst_name(global));
        put_format(out, ", \"id\": %u", id);
        write_scalar_type(out, global->type);
        put_text(out, ", \"default\": ");
        write_default(out, global->type, const_bits(global));
        put_char(out, '}');
        before = ",\n    ";
    }
    put_text(out, "],\n");
}

static void read_for_report(void *data)
{
    Reporter *r = data;
    r->module = read_module(r->context, r->words.items, r->words.count);
    verify_module(r->module);
}

void write_host_interface(Context *context, TextOut *out, Words words)
{
    Reporter r = {.context = context, .words = words, .out = out};
    Failure failure = context_try(context, read_for_report, &r);
    if (failure == FAILURE_MEMORY)
        context_fail_again(context, "%s", "");
    if (failure) {
        put_text(out, "  \"entry_points\": null,\n  \"bindings\": null,\n"
                      "  \"push_constants\": null,\n  \"spec_constants\": null,\n");
        return;
    }
    r.sizer = sizer_new(r.module);
    r.layouts = layouts_new(r.module);
    r.workgroup_size = find_workgroup_size_constant(r.module);
    write_entry_points(&r);
    write_bindings(&r);
    write_push_constants(&r);
    write_spec_constants(&r);
}
