/* --pad-array-elements: for targets that have no stride attribute. Where a buffer's ArrayStride
 * exceeds the std430 stride of its element, the element gains filler members up to that stride.
 * Buffers must have their layout already, and no data moves.
 *
 *     float a[4], stride 16    =>    struct { float value; uint padding_4, _8, _12; } a[4]
 *
 * Filler must leave every layout rule satisfied. So it is made of scalars, which raise no
 * alignment; a uvec4 array is used only where all that encloses it is aligned to 16 bytes
 * already. Under std140 no member may sit in the space by which a nested struct is rounded up,
 * so that part of the filler goes inside a copy of the struct. */

#include "base/sort.h"
#include "ir/annotation.h"
#include "ir/constant.h"
#include "ir/limits.h"
#include "passes/legalize/layout/layout_passes.h"
#include "rewrite/retype.h"

typedef struct Padder {
    Map padded;     /* by type, matrix layout and alignment */
    Map has_filler; /* the old types of which some use was padded */
    Map extended;   /* by struct and size */
} Padder;

/* A struct in the making. */
typedef struct Draft {
    InstList types;
    VEC(Member) members;
    uint64_t end;
} Draft;

static _Noreturn void refuse(Retype *r, const char *reason)
{
    context_fail(r->module->context, FAILURE_REFUSED, "cannot pad an array in %s: %s",
                 inst_describe(r->module, r->layouts.subject), reason);
}

static Extent extent_of(Retype *r, const Inst *type, const Member *holder)
{
    return layout_extent(&r->layouts, type, holder, LAYOUT_STD430);
}

/* The bytes that the type takes before anything may follow it. */
static uint64_t room_of(Retype *r, const Inst *type, const Member *holder)
{
    Extent extent = extent_of(r, type, holder);
    return type->opcode == SpvOpTypeStruct ? round_up(extent.size, extent.alignment) : extent.size;
}

/* The module may store its own 8- and 16-bit types here; it may have the right to no others. */
static Inst *narrowest_scalar(Module *module, Inst *type)
{
    uint32_t wanted = type->contents & CONTAINS_INT8;
    if (!wanted)
        wanted = type->contents & (CONTAINS_INT16 | CONTAINS_FLOAT16 | CONTAINS_ENCODED_FLOAT);
    if (!wanted)
        return type_u32(module);
    while (!type_is_scalar(type)) {
        uint32_t i = 0;
        while (!(inst_arg(type, i)->contents & wanted))
            i++;
        type = inst_arg(type, i);
    }
    return type;
}

static void add_member(Retype *r, Draft *draft, Inst *type, Member member)
{
    if (draft->types.count == MAX_STRUCT_MEMBERS)
        refuse(r, "its stride takes more filler than a struct can hold");
    VEC_PUSH(r->module->scratch, draft->types, type);
    VEC_PUSH(r->module->scratch, draft->members, member);
}

static void add_filler(Retype *r, Draft *draft, Inst *type, const char *name)
{
    Member member = {.offset = (uint32_t)draft->end, .has_offset = true, .is_filler = true};
    annotation_set_name(r->module, &member.annotations, name);
    add_member(r, draft, type, member);
    draft->end += extent_of(r, type, NULL).size;
}

static void fill_with_scalars(Retype *r, Draft *draft, Inst *element, uint64_t size, bool aligned)
{
    Inst *narrow = narrowest_scalar(r->module, element);
    bool words_fit =
        aligned || layout_extent(&r->layouts, element, NULL, LAYOUT_SCALAR).alignment >= 4;
    while (draft->end < size) {
        bool takes_word = words_fit && draft->end % 4 == 0 && size - draft->end >= 4;
        Inst *scalar = takes_word ? type_u32(r->module) : narrow;
        uint32_t bytes = type_width(scalar) / 8;
        if (!bytes || draft->end % bytes || size - draft->end < bytes)
            refuse(r, "no available scalar type fills the gap after an element");
        add_filler(r, draft, scalar,
                   context_format(r->module->context, "padding_%u", (uint32_t)draft->end));
    }
}

static Inst *finish(Retype *r, const Draft *draft)
{
    Inst *type = type_struct(r->module, draft->types.items, draft->types.count);
    type->flags |= STRUCT_EXPLICIT_LAYOUT;
    for (uint32_t i = 0; i < draft->members.count; i++)
        type->members[i] = draft->members.items[i];
    return type;
}

/* Where std140 lets the next member start, or `limit` if that is less. */
static uint64_t tail_end(Retype *r, const Inst *type, uint64_t limit)
{
    Extent extent = extent_of(r, type, NULL);
    uint64_t end = round_up(round_up(extent.size, extent.alignment), VEC4_BYTES);
    return end < limit ? end : limit / extent.alignment * extent.alignment;
}

/* A copy of a struct that is `size` bytes long. Its last member's tail is filled the same way. */
static Inst *extend(Retype *r, Inst *type, uint64_t size, bool aligned)
{
    Padder *padder = r->data;
    if (size <= extent_of(r, type, NULL).size)
        return type;
    if (map_get2(&padder->extended, type, size << 1 | aligned))
        return map_get2(&padder->extended, type, size << 1 | aligned);
    Draft draft = {0};
    uint32_t last = 0;
    for (uint32_t i = 0; i < type->operand_count; i++) {
        add_member(r, &draft, inst_arg(type, i), type->members[i]);
        if (type->members[i].offset >= type->members[last].offset)
            last = i;
    }
    if (draft.types.count) {
        Inst **part = &draft.types.items[last];
        const Member *member = &type->members[last];
        if ((*part)->opcode == SpvOpTypeStruct)
            *part = extend(r, *part, tail_end(r, *part, size - member->offset), false);
        draft.end = member->offset + room_of(r, *part, member);
    }
    fill_with_scalars(r, &draft, type, size, aligned);
    Inst *extended = finish(r, &draft);
    copy_annotations(extended, type);
    retype_members(r, extended, NULL, type->operand_count);
    map_put2(&padder->extended, type, size << 1 | aligned, extended);
    return extended;
}

static Inst *pad_element(Retype *r, Inst *element, const Member *holder, uint32_t stride,
                         bool aligned)
{
    Extent extent = extent_of(r, element, holder);
    if (stride <= round_up(extent.size, extent.alignment) ||
        (element->contents & CONTAINS_SPEC_ARRAY))
        return element;
    if (element->opcode == SpvOpTypeStruct) {
        element = extend(r, element, tail_end(r, element, stride), aligned);
        if (room_of(r, element, NULL) == stride)
            return element;
    }
    Draft draft = {.end = room_of(r, element, holder)};
    add_member(r, &draft, element, (Member){0});
    annotation_set_name(r->module, &draft.members.items[0].annotations, "value");
    fill_with_scalars(r, &draft, element, aligned ? round_up(draft.end, VEC4_BYTES) : stride,
                      aligned);
    if (draft.end < stride) {
        Inst *length = const_u32(r->module, (uint32_t)(stride - draft.end) / VEC4_BYTES);
        Inst *uvec4 = type_vector(r->module, type_u32(r->module), 4);
        add_filler(r, &draft, type_array(r->module, uvec4, length, VEC4_BYTES), "padding_vectors");
    }
    Inst *box = finish(r, &draft);
    inst_set_name(r->module, box, "padded_element");
    layout_as_first_member(box, holder);
    retype_box(r, box);
    return box;
}

/* `aligned` says that the type could be aligned to 16 bytes, and be that much longer, unnoticed. */
static Inst *pad(Retype *r, Inst *type, const Member *holder, bool aligned);

/* HLSL's packing puts the next member into the gap after an array's last element. */
static Inst *pad_within(Retype *r, Inst *type, const Member *holder, bool aligned, uint64_t room)
{
    Inst *padded = pad(r, type, holder, aligned);
    if (padded == type || layout_extent(&r->layouts, padded, holder, LAYOUT_SCALAR).size <= room)
        return padded;
    context_warn(r->module->context,
                 "an array in %s is not padded: other data lies in the gap after its last element",
                 inst_describe(r->module, r->layouts.subject));
    return type;
}

static int by_offset(const void *a, const void *b)
{
    const Member *x = *(const Member *const *)a;
    const Member *y = *(const Member *const *)b;
    if (x->offset != y->offset)
        return x->offset < y->offset ? -1 : 1;
    return (x > y) - (x < y);
}

static Inst *pad_members(Retype *r, Inst *type, bool aligned)
{
    uint32_t count = type->operand_count;
    const Member **sorted = NEW_ARRAY(r->module->scratch, const Member *, count);
    for (uint32_t i = 0; i < count; i++)
        sorted[i] = &type->members[i];
    sort_items(r->module->scratch, (void *)sorted, count, sizeof(const Member *), by_offset);
    Inst **parts = NEW_ARRAY(r->module->scratch, Inst *, count);
    for (uint32_t i = 0; i < count; i++) {
        const Member *member = sorted[i];
        uint32_t index = (uint32_t)(member - type->members);
        Inst *part = inst_arg(type, index);
        uint64_t room = i + 1 < count ? sorted[i + 1]->offset - member->offset : UINT64_MAX;
        bool stays_aligned = aligned && member->offset % VEC4_BYTES == 0 &&
                             room >= round_up(room_of(r, part, member), VEC4_BYTES);
        parts[index] = pad_within(r, part, member, stays_aligned, room);
    }
    Inst *padded = type_with_parts(r->module, type, parts);
    if (padded != type)
        drop_moved_matrix_layout(padded);
    return padded;
}

static Inst *pad_array(Retype *r, Inst *array, const Member *holder, bool aligned)
{
    uint32_t stride = array->array_stride;
    aligned &= stride % VEC4_BYTES == 0;
    Inst *element =
        pad_within(r, inst_arg(array, 0), holder, aligned, stride ? stride : UINT64_MAX);
    element = pad_element(r, element, holder, stride, aligned);
    return type_with_parts(r->module, array, &element);
}

static Inst *pad(Retype *r, Inst *type, const Member *holder, bool aligned)
{
    Padder *padder = r->data;
    if (!(type->contents & (CONTAINS_ARRAY | CONTAINS_RUNTIME_ARRAY)))
        return type;
    uint64_t key = matrix_layout_key(type, holder) << 1 | aligned;
    Inst *padded = map_get2(&padder->padded, type, key);
    if (!padded) {
        padded = type_is_array(type) ? pad_array(r, type, holder, aligned)
                                     : pad_members(r, type, aligned);
        map_put2(&padder->padded, type, key, padded);
        if (padded != type)
            map_add(&padder->has_filler, type);
    }
    return padded;
}

/* Outside buffers a stride means nothing, so values lose it and need no filler. */
static Inst *value_type(Retype *r, Inst *type)
{
    const Padder *padder = r->data;
    return map_get(&padder->has_filler, type) ? layout_apply(&r->layouts, type, LAYOUT_NONE) : type;
}

static Inst *memory_type(Retype *r, const Inst *origin, SpvStorageClass storage, Inst *type)
{
    (void)origin;
    if (storage == SpvStorageClassFunction)
        return value_type(r, type);
    if (!storage_needs_layout(r->module, storage, type))
        return type;
    return pad(r, type, NULL, storage != SpvStorageClassPhysicalStorageBuffer);
}

void pad_array_elements(const PassRun *run)
{
    static const RetypePolicy policy = {.memory = memory_type, .value = value_type};
    Map empty = {.arena = run->module->scratch};
    Padder padder = {empty, empty, empty};
    retype_module(run->module, &policy, &padder);
}
