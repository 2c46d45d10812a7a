/* How a new type holds the parts of an old one. Only a struct that this run made can differ in
 * shape, so its record tells how to read it, whatever it is compared with. */
#include "rewrite/retype/internal.h"

/* Conversions may spell out this many parts for each instruction, and some more. */
#define PARTS_PER_INST 64
#define PARTS_ALLOWANCE (1 << 19)

typedef struct Shape {
    bool is_box;
    const uint32_t *places;
    uint32_t old_count;
} Shape;

Retype retype_new(Module *module, const RetypePolicy *policy, void *data)
{
    Retype r = {.module = module, .policy = policy, .data = data, .layouts = layouts_new(module)};
    r.shapes = r.values = r.pointers = r.old_pointees = r.constants = r.matches = r.derived =
        (Map){.arena = module->scratch};
    r.parts_left = PARTS_ALLOWANCE;
    return r;
}

/* Composite constants are converted too. Debug information adds only scalar ones. */
void allow_parts_for_module(Retype *r)
{
    uint64_t size = code_size(r->module);
    EACH_GLOBAL(global, r->module)
        size += global->opcode == SpvOpConstantComposite;
    r->parts_left += size * PARTS_PER_INST;
}

static void declare(Retype *r, Inst *type, Shape shape)
{
    Shape *kept = NEW(r->module->scratch, Shape);
    *kept = shape;
    map_put(&r->shapes, type, kept);
    r->has_filler |= type->operand_count > shape.old_count;
}

void retype_box(Retype *r, Inst *box)
{
    declare(r, box, (Shape){true, NULL, 1});
}

void retype_members(Retype *r, Inst *type, const uint32_t *places, uint32_t count)
{
    declare(r, type, (Shape){false, places, count});
}

static const Shape *shape_of(const Retype *r, const Inst *type)
{
    return type->opcode == SpvOpTypeStruct ? map_get(&r->shapes, type) : NULL;
}

bool is_box(const Retype *r, const Inst *type)
{
    const Shape *shape = shape_of(r, type);
    return shape && shape->is_box;
}

bool is_box_for(const Retype *r, const Inst *type, const Inst *other)
{
    return is_box(r, type) || (type->opcode == SpvOpTypeArray && type_is_scalar(other));
}

uint32_t old_part_count(const Retype *r, const Inst *type)
{
    const Shape *shape = shape_of(r, type);
    return shape ? shape->old_count : type_element_count(type);
}

uint32_t part_place(const Retype *r, const Inst *type, uint32_t old_index)
{
    const Shape *shape = shape_of(r, type);
    return shape && shape->places ? shape->places[old_index] : old_index;
}

static bool match_logically(Retype *r, const Inst *a, const Inst *b)
{
    if (a == b)
        return true;
    if (a->opcode != b->opcode || a->operand_count != b->operand_count ||
        !(a->opcode == SpvOpTypeStruct ||
          (a->opcode == SpvOpTypeArray && inst_arg(a, 1) == inst_arg(b, 1))))
        return false;
    const Shape *shape = shape_of(r, a);
    if (shape && (shape->places || shape->old_count != a->operand_count))
        return false;
    bool *known = map_get2(&r->matches, a, b->index);
    if (!known) {
        known = NEW(r->module->scratch, bool);
        *known = true;
        for (uint32_t i = 0; i < type_part_count(a) && *known; i++)
            *known = match_logically(r, inst_arg(a, i), inst_arg(b, i));
        map_put2(&r->matches, a, b->index, known);
    }
    return *known;
}

bool can_copy_logically(Retype *r, const Inst *a, const Inst *b)
{
    return r->module->version >= SPIRV_VERSION(1, 4) && match_logically(r, a, b);
}

void require_same_shape(Retype *r, const Inst *a, const Inst *b)
{
    if (a->opcode != b->opcode || !type_is_aggregate(a) || a->opcode == SpvOpTypeRuntimeArray ||
        old_part_count(r, a) != old_part_count(r, b))
        context_fail(r->module->context, FAILURE_REFUSED, "a value of type %s cannot become a %s",
                     inst_describe(r->module, a), inst_describe(r->module, b));
}

void spend_parts(Retype *r, const Inst *type, uint32_t count)
{
    if (count >= r->parts_left || count > UINT16_MAX - 3)
        context_fail(r->module->context, FAILURE_REFUSED,
                     "values of type %s have too many parts to convert one by one",
                     inst_describe(r->module, type));
    r->parts_left -= count + 1;
}
