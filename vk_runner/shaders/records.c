/* Code that moves a stage's inputs and outputs to and from records in a buffer, and the twins with
 * which a generated shader meets them. */
#include "vk_runner/shaders/records.h"

#include "ir/annotation.h"
#include "ir/capability.h"
#include "ir/constant.h"
#include "rewrite/interface.h"

static void copy_placement(Module *module, const Annotation **to, const Annotation *from)
{
    const SpvDecoration kept[] = {SpvDecorationLocation, SpvDecorationComponent,
                                  SpvDecorationBuiltIn};
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        uint32_t value;
        if (annotation_value(from, kept[i], &value))
            annotation_set(module, to, kept[i], &value, 1);
    }
    if (annotation_find(from, SpvDecorationPatch))
        annotation_set(module, to, SpvDecorationPatch, NULL, 0);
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

static Inst *twin_type(const Records *r, const Inst *type)
{
    Module *module = r->b.module;
    switch (type->opcode) {
    case SpvOpTypeVector:
        return type_vector(module, twin_type(r, inst_arg(type, 0)), type_lanes(type));
    case SpvOpTypeMatrix:
        return type_matrix(module, twin_type(r, inst_arg(type, 0)), type_element_count(type));
    case SpvOpTypeArray:
        return type_array(module, twin_type(r, inst_arg(type, 0)),
                          const_u32(module, element_count(r->interface, type)), 0);
    case SpvOpTypeStruct: {
        Inst **members = NEW_ARRAY(module->arena, Inst *, type->operand_count);
        for (uint32_t i = 0; i < type->operand_count; i++)
            members[i] = twin_type(r, inst_arg(type, i));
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

Inst *build_varying_pointer(Builder *b, Inst *variable, const Varying *varying, Inst *vertex)
{
    Module *module = b->module;
    InstList indices = {0};
    if (vertex)
        VEC_PUSH(module->arena, indices, vertex);
    for (uint32_t i = 0; i < varying->path.count; i++)
        VEC_PUSH(module->arena, indices, const_u32(module, varying->path.items[i]));
    return build_chain(b, variable, indices.items, indices.count);
}

Inst *build_twin_pointer(Records *r, const Varying *varying, Inst *vertex)
{
    Module *module = r->b.module;
    Inst *twin = map_get(&r->twins, varying->variable);
    if (!twin) {
        Inst *type = type_pointee(varying->variable->type);
        type = twin_type(r, varying->is_per_vertex ? inst_arg(type, 0) : type);
        if (vertex)
            type = type_array(module, type, const_u32(module, r->twin_vertices), 0);
        bool is_input = variable_storage(varying->variable) == SpvStorageClassInput;
        twin = module_add_variable(module, is_input ? SpvStorageClassOutput : SpvStorageClassInput,
                                   type, NULL);
        copy_placement(module, &twin->annotations, varying->variable->annotations);
        map_put(&r->twins, varying->variable, twin);
    }
    if (varying->offset >= RECORD_CLIP_DISTANCES)
        module_add_capability(module, varying->offset < RECORD_CULL_DISTANCES
                                          ? SpvCapabilityClipDistance
                                          : SpvCapabilityCullDistance);
    return build_varying_pointer(&r->b, twin, varying, vertex);
}

static Inst *build_record_pointer(Records *r, uint32_t offset)
{
    Module *module = r->b.module;
    Inst *index =
        build2(&r->b, SpvOpIAdd, type_u32(module), r->record_start, const_u32(module, offset / 4));
    return build_word_pointer(&r->b, r->buffer, index);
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

void store_in_record(Records *r, Inst *value, uint32_t offset)
{
    Module *module = r->b.module;
    if (type_scalar(value->type)->opcode == SpvOpTypeBool) {
        Inst *words = type_vector(module, type_u32(module), type_lanes(value->type));
        value = build3(&r->b, SpvOpSelect, words, value, const_splat(module, words, 1),
                       const_splat(module, words, 0));
    }
    Inst *scalar = widened(module, type_scalar(value->type));
    uint32_t word_count = type_width(scalar) / 32;
    value = build_resize(&r->b, value, scalar);
    for (uint32_t lane = 0; lane < type_lanes(value->type); lane++) {
        Inst *words = build_bitcast(&r->b, build_lane(&r->b, value, lane),
                                    type_vector(module, type_u32(module), word_count));
        for (uint32_t word = 0; word < word_count; word++, offset += 4) {
            Inst *bits = build_lane(&r->b, words, word);
            build_store(&r->b, build_record_pointer(r, offset), bits);
        }
    }
}

Inst *load_from_record(Records *r, Inst *type, uint32_t offset)
{
    if (type_scalar(type)->opcode == SpvOpTypeBool) {
        Inst *words = type_vector(r->b.module, type_u32(r->b.module), type_lanes(type));
        Inst *value = load_from_record(r, words, offset);
        Inst *one = const_splat(r->b.module, words, 1);
        return build2(&r->b, SpvOpIEqual, type, build2(&r->b, SpvOpBitwiseAnd, words, value, one),
                      one);
    }
    Inst *scalar = widened(r->b.module, type_scalar(type));
    uint32_t word_count = type_width(scalar) / 32;
    Inst **lanes = NEW_ARRAY(r->b.module->arena, Inst *, type_lanes(type));
    for (uint32_t lane = 0; lane < type_lanes(type); lane++) {
        Inst *words[2];
        for (uint32_t word = 0; word < word_count; word++, offset += 4)
            words[word] = build_load(&r->b, build_record_pointer(r, offset));
        lanes[lane] = build_bitcast(&r->b, build_vector(&r->b, words, word_count), scalar);
    }
    return build_resize(&r->b, build_vector(&r->b, lanes, type_lanes(type)), type_scalar(type));
}

void store_parcel(Records *r, Inst *variable, const Parcel *parcel, uint32_t offset)
{
    for (uint32_t i = 0; i < parcel->parts.varyings.count; i++) {
        const Varying *part = &parcel->parts.varyings.items[i];
        Inst *value = build_load(&r->b, build_varying_pointer(&r->b, variable, part, NULL));
        store_in_record(r, value, offset + part->offset);
    }
}

void load_parcel(Records *r, Inst *variable, const Parcel *parcel, uint32_t offset)
{
    for (uint32_t i = 0; i < parcel->parts.varyings.count; i++) {
        const Varying *part = &parcel->parts.varyings.items[i];
        Inst *value = load_from_record(r, part->type, offset + part->offset);
        build_store(&r->b, build_varying_pointer(&r->b, variable, part, NULL), value);
    }
}

Inst *build_times(Builder *b, Inst *value, uint32_t factor)
{
    return build2(b, SpvOpIMul, value->type, value, const_u32(b->module, factor));
}

void supply_varying(Records *r, const Varying *input, Inst *vertex)
{
    Inst *pointer = build_twin_pointer(r, input, vertex);
    build_store(&r->b, pointer, load_from_record(r, type_pointee(pointer->type), input->offset));
}

Inst *build_input(Records *r, SpvBuiltIn builtin, Inst *type)
{
    Builtin input = require_builtin(r->interface->entry, SpvStorageClassInput, builtin, type);
    return build_load(&r->b, build_part_pointer(&r->b, input));
}

Inst *build_id(Records *r, SpvBuiltIn builtin)
{
    return build_to_u32(&r->b, build_input(r, builtin, type_u32(r->b.module)));
}

Inst *build_position(Records *r, SpvBuiltIn builtin, const uint32_t extent[3])
{
    Builder *b = &r->b;
    Inst *id = build_input(r, builtin, type_vector(b->module, type_u32(b->module), 3));
    Inst *number = const_u32(b->module, 0);
    for (uint32_t axis = 3; axis-- > 0;)
        number = build_multiply_add(b, number, const_u32(b->module, extent[axis]),
                                    build_to_u32(b, build_extract(b, id, axis)));
    return number;
}

void wrap_entry_point(Records *r)
{
    Module *module = r->b.module;
    EntryPoint *entry = r->interface->entry;
    Function *inner = entry->function;
    Function *wrapper = r->b.block->function;
    build_call(&r->b, inner, NULL, 0);
    wrapper->modes = inner->modes;
    inner->modes = (InstList){0};
    entry->function = wrapper;
    /* A function that is called cannot stay the entry point of another stage or name. */
    uint32_t kept = 0;
    EACH(EntryPoint, other, module->entry_points)
        if (other->function != inner)
            module->entry_points.items[kept++] = other;
    module->entry_points.count = kept;
}
