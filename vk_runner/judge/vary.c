/* Makes new inputs from old ones, for the search.
 *
 * The unit of change is a column: one member of a buffer or one lane of it, in every element of the
 * arrays around it, such as the `radius` of all lights or the alpha of all texels. Changing a whole
 * column reaches the element that the shader reads, without knowing which that is. */
#include <math.h>

#include "ir/cfg.h"
#include "ir/constant.h"
#include "ir/traits.h"
#include "vk_runner/judge/search.h"
#include "vk_runner/shaders/shaders.h"

enum {
    VECTOR_LANES = 4,
    /* Larger floats overflow a half, and swallow what is added to them. */
    LARGEST_FLOAT = 60000,
};

typedef struct {
    const Shape *scalar;
    bool holds_float_bits;
    WordList offsets; /* in the memory */
} Column;

struct Varier {
    const Rig *rig;
    uint64_t state;
    VEC(Column *) columns;
    uint32_t first_constant, constant_count; /* the columns of specialization constants */
    /* The constants that the code compares with. */
    VEC(uint64_t) integers;
    VEC(double) floats;
};

uint32_t random_below(Varier *v, uint32_t limit)
{
    v->state = mix(v->state, 0);
    return (uint32_t)(v->state >> 32) % limit;
}

/* --- What there is to change, and to draw from --- */

typedef struct {
    Varier *v;
    Map columns;
    uint32_t resource;
} Finder;

static bool add_to_column(void *data, const Shape *scalar, size_t offset, const Path *path)
{
    Finder *f = data;
    const Rig *rig = f->v->rig;
    if (scalar->kind == SHAPE_ADDRESS || scalar->kind == SHAPE_BITS ||
        may_be_cast(rig, scalar, offset, path))
        return true;
    bool is_lane = path && path->container->count && path->container->count <= VECTOR_LANES;
    Column *column = MAP_RECORD(Column, &f->columns, scalar, is_lane ? path->index : 0);
    if (!column->scalar)
        VEC_PUSH(&rig->context->arena, f->v->columns, column);
    column->scalar = scalar;
    column->holds_float_bits = rig->regions.items[f->resource].holds_float_bits;
    VEC_PUSH(&rig->context->arena, column->offsets,
             (uint32_t)(rig->resources.items[f->resource].offset + offset));
    return true;
}

static void find_columns(Varier *v, bool of_constants)
{
    const Rig *rig = v->rig;
    Finder f = {.v = v, .columns.arena = &rig->context->arena};
    for (; f.resource < rig->resources.count; f.resource++) {
        const Region *region = &rig->regions.items[f.resource];
        if ((of_constants ? region->contents == CONTENTS_CONSTANTS : region_is_seeded(region)) &&
            region->shapes[ORIGINAL])
            shape_walk(region->shapes[ORIGINAL], rig->resources.items[f.resource].size,
                       add_to_column, &f);
    }
}

static void add_constant(Varier *v, Module *module, Inst *constant)
{
    const Inst *scalar = type_scalar(constant->type);
    for (uint32_t lane = 0; type_is_scalar(scalar) && lane < type_lanes(constant->type); lane++) {
        const Inst *part =
            constant->type == scalar ? constant : const_element(module, constant, lane);
        if (part->opcode != SpvOpConstant)
            continue;
        uint64_t bits = const_bits(part);
        if (scalar->opcode == SpvOpTypeInt)
            VEC_PUSH(module->arena, v->integers, (uint64_t)as_signed(bits, type_width(scalar)));
        else if (!(scalar->contents & CONTAINS_ENCODED_FLOAT) &&
                 fabs(float_from_bits(bits, type_width(scalar) / 8)) <= LARGEST_FLOAT)
            VEC_PUSH(module->arena, v->floats, float_from_bits(bits, type_width(scalar) / 8));
    }
}

/* Masks and the bounds of a minimum or a clamp are compared with as well, in effect. */
static bool tests_its_operands(const Inst *inst)
{
    enum GLSLstd450 op = inst_glsl_op(inst);
    SpvOp opcode = inst->opcode == SpvOpSpecConstantOp ? inst_literal(inst, 0) : inst->opcode;
    return opcode_compares_numbers(opcode) || opcode == SpvOpBitwiseAnd ||
           (op >= GLSLstd450FMin && op <= GLSLstd450SmoothStep);
}

static void add_tested_constants(Varier *v, Module *module, const Inst *inst, Map *seen)
{
    EACH_OPERAND(operand, inst)
        if (operand->def && inst_is_constant(operand->def) && tests_its_operands(inst) &&
            map_add(seen, operand->def))
            add_constant(v, module, operand->def);
}

static void find_constants(Varier *v, const Interface *interface)
{
    Module *module = interface->module;
    Map seen = {.arena = module->arena};
    EACH(Function, function, interface->functions) {
        EACH_FUNCTION_INST(inst, function) {
            for (uint32_t i = 1; inst->opcode == SpvOpSwitch && i < inst->block->succs.count; i++)
                VEC_PUSH(module->arena, v->integers, switch_case_value(inst, i - 1));
            add_tested_constants(v, module, inst, &seen);
        }
    }
    EACH_GLOBAL(global, module)
        add_tested_constants(v, module, global, &seen);
}

Varier *varier_create(const Rig *rig, bool varies_resources)
{
    Arena *arena = &rig->context->arena;
    Varier *v = NEW(arena, Varier);
    *v = (Varier){.rig = rig, .state = rig->options->seed};
    /* An external texture's inputs must stay within what its lowering preserves. */
    if (varies_resources && !has_external_textures(rig))
        find_columns(v, false);
    VEC_PUSH(arena, v->integers, 1);
    VEC_PUSH(arena, v->floats, 1);
    find_constants(v, rig->interfaces[ORIGINAL]);
    return v;
}

void varier_add_constants(Varier *v)
{
    v->first_constant = v->columns.count;
    find_columns(v, true);
    v->constant_count = v->columns.count - v->first_constant;
}

bool varier_is_empty(const Varier *v)
{
    return !v->columns.count;
}

/* --- Values --- */

/* Half of the time 0, else -1 or 1. */
static int random_nudge(Varier *v)
{
    static const int nudges[] = {0, 0, -1, 1};
    return nudges[random_below(v, COUNT_OF(nudges))];
}

static double random_unit(Varier *v)
{
    return (random_below(v, 1 << 20) + 1.0) / (1 << 20);
}

/* Some input of the same kind, float or integer; false if a few tries find none. */
static bool pick_other(Varier *v, bool is_float, const uint8_t *memory, const Shape **scalar,
                       uint64_t *bits)
{
    for (int tries = 0; tries < 4; tries++) {
        const Column *other = v->columns.items[random_below(v, v->columns.count)];
        *scalar = other->scalar;
        *bits = scalar_load(other->scalar,
                            memory + other->offsets.items[random_below(v, other->offsets.count)]);
        if ((other->scalar->kind == SHAPE_FLOAT) == is_float)
            return true;
    }
    return false;
}

static double draw_float(Varier *v, Source source, const uint8_t *memory)
{
    static const double edges[] = {0, 0, 1, 1, -1, 0.5, 2};
    const Shape *other;
    uint64_t bits;
    double sign = random_below(v, 3) ? 1 : -1;
    switch (source) {
    case SOURCE_EDGES:
        return edges[random_below(v, COUNT_OF(edges))];
    case SOURCE_SIGNED:
        return 2 * random_unit(v) - 1;
    case SOURCE_MEDIUM:
        return 32 * random_unit(v);
    case SOURCE_WIDE:
        return sign * exp2(16 * random_unit(v) - 8);
    case SOURCE_POWERS:
        return ldexp(sign, (int)random_below(v, 12) - 8);
    case SOURCE_CONSTANTS:
        sign = 1 + random_nudge(v) / 16.0;
        return sign * v->floats.items[random_below(v, v->floats.count)];
    case SOURCE_OTHERS:
        return pick_other(v, true, memory, &other, &bits) ? float_from_bits(bits, other->size) : 0;
    default:
        return random_unit(v);
    }
}

static uint64_t draw_integer(Varier *v, Source source, const Shape *scalar, const uint8_t *memory)
{
    uint64_t bits = random_below(v, 8);
    switch (source) {
    case SOURCE_EDGES:
        return bits == 0 && scalar->kind == SHAPE_SINT ? UINT64_MAX : bits % 2;
    case SOURCE_SIGNED:
        return bits - random_below(v, 8);
    case SOURCE_MEDIUM:
        return 1 + random_below(v, 40);
    case SOURCE_WIDE:
        return mix(v->state, 1) >>
               (bits % 2 ? 0 : 63 - random_below(v, 8 * (uint32_t)scalar->size));
    case SOURCE_POWERS:
        return (uint64_t)1 << random_below(v, bits % 2 ? 8 : 8 * (uint32_t)scalar->size);
    case SOURCE_CONSTANTS:
        bits = v->integers.items[random_below(v, v->integers.count)];
        return bits + (uint64_t)random_nudge(v);
    case SOURCE_OTHERS:
        return pick_other(v, false, memory, &scalar, &bits) ? bits + (uint64_t)random_nudge(v) : 0;
    default:
        return bits;
    }
}

static uint64_t draw(Varier *v, const Column *column, Source source, bool as_floats,
                     const uint8_t *memory)
{
    const Shape *scalar = column->scalar;
    if (scalar->kind == SHAPE_FLOAT) {
        double value = draw_float(v, source, memory);
        return float_to_bits(scalar->unit_range ? fmin(fabs(value), 1) : value, scalar->size);
    }
    /* Arbitrary bits would be NaNs and denormals, which a rewrite need not preserve. */
    if (as_floats || (column->holds_float_bits && source == SOURCE_WIDE)) {
        uint64_t signs = source == SOURCE_SIGNED ? 0x8000800080008000U : 0;
        uint64_t bits = mix(v->state, random_below(v, 2));
        return random_float_bits(bits) | (bits & signs);
    }
    return draw_integer(v, source, scalar, memory);
}

static uint64_t draw_nearby(Varier *v, const Column *column, uint64_t bits)
{
    const Shape *scalar = column->scalar;
    if (scalar->kind == SHAPE_FLOAT) {
        double value = float_from_bits(bits, scalar->size) * (0.875 + random_unit(v) / 4);
        return float_to_bits(
            fmin(fmax(value, -LARGEST_FLOAT), scalar->unit_range ? 1 : LARGEST_FLOAT),
            scalar->size);
    }
    if (column->holds_float_bits)
        return bits ^ 1;
    return random_below(v, 2) ? bits + (uint64_t)random_nudge(v)
                              : bits ^ (uint64_t)1 << random_below(v, 8 * (uint32_t)scalar->size);
}

/* --- Changes --- */

typedef enum {
    SPREAD_EACH, /* every element gets a value of its own */
    SPREAD_SAME, /* all get the same one */
    SPREAD_SOME, /* one in four gets a value of its own */
    SPREAD_COUNT
} Spread;

static void change_column(Varier *v, const Column *column, Source source, Spread spread,
                          uint8_t *memory)
{
    bool as_floats = column->holds_float_bits && random_below(v, 3);
    uint64_t same = draw(v, column, source, as_floats, memory);
    for (uint32_t i = 0; i < column->offsets.count; i++) {
        if (spread == SPREAD_SOME && column->offsets.count > 1 && random_below(v, 4))
            continue;
        uint8_t *at = memory + column->offsets.items[i];
        uint64_t bits = same;
        if (source == SOURCE_NEARBY)
            bits = draw_nearby(v, column, scalar_load(column->scalar, at));
        else if (spread != SPREAD_SAME)
            bits = draw(v, column, source, as_floats, memory);
        scalar_store(column->scalar, at, bits);
    }
}

void vary_all(Varier *v, Source source, uint8_t *memory)
{
    EACH(Column, column, v->columns)
        change_column(v, column, source, SPREAD_EACH, memory);
}

/* Most columns decide no branch, so it pays to change up to half of them at once. The lanes of a
 * vector lie side by side, and are often tested together. */
void vary_some(Varier *v, uint8_t *memory)
{
    uint32_t changes = 1 + random_below(v, (v->columns.count >> (1 + random_below(v, 4))) + 1);
    while (changes) {
        uint32_t at = random_below(v, v->columns.count);
        if (v->constant_count && random_below(v, 4) == 0)
            at = v->first_constant + random_below(v, v->constant_count);
        uint32_t length = random_below(v, 3) ? 1 : 1 + random_below(v, VECTOR_LANES);
        /* Nothing but the code's own constants passes a test for equality with one. */
        Source source =
            random_below(v, 6) ? (Source)random_below(v, SOURCE_COUNT) : SOURCE_CONSTANTS;
        Spread spread = (Spread)random_below(v, SPREAD_COUNT);
        for (uint32_t end = MIN(at + length, v->columns.count); at < end; at++)
            change_column(v, v->columns.items[at], source, spread, memory);
        changes -= MIN(changes, length);
    }
}

/* An index meets the end of an array only at some lengths. */
void vary_lengths(Varier *v, Launch *launch)
{
    if (random_below(v, launch->short_ranges ? 2 : 16))
        return;
    launch->short_ranges = random_below(v, 4) != 0;
    launch->added_elements = random_below(v, 32);
}
