/* Stores that fill a composite part by part become one store of the whole.
 *
 * That is fewer instructions, and it shows the other steps a whole value: before SPIR-V 1.4, front
 * ends copy an array out of a buffer element by element. Buffers themselves are left alone, since a
 * wider store may behave differently at their end. */
#include "ir/constant.h"
#include "ir/traits.h"
#include "ir/type.h"
#include "passes/optimize/optimizer.h"

enum {
    MAX_PARTS = 4096
};

typedef struct Combiner {
    Optimizer *o;
    Module *module;
    NOTES(InstList) stores; /* each variable's in this block, since anything may have read it */
    bool has_stores;        /* if not, nothing but a store is of interest */
    bool changed;
} Combiner;

/* The composite that the chain's last index selects from, if it may be stored whole. */
static Inst *parent_type(const Combiner *c, const Inst *chain)
{
    const Inst *variable = inst_arg(chain, 0);
    Inst *type = chain_container(chain);
    if (!type_can_merge(c->module, type) || (type->contents & CONTAINS_OTHER))
        return NULL;
    switch (variable_storage(variable)) {
    case SpvStorageClassFunction:
    case SpvStorageClassPrivate:
        return type;
    case SpvStorageClassOutput:
        return type->opcode == SpvOpTypeVector ? type : NULL;
    default:
        return NULL;
    }
}

static bool are_siblings(const Inst *a, const Inst *b)
{
    if (a->operand_count != b->operand_count)
        return false;
    for (uint32_t i = 1; i + 1 < a->operand_count; i++) {
        if (inst_arg(a, i) != inst_arg(b, i))
            return false;
    }
    return true;
}

/* Whether the last `count` stores write the parts 0, 1, ... of one composite, in that order. */
static bool fill_composite(const InstList *stores, uint32_t count, const Inst *type)
{
    const Inst *last = inst_arg(VEC_LAST(*stores), 0);
    for (uint32_t i = count; i-- > 0;) {
        const Inst *store = stores->items[stores->count - count + i];
        const Inst *chain = inst_arg(store, 0);
        uint32_t index = 0;
        if (!are_siblings(chain, last) || inst_arg(store, 1)->type != type_element(type, i) ||
            !edit_is_allowed(inst_arg(store, 1), EDIT_FORWARD) ||
            !const_as_index(inst_arg(chain, chain->operand_count - 1), &index) || index != i)
            return false;
    }
    return true;
}

/* ESSL 100 has no array values. But only one store shows that a copy can be removed, so there a
 * copy gets that store for a time: split_array_stores undoes those that stay. */
static bool may_store_whole_array(Optimizer *o, const Inst *last_part)
{
    if (!may_be_essl_100_shader(&o->folder.legacy))
        return true;
    bool is_copy = o->folder.legacy.takes_arrays_apart && inst_is_local(last_part);
    o->must_split_arrays |= is_copy;
    return is_copy;
}

/* Returns the store that replaces the last ones, or NULL. */
static Inst *combine_latest(Combiner *c, InstList *stores)
{
    Inst *last = VEC_LAST(*stores);
    const Inst *chain = inst_arg(last, 0);
    Inst *type = parent_type(c, chain);
    uint32_t count = type ? type_element_count(type) : 0;
    if (count < 2 || count > stores->count || count > MAX_PARTS ||
        !fill_composite(stores, count, type) ||
        (type_is_array(type) && !may_store_whole_array(c->o, inst_arg(last, 1))))
        return NULL;

    Inst **values = NEW_ARRAY(c->module->scratch, Inst *, count);
    Inst **indices = NEW_ARRAY(c->module->scratch, Inst *, chain->operand_count);
    for (uint32_t i = 0; i < count; i++)
        values[i] = inst_arg(stores->items[stores->count - count + i], 1);
    for (uint32_t i = 1; i < chain->operand_count; i++)
        indices[i - 1] = inst_arg(chain, i);
    Builder b = builder_before(last);
    Inst *pointer = build_chain(&b, inst_arg(chain, 0), indices, chain->operand_count - 2);
    Inst *whole =
        build_store(&b, pointer, build_list(&b, SpvOpCompositeConstruct, type, values, count));
    for (uint32_t i = 0; i < count; i++)
        inst_delete(c->module, VEC_POP(*stores));
    c->changed = true;
    return whole;
}

static bool stores_a_part(const Inst *store, const Inst *variable)
{
    const Inst *pointer = inst_arg(store, 0);
    return inst_is_access_chain(pointer) && inst_arg(pointer, 0) == variable &&
           pointer->operand_count > 1;
}

static void visit_access(Combiner *c, Inst *access, Inst *variable)
{
    InstList *stores = NOTE(InstList, c->stores, variable);
    for (; access; access = combine_latest(c, stores)) {
        if (access->opcode != SpvOpStore || !stores_a_part(access, variable)) {
            if (stores)
                stores->count = 0;
            return;
        }
        if (!stores) {
            stores = NEW(c->module->scratch, InstList);
            NOTE_SET(c->stores, variable, stores);
        }
        VEC_PUSH(c->module->scratch, *stores, access);
        c->has_stores = true;
    }
}

static void forget_stores(Combiner *c)
{
    c->stores.walk = walk_begin(c->module);
    c->has_stores = false;
}

bool combine_stores(Optimizer *o, Function *function)
{
    Combiner c = {.o = o, .module = o->module};
    EACH_BLOCK(block, function) {
        forget_stores(&c);
        EACH_INST(inst, block) {
            if (c.has_stores ? !(inst_traits(inst) & (TRAIT_READS | TRAIT_WRITES))
                             : inst->opcode != SpvOpStore)
                continue;
            bool is_access = inst->opcode == SpvOpLoad || inst->opcode == SpvOpStore;
            Inst *root = is_access && access_is_plain(&o->survey, inst)
                             ? pointer_root(inst_arg(inst, 0))
                             : inst;
            if (root->opcode == SpvOpVariable)
                visit_access(&c, inst, root);
            else
                forget_stores(&c); /* it may read any variable */
        }
    }
    return c.changed;
}

static bool can_split_store(const Optimizer *o, const Inst *store)
{
    if (store->opcode != SpvOpStore)
        return false;
    const Inst *value = inst_arg(store, 1);
    SpvStorageClass storage = type_storage(inst_arg(store, 0)->type);
    return value->opcode == SpvOpCompositeConstruct && (value->type->contents & CONTAINS_ARRAY) &&
           (storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate) &&
           edit_is_allowed(store, EDIT_REMAKE) && access_is_plain(&o->survey, store);
}

bool split_array_stores(Optimizer *o, Function *function)
{
    Module *module = o->module;
    InstList stores = {0};
    EACH_FUNCTION_INST(inst, function) {
        if (can_split_store(o, inst))
            VEC_PUSH(module->scratch, stores, inst);
    }
    while (stores.count) {
        Inst *store = VEC_POP(stores);
        Inst *value = inst_arg(store, 1);
        if (!may_grow(o, WORK_SPLITTING, 2 * (size_t)value->operand_count))
            break;
        Builder b = builder_before(store);
        for (uint32_t i = 0; i < value->operand_count; i++) {
            Inst *pointer = build_member_chain(&b, inst_arg(store, 0), i);
            Inst *part = build_store(&b, pointer, inst_arg(value, i));
            if (can_split_store(o, part))
                VEC_PUSH(module->scratch, stores, part);
        }
        inst_delete(module, store);
        if (!value->uses && edit_is_allowed(value, EDIT_DELETE))
            inst_delete(module, value);
    }
    return false;
}
