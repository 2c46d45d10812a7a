/* Local aggregates that are written once and then indexed dynamically.
 *
 * Front ends copy a table into a variable wherever they index it. If it is a constant, one
 * initialized variable serves all the copies. If it came from memory that cannot change, the loads
 * go to that memory instead, even where the copy changed the layout on its way. */
#include "analysis/pointers.h"
#include "ir/cfg.h"
#include "ir/constant.h"
#include "ir/type.h"
#include "passes/optimize/optimizer.h"

enum {
    MAX_INDICES = 12,
    MAX_STEPS = 4096, /* instructions looked at, to find where one value came from */
    MAX_STEPS_FOR_LEGALITY = 1 << 18, /* enough for the longest OpCompositeConstruct */
    MAX_DISTANCE = 256,               /* between a store and a load in one block */
};

/* A variable, and the indices into it. A NULL index stands for the literal beside it. */
typedef struct Source {
    Inst *variable;
    uint32_t count;
    Arg indices[MAX_INDICES];
    bool non_uniform;
} Source;

typedef struct Copier {
    Optimizer *o;
    Module *module;
    Map tables; /* the variable that holds each constant */
    uint32_t steps_left;
} Copier;

static bool add_index(Source *source, Arg index)
{
    if (source->count == MAX_INDICES)
        return false;
    if (index.def && const_as_index(index.def, &index.literal))
        index.def = NULL;
    source->indices[source->count++] = index;
    return true;
}

/* Appends the indices that lead from a pointer's root to it. */
/* NOLINTNEXTLINE(misc-no-recursion): `depth` bounds it */
static Inst *add_chain(Source *source, Inst *pointer, uint32_t depth)
{
    if (!inst_is_access_chain(pointer))
        return pointer;
    Inst *root = depth < MAX_INDICES ? add_chain(source, inst_arg(pointer, 0), depth + 1) : NULL;
    source->non_uniform |= (pointer->flags & INST_NON_UNIFORM) != 0;
    for (uint32_t i = 1; root && i < pointer->operand_count; i++) {
        if (!add_index(source, ID(inst_arg(pointer, i))))
            return NULL;
    }
    return root;
}

static Inst *index_value(Module *module, Arg index)
{
    return index.def ? index.def : const_u32(module, index.literal);
}

static Inst *source_type(Module *module, const Source *source)
{
    Inst *type = type_pointee(source->variable->type);
    for (uint32_t i = 0; type && i < source->count; i++)
        type = type_element_at(type, index_value(module, source->indices[i]));
    return type;
}

static bool is_element_of(const Source *element, const Source *whole, uint32_t index)
{
    if (element->variable != whole->variable || element->count != whole->count + 1)
        return false;
    for (uint32_t i = 0; i < element->count; i++) {
        Arg expected = i < whole->count ? whole->indices[i] : LIT(index);
        if (element->indices[i].def != expected.def ||
            (!expected.def && element->indices[i].literal != expected.literal))
            return false;
    }
    return true;
}

/* NOLINTBEGIN(misc-no-recursion): `depth` bounds it */
static bool find_source(Copier *c, Inst *value, Source *source, uint32_t depth);

static bool find_source_of_parts(Copier *c, const Inst *construct, Source *source, uint32_t depth)
{
    if (!construct->operand_count ||
        construct->operand_count != type_element_count(construct->type) ||
        !find_source(c, inst_arg(construct, 0), source, depth) || !source->count)
        return false;
    Source element = *source;
    source->count--;
    for (uint32_t i = 0; i < construct->operand_count; i++) {
        if ((i && !find_source(c, inst_arg(construct, i), &element, depth)) ||
            !is_element_of(&element, source, i))
            return false;
    }
    const Inst *type = source_type(c->module, source);
    return type && type->opcode == construct->type->opcode &&
           type_element_count(type) == construct->operand_count;
}

static bool find_source(Copier *c, Inst *value, Source *source, uint32_t depth)
{
    if (depth++ == MAX_INDICES || !c->steps_left)
        return false;
    c->steps_left--;
    switch (value->opcode) {
    case SpvOpLoad:
        source->count = 0;
        source->non_uniform = false;
        source->variable = add_chain(source, inst_arg(value, 0), 0);
        return source->variable && source->variable->opcode == SpvOpVariable &&
               memory_is_constant(source->variable, variable_storage(source->variable)) &&
               access_is_plain(&c->o->survey, value);
    case OP_IMAGE_CAST:
    case SpvOpCopyLogical:
    case SpvOpCopyObject:
        return find_source(c, inst_arg(value, 0), source, depth);
    case SpvOpCompositeConstruct:
        return find_source_of_parts(c, value, source, depth);
    case SpvOpCompositeExtract:
        if (!find_source(c, inst_arg(value, 0), source, depth))
            return false;
        for (uint32_t i = 1; i < value->operand_count; i++) {
            if (!add_index(source, LIT(inst_literal(value, i))))
                return false;
        }
        return true;
    default:
        return false;
    }
}
/* NOLINTEND(misc-no-recursion) */

static bool comes_before(const Inst *store, const Inst *load)
{
    if (store->block != load->block)
        return block_dominates(store->block, load->block);
    const Inst *inst = store;
    for (uint32_t i = 0; inst && inst != load && i < MAX_DISTANCE; i++)
        inst = inst->next;
    return inst == load;
}

/* Whether the source's own indices are still at hand at the load, and as uniform as they were. */
static bool keeps_indices(const Source *source, const Inst *store, const Inst *load)
{
    const Block *loop = innermost_loop(store->block);
    for (uint32_t i = 0; i < source->count; i++) {
        if (source->indices[i].def)
            return comes_before(store, load) && (!loop || construct_contains(loop, load->block));
    }
    return true;
}

/* Any index may go into a copy, but only a uniform one into push constants or an array of blocks.
 */
static bool wants_uniform_index(const Inst *variable, uint32_t position)
{
    return variable_storage(variable) == SpvStorageClassPushConstant ||
           (variable_storage(variable) == SpvStorageClassUniform && position == 0);
}

/* Where in the source a load of the copy would read. False if it cannot go there. */
static bool locate_load(Copier *c, const Source *source, const Inst *store, const Inst *load,
                        Source *location)
{
    *location = *source;
    if (!keeps_indices(source, store, load) ||
        add_chain(location, inst_arg(load, 0), 0) != inst_arg(store, 0))
        return false;
    for (uint32_t i = source->count; i < location->count; i++) {
        if (location->indices[i].def && wants_uniform_index(source->variable, i))
            return false;
    }
    const Inst *type = source_type(c->module, location);
    return type == load->type || (type && c->o->plan.legality && type->opcode == SpvOpTypeImage &&
                                  load->type->opcode == SpvOpTypeImage);
}

/* The source may hold images of another format than the copy did. */
static void redirect_load(Inst *load, Inst *pointer)
{
    inst_set_arg(load, 0, pointer);
    if (load->type == type_pointee(pointer->type))
        return;
    Builder b = builder_after(load);
    Inst *cast = build1(&b, OP_IMAGE_CAST, load->type, load);
    inst_replace_uses(load, cast);
    inst_set_arg(cast, 0, load);
    load->type = type_pointee(pointer->type);
}

static bool read_from_source(Copier *c, Inst *store, const AccessList *loads)
{
    Source source;
    Source location;
    c->steps_left =
        must_dissolve(c->o, inst_arg(store, 1)->type) ? MAX_STEPS_FOR_LEGALITY : MAX_STEPS;
    if (!find_source(c, inst_arg(store, 1), &source, 0))
        return false;
    cfg_require(store->block->function);
    EACH(Operand, use, *loads) {
        if (use->user != store && !locate_load(c, &source, store, use->user, &location))
            return false;
    }
    EACH(Operand, use, *loads) {
        if (use->user == store)
            continue;
        location = source;
        add_chain(&location, use->def, 0);
        Inst *indices[MAX_INDICES];
        for (uint32_t i = 0; i < location.count; i++)
            indices[i] = index_value(c->module, location.indices[i]);
        Builder b = builder_before(use->user);
        Inst *pointer = build_chain(&b, location.variable, indices, location.count);
        if (location.non_uniform && location.count)
            pointer->flags |= INST_NON_UNIFORM;
        redirect_load(use->user, pointer);
    }
    inst_delete(c->module, store);
    return true;
}

/* A load before the store read an undefined value, and may as well read this one. */
static bool share_table(Copier *c, Inst *variable, Inst *constant, const AccessList *accesses)
{
    bool changed = false;
    EACH(Operand, use, *accesses) {
        if (use->user->opcode == SpvOpStore) {
            inst_delete(c->module, use->user);
            changed = true;
        }
    }
    Inst *table = map_get(&c->tables, constant);
    if (table && table->type == variable->type && table->flags == variable->flags) {
        inst_replace(c->module, variable, table);
        return true;
    }
    map_put(&c->tables, constant, variable);
    if (!variable_initializer(variable))
        inst_add_operand(c->module, variable, ID(constant));
    return changed;
}

static bool propagate_copy(Copier *c, Inst *variable)
{
    AccessList accesses = {0};
    collect_accesses(c->module, variable, &accesses);
    Inst *value = variable_initializer(variable);
    Inst *store = NULL;
    uint32_t writes = value != NULL;
    bool is_indexed = false;
    EACH(Operand, use, accesses) {
        Inst *user = use->user;
        if ((user->opcode != SpvOpLoad && user->opcode != SpvOpStore) || use != user->operands ||
            !access_is_plain(&c->o->survey, user))
            return false;
        if (user->opcode == SpvOpLoad) {
            is_indexed |= use->def != variable &&
                          !(inst_is_access_chain(use->def) && inst_arg(use->def, 0) == variable &&
                            chain_is_static(use->def));
            continue;
        }
        if (use->def != variable || (value && value != inst_arg(user, 1)))
            return false;
        store = user;
        value = inst_arg(user, 1);
        writes++;
    }
    if (!value || (!is_indexed && c->o->plan.may.promote))
        return false;
    if (inst_is_constant(value))
        return share_table(c, variable, value, &accesses);
    return store && writes == 1 && read_from_source(c, store, &accesses);
}

bool propagate_array_copies(Optimizer *o, Function *function)
{
    Copier c = {o, o->module, .tables.arena = o->module->scratch};
    bool changed = false;
    InstList variables = local_variables(function);
    EACH(Inst, variable, variables) {
        if ((type_pointee(variable->type)->contents &
             (CONTAINS_ARRAY | CONTAINS_RUNTIME_ARRAY | CONTAINS_MATRIX)) &&
            edit_is_allowed(variable, EDIT_REPLACE))
            changed |= propagate_copy(&c, variable);
    }
    return changed;
}
