/* Loads and stores whose value has another type than the memory.
 *
 * Where OpCopyLogical cannot bridge the two, the access is split in memory, down to the parts on
 * which they agree. So filler is neither read nor written, and a long array takes a loop. A value
 * cannot be indexed by a loop's counter, so it passes through a local variable. */
#include "ir/annotation.h"
#include "ir/constant.h"
#include "rewrite/pointers.h"
#include "rewrite/retype/internal.h"

/* Longer or larger arrays take a loop. */
#define MAX_UNROLLED 16
#define MAX_UNROLLED_BYTES 256

typedef struct Access {
    Retype *r;
    Builder b;
    const Inst *original;
} Access;

/* A part of what the original accessed. */
typedef struct Place {
    Inst *pointer;
    uint32_t offset_bits; /* the bits that may be set in its distance from the start */
} Place;

Inst *pointer_to_part(Builder *b, Inst *pointer, Inst *index)
{
    Inst *part = build_chain(b, pointer, &index, 1);
    part->flags |= pointer->flags & INST_NON_UNIFORM;
    return part;
}

static Place place_of_part(Access *a, Place whole, Inst *index)
{
    const Inst *type = type_pointee(whole.pointer->type);
    uint32_t step =
        type_is_array(type) ? type->array_stride : type->members[const_bits(index)].offset;
    return (Place){pointer_to_part(&a->b, whole.pointer, index), whole.offset_bits | step};
}

static Place place_at(Access *a, Place whole, uint32_t index)
{
    return place_of_part(a, whole, const_u32(a->b.module, index));
}

/* Gives a load or store of one part the memory operands of the whole. */
static Inst *like_original(const Access *a, Inst *access, Place place)
{
    uint32_t at = access->operand_count;
    access_like(a->b.module, access, a->original);
    if (at < access->operand_count && (inst_literal(access, at) & SpvMemoryAccessAlignedMask)) {
        uint32_t bits = inst_literal(access, at + 1) | place.offset_bits;
        operand_set(&access->operands[at + 1], LIT(bits & (0U - bits)));
    }
    return access;
}

static Inst *unboxed_type(const Retype *r, Inst *type)
{
    return is_box(r, type) ? inst_arg(type, 0) : type;
}

static bool is_accessed_whole(Retype *r, Inst *memory, Inst *value)
{
    if (memory == value || !type_is_aggregate(memory) || can_copy_logically(r, memory, value))
        return true;
    return r->policy->boxes_are_values && unboxed_type(r, memory) == unboxed_type(r, value);
}

/* A one-member struct is copied together with its array, which some targets cannot copy bare. */
static Inst *sole_member(Inst *type)
{
    return type->opcode == SpvOpTypeStruct && type->operand_count == 1 ? inst_arg(type, 0) : type;
}

static bool takes_loop(Retype *r, const Inst *pointer, Inst *value)
{
    Inst *array = sole_member(type_pointee(pointer));
    if (array->opcode != SpvOpTypeArray || sole_member(value)->opcode != SpvOpTypeArray ||
        is_accessed_whole(r, array, sole_member(value)))
        return false;
    uint32_t length = type_element_count(array);
    if (storage_is_interface(type_storage(pointer)))
        return !length; /* these are short, and best indexed by constants */
    uint64_t bytes = layout_extent(&r->layouts, array, NULL, LAYOUT_SCALAR).size;
    return !length || length > MAX_UNROLLED || (length > 1 && bytes > MAX_UNROLLED_BYTES);
}

/* From SPIR-V 1.5 a variable may not have explicit layout. */
static Inst *add_local(Access *a, Inst *type)
{
    Inst *held = type;
    if (a->b.module->version >= SPIRV_VERSION(1, 5))
        held = layout_apply(&a->r->layouts, type, LAYOUT_NONE);
    return function_add_variable(a->b.block->function, held, NULL);
}

static Place element_at(Access *a, Place whole, Inst *index)
{
    bool is_bare = type_is_array(type_pointee(whole.pointer->type));
    return place_of_part(a, is_bare ? whole : place_at(a, whole, 0), index);
}

static Inst *begin_loop(Access *a, const Inst *array)
{
    Module *module = a->b.module;
    Inst *length = inst_arg(array, 1);
    return build_for_begin(&a->b, const_zero(module, length->type), length,
                           const_scalar(module, length->type, 1));
}

static Inst *load_as(Access *a, Place place, Inst *type);
static void store_from(Access *a, Place place, Inst *value);

static Inst *load_in_loop(Access *a, Place place, Inst *type)
{
    Inst *array = sole_member(type);
    Inst *local = add_local(a, type);
    Inst *i = begin_loop(a, array);
    Inst *element = load_as(a, element_at(a, place, i), inst_arg(array, 0));
    Inst *slot = element_at(a, (Place){local, 0}, i).pointer;
    build_store(&a->b, slot, convert(a->r, &a->b, element, type_pointee(slot->type)));
    build_for_end(&a->b, i);
    return convert(a->r, &a->b, build_load(&a->b, local), type);
}

static void store_in_loop(Access *a, Place place, Inst *value)
{
    Inst *array = sole_member(value->type);
    Inst *local = add_local(a, value->type);
    build_store(&a->b, local, convert(a->r, &a->b, value, type_pointee(local->type)));
    Inst *i = begin_loop(a, array);
    Inst *element = build_load(&a->b, element_at(a, (Place){local, 0}, i).pointer);
    element = convert(a->r, &a->b, element, inst_arg(array, 0));
    store_from(a, element_at(a, place, i), element);
    build_for_end(&a->b, i);
}

static Inst *load_parts(Access *a, Place place, Inst *type)
{
    const Inst *memory = type_pointee(place.pointer->type);
    uint32_t count = type_element_count(type);
    require_same_shape(a->r, memory, type);
    spend_parts(a->r, type, count);
    Inst **parts = NEW_ARRAY(a->b.module->scratch, Inst *, count);
    for (uint32_t i = 0; i < old_part_count(a->r, type); i++) {
        uint32_t source = part_place(a->r, memory, i);
        uint32_t target = part_place(a->r, type, i);
        if (source != MEMBER_DROPPED && target != MEMBER_DROPPED)
            parts[target] = load_as(a, place_at(a, place, source), type_element(type, target));
    }
    return assemble(&a->b, type, parts, count);
}

static void store_parts(Access *a, Place place, Inst *value)
{
    const Inst *memory = type_pointee(place.pointer->type);
    require_same_shape(a->r, value->type, memory);
    spend_parts(a->r, value->type, type_element_count(memory));
    for (uint32_t i = 0; i < old_part_count(a->r, memory); i++) {
        uint32_t source = part_place(a->r, value->type, i);
        uint32_t target = part_place(a->r, memory, i);
        if (source != MEMBER_DROPPED && target != MEMBER_DROPPED) {
            Inst *part = take_part(&a->b, value, source);
            store_from(a, place_at(a, place, target), part);
        }
    }
}

static Inst *load_as(Access *a, Place place, Inst *type)
{
    Inst *memory = type_pointee(place.pointer->type);
    Inst *unboxed = unboxed_type(a->r, type);
    if (is_accessed_whole(a->r, memory, type)) {
        Inst *whole = like_original(a, build_load(&a->b, place.pointer), place);
        return convert(a->r, &a->b, whole, type);
    }
    if (is_box_for(a->r, memory, type))
        return load_as(a, place_at(a, place, 0), type);
    if (takes_loop(a->r, place.pointer->type, type))
        return load_in_loop(a, place, type);
    if (unboxed != type)
        return put_in_box(&a->b, type, load_as(a, place, unboxed));
    return load_parts(a, place, type);
}

static void store_from(Access *a, Place place, Inst *value)
{
    Inst *memory = type_pointee(place.pointer->type);
    Inst *unboxed = unboxed_type(a->r, value->type);
    bool is_constant = !inst_is_local(value) && !a->r->has_filler;
    if (is_constant || is_accessed_whole(a->r, memory, value->type)) {
        Inst *whole = convert(a->r, &a->b, value, memory);
        like_original(a, build_store(&a->b, place.pointer, whole), place);
    } else if (is_box_for(a->r, memory, value->type)) {
        store_from(a, place_at(a, place, 0), value);
    } else if (takes_loop(a->r, place.pointer->type, value->type)) {
        store_in_loop(a, place, value);
    } else if (unboxed != value->type) {
        store_from(a, place, take_part(&a->b, value, 0));
    } else {
        store_parts(a, place, value);
    }
}

void mend_load(Retype *r, Inst *load)
{
    Access a = {r, builder_before(load), load};
    Inst *value = load_as(&a, (Place){inst_arg(load, 0), 0}, load->type);
    copy_annotations(value, load);
    inst_replace(r->module, load, value);
}

void mend_store(Retype *r, Inst *store)
{
    Access a = {r, builder_before(store), store};
    store_from(&a, (Place){inst_arg(store, 0), 0}, inst_arg(store, 1));
    inst_delete(r->module, store);
}
