/* Building and copying structs, arrays and matrices. Vectors go on to lanes.c. */
#include "passes/optimize/fold/rules.h"

static bool same_indices(const Inst *a, uint32_t a_first, const Inst *b, uint32_t b_first,
                         uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (inst_literal(a, a_first + i) != inst_literal(b, b_first + i))
            return false;
    return true;
}

/* construct(constants) => a constant. Undefined parts become zero. */
static Inst *construct_constant(Folder *f, Inst *construct)
{
    uint32_t count = construct->operand_count, undefined = 0, poisoned = 0;
    EACH_OPERAND(operand, construct) {
        if (!inst_is_constant(operand->def) && !is_undef(operand->def))
            return NULL;
        undefined += is_undef(operand->def);
        poisoned += inst_is_poison(operand->def);
    }
    if (count == 0 || (construct->type->contents & ~PLAIN_CONTENTS))
        return NULL;
    if (undefined == count)
        return const_undefined(f->module, construct->type, poisoned == count);
    Inst **parts = NEW_ARRAY(f->module->scratch, Inst *, count);
    for (uint32_t i = 0; i < count; i++) {
        Inst *part = inst_arg(construct, i);
        parts[i] = is_undef(part) ? const_zero(f->module, part->type) : part;
    }
    return fold_evaluate(f, construct, parts);
}

static const Inst *without_logical_copy(const Inst *value)
{
    return value->opcode == SpvOpCopyLogical ? inst_arg(value, 0) : value;
}

/* The first part's extraction, if part i is element i of one and the same composite for every i. */
static const Inst *common_extraction(const Inst *construct)
{
    const Inst *first = without_logical_copy(inst_arg(construct, 0));
    for (uint32_t i = 0; i < construct->operand_count; i++) {
        const Inst *part = without_logical_copy(inst_arg(construct, i));
        if (part->opcode != SpvOpCompositeExtract || part->operand_count != first->operand_count ||
            part->operand_count < 2 || inst_arg(part, 0) != inst_arg(first, 0) ||
            inst_literal(part, part->operand_count - 1) != i ||
            !same_indices(part, 1, first, 1, part->operand_count - 2))
            return NULL;
    }
    return first;
}

/* For two types whose elements are known to match logically. */
static bool can_copy_logically(const Folder *f, const Inst *from, const Inst *to)
{
    return f->module->version >= SPIRV_VERSION(1, 4) && from->opcode == to->opcode &&
           !((from->contents | to->contents) & ~PLAIN_CONTENTS) && !is_storage_only(f, from) &&
           (to->opcode == SpvOpTypeStruct ||
            (to->opcode == SpvOpTypeArray && inst_arg(from, 1) == inst_arg(to, 1)));
}

/* construct(x[0], x[1], ...) => x, or its logical copy if only the layout differs. */
static Inst *construct_from_source(Folder *f, Inst *construct)
{
    const Inst *first = construct->operand_count ? common_extraction(construct) : NULL;
    if (!first || first->operand_count > MAX_PATH)
        return NULL;
    Inst *source = inst_arg(first, 0), *type = source->type;
    Arg path[MAX_PATH] = {ID(source)};
    uint32_t length = first->operand_count - 1;
    for (uint32_t i = 1; i < length; i++) {
        path[i] = LIT(inst_literal(first, i));
        type = type_element(type, path[i].literal);
    }
    if (type_element_count(type) != construct->operand_count)
        return NULL;
    if (type == construct->type)
        return length == 1 ? source : rewrite(f, construct, SpvOpCompositeExtract, path, length);
    if (!can_copy_logically(f, type, construct->type))
        return NULL;
    if (length > 1)
        source = emit(f, construct, SpvOpCompositeExtract, type, path, length);
    return rewrite1(f, construct, SpvOpCopyLogical, source);
}

Inst *fold_construct(Folder *f, Inst *construct)
{
    if (construct->type->opcode == SpvOpTypeVector)
        return FIRST_RULE(f, construct, construct_from_source, fold_vector_lanes, fold_join_lanes);
    return FIRST_RULE(f, construct, construct_constant, construct_from_source);
}

/* insert(x[p], x, p) => x, and insert(undef, x, p) => x. */
static Inst *insert_nothing_new(Folder *f, Inst *insert)
{
    (void)f;
    const Inst *part = inst_arg(insert, 0);
    Inst *whole = inst_arg(insert, 1);
    uint32_t length = insert->operand_count - 2;
    bool is_there = part->opcode == SpvOpCompositeExtract && inst_arg(part, 0) == whole &&
                    part->operand_count == length + 1 && same_indices(part, 1, insert, 2, length);
    return is_there || may_replace_undef(part, whole) ? whole : NULL;
}

/* insert(b, insert(a, x, p...), p) => insert(b, x, p). */
static Inst *insert_over_insert(Folder *f, Inst *insert)
{
    const Inst *earlier = inst_arg(insert, 1);
    if (earlier->opcode != SpvOpCompositeInsert || earlier->operand_count < insert->operand_count ||
        !same_indices(earlier, 2, insert, 2, insert->operand_count - 2))
        return NULL;
    return rewrite_operand(f, insert, 1, inst_arg(earlier, 1));
}

/* Whether the elements of `whole` are at hand, and `user` may take over listing them. */
static bool is_listed(const Inst *whole, const Inst *user)
{
    if (whole->opcode == SpvOpCompositeConstruct)
        return is_used_only_by(whole, user) &&
               whole->operand_count == type_element_count(whole->type);
    return (inst_is_constant(whole) || is_undef(whole)) &&
           !(whole->type->contents & ~PLAIN_CONTENTS);
}

static Inst *listed_element(Folder *f, Inst *whole, uint32_t index)
{
    return whole->opcode == SpvOpCompositeConstruct ? inst_arg(whole, index)
                                                    : const_element(f->module, whole, index);
}

static bool is_shallow_insert(const Inst *inst)
{
    return inst->opcode == SpvOpCompositeInsert && inst->operand_count == 3;
}

static bool chain_goes_on(const Inst *insert)
{
    return inst_has_one_use(insert) && is_shallow_insert(insert->uses->user) &&
           use_index(insert->uses) == 1;
}

/* insert(b, insert(a, whole, 0), 1) => construct(a, b), if the inserts set every element or `whole`
 * lists the others. So that the work stays linear, only the last insert of a chain tries this, and
 * only if the aggregate is not much larger than the chain is long. */
static Inst *insert_chain(Folder *f, Inst *insert)
{
    uint32_t count = type_element_count(insert->type), length = 1;
    if (!is_shallow_insert(insert) || chain_goes_on(insert) || count == 0 || count > MAX_LISTED)
        return NULL;
    const Inst *oldest = insert;
    for (; length < 2 * count && is_shallow_insert(inst_arg(oldest, 1)) &&
           chain_goes_on(inst_arg(oldest, 1));
         length++)
        oldest = inst_arg(oldest, 1);
    Inst *base = inst_arg(oldest, 1);
    bool has_rest = is_listed(base, oldest);
    if (count > (has_rest ? MAX_LANES + 4 * length : length))
        return NULL;

    Arg parts[MAX_LISTED];
    memset(parts, 0, count * sizeof *parts);
    for (const Inst *link = insert; link != base; link = inst_arg(link, 1))
        if (!parts[inst_literal(link, 2)].def)
            parts[inst_literal(link, 2)] = ID(inst_arg(link, 0));
    for (uint32_t i = 0; i < count; i++)
        if (!parts[i].def && !(has_rest && (parts[i].def = listed_element(f, base, i))))
            return NULL;
    return rewrite(f, insert, SpvOpCompositeConstruct, parts, count);
}

/* insert(v, construct(a, b), 1, p...) => construct(a, insert(v, b, p...)), if b is listed too. */
static Inst *insert_into_element(Folder *f, Inst *insert)
{
    Inst *whole = inst_arg(insert, 1);
    uint32_t count = type_element_count(insert->type), length = insert->operand_count - 2;
    if (length < 2 || length > MAX_PATH || count == 0 || count > MAX_LANES ||
        !is_listed(whole, insert) ||
        (whole->opcode != SpvOpCompositeConstruct && !inst_is_constant(inst_arg(insert, 0)) &&
         !inst_has_one_use(insert)))
        return NULL;
    Arg parts[MAX_LANES], inner[1 + MAX_PATH];
    for (uint32_t i = 0; i < count; i++)
        if (!(parts[i] = ID(listed_element(f, whole, i))).def)
            return NULL;
    Arg *changed = &parts[inst_literal(insert, 2)];
    inner[0] = ID(inst_arg(insert, 0));
    inner[1] = *changed;
    for (uint32_t i = 1; i < length; i++)
        inner[i + 1] = LIT(inst_literal(insert, i + 2));
    *changed = ID(emit(f, insert, SpvOpCompositeInsert, changed->def->type, inner, length + 1));
    return rewrite(f, insert, SpvOpCompositeConstruct, parts, count);
}

Inst *fold_insert(Folder *f, Inst *insert)
{
    if (insert->operand_count < 3)
        return NULL;
    if (insert->type->opcode == SpvOpTypeVector)
        return FIRST_RULE(f, insert, insert_nothing_new, insert_over_insert, fold_vector_lanes);
    return FIRST_RULE(f, insert, insert_nothing_new, insert_over_insert, insert_chain,
                      insert_into_element);
}

/* v[c] = x => insert(x, v, c). */
Inst *fold_insert_dynamic(Folder *f, Inst *insert)
{
    uint32_t index;
    if (!const_as_index(inst_arg(insert, 2), &index) || index >= type_element_count(insert->type))
        return NULL;
    return rewrite(f, insert, SpvOpCompositeInsert,
                   ARGS(ID(inst_arg(insert, 1)), ID(inst_arg(insert, 0)), LIT(index)));
}

/* copy(x) => x. Before legalization, the two may differ in storage class or layout. */
Inst *fold_copy_object(Folder *f, Inst *copy)
{
    (void)f;
    Inst *source = inst_arg(copy, 0);
    return source->type == copy->type ? source : NULL;
}

/* copy(construct(a, b)) => construct(a, b) of the other type, if at most one part needs a copy. */
static Inst *copy_construct(Folder *f, Inst *copy, const Inst *source)
{
    uint32_t count = type_element_count(copy->type), copies = 0, budget = MAX_LISTED;
    if (count == 0 || count != source->operand_count || !is_used_only_by(source, copy))
        return NULL;
    Arg *parts = NEW_ARRAY(f->module->scratch, Arg, count);
    for (uint32_t i = 0; i < count; i++) {
        parts[i] = ID(
            retyped_constant(f->module, inst_arg(source, i), type_element(copy->type, i), &budget));
        copies += !parts[i].def;
    }
    if (copies > 1)
        return NULL;
    for (uint32_t i = 0; i < count; i++)
        if (!parts[i].def)
            parts[i] = ID(emit(f, copy, SpvOpCopyLogical, type_element(copy->type, i),
                               ARGS(ID(inst_arg(source, i)))));
    return rewrite(f, copy, SpvOpCompositeConstruct, parts, count);
}

/* Logical copies of logical copies, of constructions and of constants. Image casts fold alike. */
Inst *fold_copy_logical(Folder *f, Inst *copy)
{
    Inst *source = inst_arg(copy, 0);
    if (source->opcode == copy->opcode && source->type != copy->type) {
        source = inst_arg(source, 0);
        return source->type == copy->type ? source : rewrite_operand(f, copy, 0, source);
    }
    if (source->opcode == SpvOpCompositeConstruct && source->type != copy->type)
        return copy_construct(f, copy, source);
    return source->type == copy->type ? source : fold_evaluate(f, copy, &source);
}
