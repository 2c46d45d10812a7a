/* Types are DAGs, so every fork is remembered. A matrix takes its stride and majorness from the
 * nearest member that holds it, so that member (`holder`) travels down through arrays. */
#include "rewrite/layout.h"

#define RULE_BITS 3

Inst *array_like(Module *module, Inst *array, Inst *element, uint32_t stride)
{
    if (element == inst_arg(array, 0) && stride == array->array_stride)
        return array;
    /* OpCopyLogical wants the same length id, not just the same length. */
    Inst *length = array->opcode == SpvOpTypeArray ? inst_arg(array, 1) : NULL;
    return type_array(module, element, length, stride);
}

Inst *type_with_parts(Module *module, Inst *type, Inst *const *parts)
{
    if (type_is_array(type))
        return array_like(module, type, parts[0], type->array_stride);
    for (uint32_t i = 0; i < type->operand_count; i++) {
        if (parts[i] != inst_arg(type, i))
            return type_struct_like(module, type, parts);
    }
    return type;
}

static bool holds_bare_matrix(const Inst *type)
{
    while (type_is_array(type))
        type = inst_arg(type, 0);
    return type->opcode == SpvOpTypeMatrix;
}

uint64_t matrix_layout_key(const Inst *type, const Member *holder)
{
    return holder && holds_bare_matrix(type) ? (uint64_t)holder->matrix_stride << 2 | holder->order
                                             : 0;
}

void layout_as_first_member(Inst *wrapper, const Member *holder)
{
    Member *member = &wrapper->members[0];
    wrapper->flags |= STRUCT_EXPLICIT_LAYOUT;
    member->has_offset = true;
    if (holder && holds_bare_matrix(inst_arg(wrapper, 0))) {
        member->matrix_stride = holder->matrix_stride;
        member->order = holder->order;
    }
}

void drop_moved_matrix_layout(Inst *type)
{
    for (uint32_t i = 0; i < type->operand_count; i++) {
        if (!holds_bare_matrix(inst_arg(type, i))) {
            type->members[i].matrix_stride = 0;
            type->members[i].order = MATRIX_UNSPECIFIED;
        }
    }
}

/* --- Forking --- */

static _Noreturn void refuse(const Layouts *layouts, const char *reason)
{
    context_fail(layouts->module->context, FAILURE_REFUSED, "cannot lay out %s: %s",
                 inst_describe(layouts->module, layouts->subject), reason);
}

static void require_known_size(const Layouts *layouts, const Inst *type)
{
    if (type->contents & CONTAINS_SPEC_ARRAY)
        refuse(layouts, "it holds an array whose length is a specialization constant");
    if (type->contents & (CONTAINS_HANDLE | CONTAINS_OTHER | CONTAINS_LOGICAL_POINTER))
        refuse(layouts, "it holds an opaque type, which has no size");
}

static uint32_t as_offset(const Layouts *layouts, uint64_t bytes)
{
    if (bytes > UINT32_MAX)
        refuse(layouts, "it is larger than 4 GiB");
    return (uint32_t)bytes;
}

static bool is_explicit(LayoutRule rule)
{
    return rule >= LAYOUT_STD140;
}

static Inst *fork_type(Layouts *layouts, Inst *type, const Member *holder, LayoutRule rule,
                       bool nested);

static Inst *fork_array(Layouts *layouts, Inst *array, const Member *holder, LayoutRule rule)
{
    Inst *element = fork_type(layouts, inst_arg(array, 0), holder, rule, true);
    uint32_t stride = rule == LAYOUT_NONE ? 0 : array->array_stride;
    if (is_explicit(rule) && !stride) {
        require_known_size(layouts, array);
        Extent extent = layout_extent(layouts, element, holder, rule);
        uint64_t size = extent.size ? extent.size : 1; /* an empty struct still takes a step */
        stride = as_offset(layouts, round_up(size, aggregate_alignment(extent.alignment, rule)));
    }
    return array_like(layouts->module, array, element, stride);
}

static void complete_matrix_layout(Member *member, Inst *type, LayoutRule rule)
{
    if (!holds_bare_matrix(type))
        return;
    if (member->order == MATRIX_UNSPECIFIED)
        member->order = MATRIX_COLUMN_MAJOR;
    matrix_extent(type_without_arrays(type), member, rule, &member->matrix_stride);
}

/* A member without an offset follows the one before it, and must end before the next given one. */
static void complete_offsets(Layouts *layouts, Inst *const *parts, Member *members, uint32_t count,
                             LayoutRule rule)
{
    uint64_t next = 0;
    bool follows_computed = false;
    for (uint32_t i = 0; i < count; i++) {
        Extent extent = layout_extent(layouts, parts[i], &members[i], rule);
        if (members[i].has_offset && follows_computed && members[i].offset < next)
            refuse(layouts, "a member without an offset does not fit before the next one");
        follows_computed = !members[i].has_offset;
        if (follows_computed) {
            require_known_size(layouts, parts[i ? i - 1 : 0]);
            members[i].offset = as_offset(layouts, round_up(next, extent.alignment));
            members[i].has_offset = true;
        }
        next = member_end(members[i].offset, parts[i], extent, rule);
    }
}

#define LAYOUT_FLAGS (STRUCT_BLOCK | STRUCT_BUFFER_BLOCK | STRUCT_EXPLICIT_LAYOUT)

static bool struct_is(const Inst *type, Inst *const *parts, const Member *members, uint32_t flags)
{
    for (uint32_t i = 0; i < type->operand_count; i++) {
        const Member *own = &type->members[i];
        if (inst_arg(type, i) != parts[i] || own->has_offset != members[i].has_offset ||
            own->offset != members[i].offset || own->order != members[i].order ||
            own->matrix_stride != members[i].matrix_stride)
            return false;
    }
    return (type->flags & LAYOUT_FLAGS) == flags;
}

/* The struct itself, or its one fork, that has these parts. Each fork leads to the next. */
static Inst *struct_variant(Layouts *layouts, Inst *type, Inst *const *parts, const Member *members,
                            uint32_t flags)
{
    Inst *variant = type;
    while (!struct_is(variant, parts, members, flags)) {
        Inst *next = map_get(&layouts->variants, variant);
        if (!next) {
            next = type_struct_like(layouts->module, type, parts);
            memcpy(next->members, members, type->operand_count * sizeof(Member));
            next->flags = (uint16_t)((next->flags & ~LAYOUT_FLAGS) | flags);
            map_put(&layouts->variants, variant, next);
        }
        variant = next;
    }
    return variant;
}

static Inst *fork_struct(Layouts *layouts, Inst *type, LayoutRule rule, bool nested)
{
    uint32_t count = type->operand_count;
    Inst **parts = NEW_ARRAY(layouts->module->scratch, Inst *, count);
    Member *members = NEW_ARRAY(layouts->module->scratch, Member, count);
    bool lacks_offset = false;
    for (uint32_t i = 0; i < count; i++) {
        members[i].annotations = type->members[i].annotations;
        if (is_explicit(rule)) {
            members[i] = type->members[i];
            lacks_offset |= !members[i].has_offset;
            complete_matrix_layout(&members[i], inst_arg(type, i), rule);
        }
        parts[i] = fork_type(layouts, inst_arg(type, i), &members[i], rule, true);
    }
    if (lacks_offset)
        complete_offsets(layouts, parts, members, count, rule);
    uint32_t flags = is_explicit(rule) && count ? STRUCT_EXPLICIT_LAYOUT : 0;
    if (rule == LAYOUT_INTERFACE || (is_explicit(rule) && !nested))
        flags |= type->flags & (STRUCT_BLOCK | STRUCT_BUFFER_BLOCK);
    return struct_variant(layouts, type, parts, members, flags);
}

static Inst *fork_type(Layouts *layouts, Inst *type, const Member *holder, LayoutRule rule,
                       bool nested)
{
    if (!type_is_aggregate(type))
        return type;
    uint64_t key = (matrix_layout_key(type, holder) << RULE_BITS | rule) << 1 | nested;
    Inst *forked = map_get2(&layouts->forks, type, key);
    if (!forked) {
        forked = type_is_array(type) ? fork_array(layouts, type, holder, rule)
                                     : fork_struct(layouts, type, rule, nested);
        map_put2(&layouts->forks, type, key, forked);
    }
    return forked;
}

Inst *layout_apply(Layouts *layouts, Inst *type, LayoutRule rule)
{
    if (!layouts->subject)
        layouts->subject = type;
    return fork_type(layouts, type, NULL, rule, false);
}
