/* The stage beside a vertex or fragment shader.
 *
 * A geometry shader stores a vertex shader's outputs before they are clipped or interpolated. A
 * vertex shader gives a fragment shader its inputs. Vulkan matches stages by declared type, so the
 * partner declares a twin of each variable. */
#include "ir/annotation.h"
#include "ir/capability.h"
#include "ir/constant.h"
#include "vk_runner/shaders/shaders.h"

enum {
    TRIANGLE = 3
};

typedef struct {
    Builder b;
    const Interface *interface;
    Inst *buffer;
    Inst *record_start; /* the word at which this invocation's record starts */
    Map twins;
} Partner;

static void copy_placement(Module *module, const Annotation **to, const Annotation *from)
{
    const SpvDecoration kept[] = {SpvDecorationLocation, SpvDecorationComponent,
                                  SpvDecorationBuiltIn};
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        uint32_t value;
        if (annotation_value(from, kept[i], &value))
            annotation_set(module, to, kept[i], &value, 1);
    }
}

static Inst *twin_number(Module *module, const Inst *type)
{
    bool is_float = type->opcode == SpvOpTypeFloat;
    if (type_width(type) == 16)
        module_add_capability(module, SpvCapabilityStorageInputOutput16);
    if (type_width(type) == 64)
        module_add_capability(module, is_float ? SpvCapabilityFloat64 : SpvCapabilityInt64);
    return is_float ? type_float(module, type_width(type))
                    : type_int(module, type_width(type), type_is_signed(type));
}

static Inst *twin_type(const Partner *p, const Inst *type)
{
    Module *module = p->b.module;
    switch (type->opcode) {
    case SpvOpTypeVector:
        return type_vector(module, twin_type(p, inst_arg(type, 0)), type_lanes(type));
    case SpvOpTypeMatrix:
        return type_matrix(module, twin_type(p, inst_arg(type, 0)), type_element_count(type));
    case SpvOpTypeArray:
        return type_array(module, twin_type(p, inst_arg(type, 0)),
                          const_u32(module, element_count(p->interface, type)), 0);
    case SpvOpTypeStruct: {
        Inst **members = NEW_ARRAY(module->arena, Inst *, type->operand_count);
        for (uint32_t i = 0; i < type->operand_count; i++)
            members[i] = twin_type(p, inst_arg(type, i));
        Inst *twin = type_struct(module, members, type->operand_count);
        twin->flags |= type->flags & STRUCT_BLOCK;
        for (uint32_t i = 0; i < type->operand_count; i++)
            copy_placement(module, &twin->members[i].annotations, type->members[i].annotations);
        return twin;
    }
    default:
        return twin_number(module, type);
    }
}

/* `vertex` is the geometry shader's index into its inputs, and NULL in the vertex shader. */
static Inst *build_twin_pointer(Partner *p, const Varying *varying, Inst *vertex)
{
    Module *module = p->b.module;
    Inst *twin = map_get(&p->twins, varying->variable);
    if (!twin) {
        Inst *type = twin_type(p, type_pointee(varying->variable->type));
        if (vertex)
            type = type_array(module, type, const_u32(module, TRIANGLE), 0);
        twin = module_add_variable(module, vertex ? SpvStorageClassInput : SpvStorageClassOutput,
                                   type, NULL);
        copy_placement(module, &twin->annotations, varying->variable->annotations);
        map_put(&p->twins, varying->variable, twin);
    }
    if (varying->offset >= RECORD_CLIP_DISTANCES)
        module_add_capability(module, varying->offset < RECORD_CULL_DISTANCES
                                          ? SpvCapabilityClipDistance
                                          : SpvCapabilityCullDistance);
    InstList indices = {0};
    if (vertex)
        VEC_PUSH(module->arena, indices, vertex);
    for (uint32_t i = 0; i < varying->path.count; i++)
        VEC_PUSH(module->arena, indices, const_u32(module, varying->path.items[i]));
    return build_chain(&p->b, twin, indices.items, indices.count);
}

static Inst *build_record_pointer(Partner *p, uint32_t offset)
{
    Module *module = p->b.module;
    Inst *index =
        build2(&p->b, SpvOpIAdd, type_u32(module), p->record_start, const_u32(module, offset / 4));
    return build_word_pointer(&p->b, p->buffer, index);
}

/* The type that a scalar has in a record. */
static Inst *widened(Module *module, Inst *scalar)
{
    if (type_width(scalar) >= 32)
        return scalar;
    return scalar->opcode == SpvOpTypeFloat ? type_float(module, 32)
                                            : type_int(module, 32, type_is_signed(scalar));
}

static Inst *build_resize(Builder *b, Inst *value, Inst *scalar)
{
    static const SpvOp conversions[] = {SpvOpFConvert, SpvOpSConvert, SpvOpUConvert};
    Inst *type = type_vector(b->module, scalar, type_lanes(value->type));
    return type == value->type ? value : build1(b, conversions[numeric_of(scalar)], type, value);
}

static Inst *build_bitcast(Builder *b, Inst *value, Inst *type)
{
    return type == value->type ? value : build1(b, SpvOpBitcast, type, value);
}

static Inst *build_vector(Builder *b, Inst *const *lanes, uint32_t count)
{
    Inst *type = type_vector(b->module, lanes[0]->type, count);
    return count == 1 ? lanes[0] : build_list(b, SpvOpCompositeConstruct, type, lanes, count);
}

static Inst *build_lane(Builder *b, Inst *value, uint32_t lane)
{
    return type_lanes(value->type) == 1 ? value : build_extract(b, value, lane);
}

static void store_in_record(Partner *p, Inst *value, uint32_t offset)
{
    Module *module = p->b.module;
    Inst *scalar = widened(module, type_scalar(value->type));
    uint32_t word_count = type_width(scalar) / 32;
    value = build_resize(&p->b, value, scalar);
    for (uint32_t lane = 0; lane < type_lanes(value->type); lane++) {
        Inst *words = build_bitcast(&p->b, build_lane(&p->b, value, lane),
                                    type_vector(module, type_u32(module), word_count));
        for (uint32_t word = 0; word < word_count; word++, offset += 4) {
            Inst *bits = build_lane(&p->b, words, word);
            build_store(&p->b, build_record_pointer(p, offset), bits);
        }
    }
}

static Inst *load_from_record(Partner *p, Inst *type, uint32_t offset)
{
    Inst *scalar = widened(p->b.module, type_scalar(type));
    uint32_t word_count = type_width(scalar) / 32;
    Inst **lanes = NEW_ARRAY(p->b.module->arena, Inst *, type_lanes(type));
    for (uint32_t lane = 0; lane < type_lanes(type); lane++) {
        Inst *words[2];
        for (uint32_t word = 0; word < word_count; word++, offset += 4)
            words[word] = build_load(&p->b, build_record_pointer(p, offset));
        lanes[lane] = build_bitcast(&p->b, build_vector(&p->b, words, word_count), scalar);
    }
    return build_resize(&p->b, build_vector(&p->b, lanes, type_lanes(type)), type_scalar(type));
}

static Inst *build_times(Builder *b, Inst *value, uint32_t factor)
{
    return build2(b, SpvOpIMul, value->type, value, const_u32(b->module, factor));
}

static void capture_outputs(Partner *p)
{
    Builder *b = &p->b;
    module_add_capability(b->module, SpvCapabilityGeometry);
    module_add_capability(b->module, SpvCapabilityGeometryPointSize);
    add_mode(b, SpvExecutionModeTriangles, NULL, 0);
    add_mode(b, SpvExecutionModeInvocations, &(uint32_t){TRIANGLE}, 1);
    add_mode(b, SpvExecutionModeOutputTriangleStrip, NULL, 0);
    add_mode(b, SpvExecutionModeOutputVertices, &(uint32_t){TRIANGLE}, 1);

    Inst *vertex = build_load_builtin(b, SpvBuiltInInvocationId, 1);
    Inst *first = build_times(b, build_load_builtin(b, SpvBuiltInPrimitiveId, 1), TRIANGLE);
    p->record_start =
        build_times(b, build2(b, SpvOpIAdd, vertex->type, first, vertex), RECORD_BYTES / 4);
    const Record *record = &p->interface->outputs;
    for (uint32_t i = 0; i < record->varyings.count; i++) {
        const Varying *varying = &record->varyings.items[i];
        store_in_record(p, build_load(b, build_twin_pointer(p, varying, vertex)), varying->offset);
    }
}

static void supply_inputs(Partner *p)
{
    Builder *b = &p->b;
    decorate(b->module, p->buffer, SpvDecorationNonWritable);
    p->record_start =
        build_times(b, build_load_builtin(b, SpvBuiltInVertexIndex, 1), RECORD_BYTES / 4);
    Inst *vec4 = type_vector(b->module, type_float(b->module, 32), 4);
    build_store(b, add_builtin(b->module, SpvStorageClassOutput, SpvBuiltInPosition, vec4),
                load_from_record(p, vec4, RECORD_POSITION));
    const Record *record = &p->interface->inputs;
    for (uint32_t i = 0; i < record->varyings.count; i++) {
        const Varying *varying = &record->varyings.items[i];
        Inst *pointer = build_twin_pointer(p, varying, NULL);
        build_store(b, pointer, load_from_record(p, type_pointee(pointer->type), varying->offset));
    }
}

Spirv partner_shader(const Interface *interface, uint32_t binding)
{
    Context *context = interface->module->context;
    bool captures = interface->stage == STAGE_VERTEX;
    Partner p = {
        .b = begin_shader(context, captures ? SpvExecutionModelGeometry : SpvExecutionModelVertex),
        .interface = interface,
        .twins.arena = &context->arena,
    };
    p.buffer = add_word_buffer(p.b.module, binding);
    if (captures)
        capture_outputs(&p);
    else
        supply_inputs(&p);
    return finish_shader(p.b.module);
}
