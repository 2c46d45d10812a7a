/* Reading a part of a composite: follow it back to where it was put in. */
#include "ir/builtin.h"
#include "passes/optimize/fold/rules.h"

/* How far one extraction looks back. Past this it stays as it is, which keeps the work linear. */
#define MAX_STEPS 96

/* A part of a value. The indices are stacked: the outermost is last. */
typedef struct Place {
    Inst *whole;
    uint32_t depth;
    uint32_t indices[MAX_PATH];
} Place;

static uint32_t *outer_index(Place *place)
{
    return &place->indices[place->depth - 1];
}

static bool through_extract(Place *place, const Inst *extract)
{
    if (place->depth + extract->operand_count - 1 > MAX_PATH)
        return false;
    for (uint32_t i = extract->operand_count; i-- > 1;)
        place->indices[place->depth++] = inst_literal(extract, i);
    place->whole = inst_arg(extract, 0);
    return true;
}

static bool through_insert(Place *place, const Inst *insert)
{
    uint32_t length = insert->operand_count - 2;
    for (uint32_t i = 0; i < length; i++) {
        if (i == place->depth) /* the insertion changed some of the part */
            return false;
        if (inst_literal(insert, i + 2) != place->indices[place->depth - 1 - i]) {
            place->whole = inst_arg(insert, 1);
            return true;
        }
    }
    place->whole = inst_arg(insert, 0);
    place->depth -= length;
    return true;
}

static bool through_construct(Place *place, const Inst *construct)
{
    uint32_t *index = outer_index(place);
    if (construct->operand_count == type_element_count(construct->type)) {
        Inst *part = inst_arg(construct, *index);
        if (construct->type->opcode == SpvOpTypeVector && !type_is_scalar(part->type))
            return false; /* a vector of one component */
        place->whole = part;
        place->depth--;
        return true;
    }
    if (construct->type->opcode != SpvOpTypeVector || inst_has_unusual_vector(construct))
        return false;
    uint32_t i = 0;
    while (*index >= type_lanes(inst_arg(construct, i)->type))
        *index -= type_lanes(inst_arg(construct, i++)->type);
    place->whole = inst_arg(construct, i);
    place->depth -= place->whole->type->opcode != SpvOpTypeVector;
    return true;
}

static bool through_shuffle(Folder *f, Place *place, const Inst *shuffle)
{
    if (shuffle->type->opcode != SpvOpTypeVector) /* the index is not known to be in range */
        return false;
    uint32_t *index = outer_index(place), pick = inst_literal(shuffle, *index + 2);
    uint32_t split = type_element_count(inst_arg(shuffle, 0)->type);
    if (pick == UNDEFINED_LANE) {
        *place = (Place){.whole = const_poison(f->module, type_scalar(shuffle->type))};
        return true;
    }
    if (split == 0)
        return false;
    place->whole = inst_arg(shuffle, pick >= split);
    *index = pick < split ? pick : pick - split;
    return true;
}

static const Inst *part_type(const Inst *type, const Place *place)
{
    for (uint32_t i = place->depth; type && i-- > 0;)
        type = type_element(type, place->indices[i]);
    return type;
}

static bool through_logical_copy(Place *place, const Inst *copy)
{
    if (part_type(inst_arg(copy, 0)->type, place) != part_type(copy->type, place))
        return false;
    place->whole = inst_arg(copy, 0);
    return true;
}

static bool through_constant(Folder *f, Place *place)
{
    Inst *part = const_element(f->module, place->whole, *outer_index(place));
    if (!part || is_hidden_extent(place->whole, part))
        return false;
    place->whole = part;
    place->depth--;
    return true;
}

static bool step_back(Folder *f, Place *place)
{
    const Inst *whole = place->whole;
    switch (whole->opcode) {
    case SpvOpCompositeExtract:
        return through_extract(place, whole);
    case SpvOpCompositeInsert:
        return through_insert(place, whole);
    case SpvOpCompositeConstruct:
        return through_construct(place, whole);
    case SpvOpVectorShuffle:
        return through_shuffle(f, place, whole);
    case SpvOpCopyLogical:
        return through_logical_copy(place, whole);
    case SpvOpCompositeConstructReplicateEXT:
        place->whole = inst_arg(whole, 0);
        place->depth--;
        return true;
    default:
        return (!whole->block || is_undef(whole)) && through_constant(f, place);
    }
}

static Inst *rewrite_to_place(Folder *f, Inst *extract, const Place *place)
{
    Arg args[1 + MAX_PATH] = {ID(place->whole)};
    for (uint32_t i = 0; i < place->depth; i++)
        args[i + 1] = LIT(place->indices[place->depth - 1 - i]);
    return rewrite(f, extract, SpvOpCompositeExtract, args, place->depth + 1);
}

/* extract(construct(a, b), 1) => b, and likewise through inserts, shuffles, copies and constants.
 * extract(extract(x, i), j) => extract(x, i, j) only if the inner one has no other user. Otherwise
 * it would hide from the rules for vectors that several lanes come from the same vector. */
Inst *fold_extract(Folder *f, Inst *extract)
{
    const Inst *whole = inst_arg(extract, 0);
    if (whole->block && !opcode_moves_values(whole->opcode) &&
        whole->opcode != SpvOpCompositeConstructReplicateEXT && !is_undef(whole))
        return NULL;
    Place place = {0}, best;
    if (!through_extract(&place, extract))
        return NULL;
    best = place;
    for (uint32_t steps = 0; place.depth > 0; steps++) {
        bool is_shared =
            place.whole->opcode == SpvOpCompositeExtract && !is_used_only_by(place.whole, extract);
        if (steps == MAX_STEPS)
            return NULL;
        if (!step_back(f, &place))
            break;
        if (!is_shared || place.depth == 0)
            best = place;
    }
    if (best.depth == 0)
        return best.whole;
    return best.whole == inst_arg(extract, 0) ? NULL : rewrite_to_place(f, extract, &best);
}

/* v[c] => extract(v, c), and splat(x)[i] => x. */
Inst *fold_extract_dynamic(Folder *f, Inst *extract)
{
    Inst *vector = inst_arg(extract, 0);
    uint32_t index;
    if (const_as_index(inst_arg(extract, 1), &index) && index < type_element_count(vector->type))
        return rewrite(f, extract, SpvOpCompositeExtract, ARGS(ID(vector), LIT(index)));
    if (vector->opcode == SpvOpVectorInsertDynamic && inst_arg(vector, 2) == inst_arg(extract, 1))
        return inst_arg(vector, 1);
    return splat_scalar(f, vector);
}
