/* Scalar replacement: a local struct or array becomes one variable for each part that is used.
 *
 * An aggregate whose parts are only read stays whole, since SSA construction can extract them from
 * its value. It is split when a part is written or indexed dynamically, which would otherwise cost
 * a copy of the whole, or keep the whole in memory. Parts are split in turn.
 *
 * Each load or store of the whole becomes one for every part. For a wide aggregate that is passed
 * by value, those would be many times the function, only for SSA construction to delete them. But
 * most such variables are *copies*: one store of the whole comes before every load of the whole.
 * A part of a copy that no access chain selects is just the part of what was stored:
 *
 *     t = s;  t.a = x;  s = t;      =>      b = s.b;  t.a = s.a;  t.a = x;  s.a = t.a;  s.b = b;
 */
#include "analysis/evaluate/evaluate.h"
#include "analysis/pointers.h"
#include "analysis/precedence.h"
#include "ir/annotation.h"
#include "ir/cfg.h"
#include "ir/constant.h"
#include "ir/debug_info.h"
#include "ir/memory_access.h"
#include "ir/type.h"
#include "passes/optimize/optimizer.h"
#include "passes/optimize/promote/debug_values.h"
#include "rewrite/pointers.h"

enum {
    /* Copying a longer array part by part costs more than inserting into it, unless its elements
     * are also accessed about as often as they would be copied. */
    LONGEST_COPIED_ARRAY = 64,
    LOOK_AHEAD = 4,
    WIDE = 32,                  /* parts */
    PARTS_PER_INSTRUCTION = 32, /* what the table of parts costs, against the growth budget */
};

typedef struct Splitter {
    Optimizer *o;
    Module *module;
    Function *function;
    InstList work;
    Map declares;
    bool changed;
} Splitter;

/* A variable that is being split. */
typedef struct Whole {
    Inst *variable;
    Inst **parts;
    Inst *only_store; /* of a copy, or NULL */
    Inst **values;    /* of a copy: those of the parts that need no variable */
} Whole;

/* NOLINTNEXTLINE(misc-no-recursion): LOOK_AHEAD bounds it */
static bool is_only_read(const Inst *chain, uint32_t depth)
{
    if (depth == LOOK_AHEAD || !chain_is_static(chain))
        return false;
    EACH_USE(use, chain) {
        const Inst *user = use->user;
        if (user->opcode != SpvOpLoad &&
            !(inst_is_access_chain(user) && is_only_read(user, depth + 1)))
            return false;
    }
    return true;
}

static void push_obstacles(Splitter *s, const Inst *pointer, InstList *obstacles)
{
    EACH_USE(use, pointer) {
        Inst *user = use->user;
        if (user->opcode == SpvOpCopyMemory || inst_is_pointer_alias(user))
            VEC_PUSH(s->module->scratch, *obstacles, user);
    }
}

/* Removes the uses that only get in the way: copies of the pointer, and OpCopyMemory. */
static void expose_accesses(Splitter *s, Inst *variable)
{
    InstList obstacles = {0};
    push_obstacles(s, variable, &obstacles);
    while (obstacles.count) {
        Inst *user = VEC_POP(obstacles);
        if (user->opcode == SpvOpCopyMemory && copy_is_of_one_value(user)) {
            split_copy_memory(user);
            s->changed = true;
        } else if (user->type == variable->type && edit_is_allowed(user, EDIT_REPLACE)) {
            push_obstacles(s, user, &obstacles);
            inst_replace(s->module, user, variable);
            s->changed = true;
        }
    }
}

static bool should_split(Splitter *s, Inst *variable)
{
    const OptimizePlan *plan = &s->o->plan;
    const Inst *type = type_pointee(variable->type);
    uint32_t count = type_is_aggregate(type) ? type_element_count(type) : 0;
    Inst *initializer = variable_initializer(variable);
    if (!count || (plan->split_limit && count > plan->split_limit) ||
        !edit_is_allowed(variable, EDIT_REPLACE) || (type->contents & CONTAINS_VOLATILE) ||
        type_is_storage_only(s->module, type) ||
        (initializer && !const_element(s->module, initializer, 0)))
        return false;

    bool must = !s->o->plan.may.promote || !type_can_merge(s->module, type);
    bool pays = must;
    size_t copies = 0, chains = 0;
    EACH_USE(use, variable) {
        const Inst *user = use->user;
        uint32_t index = 0;
        if (inst_is_access_chain(user)) {
            if (user->operand_count < 2 || !const_as_index(inst_arg(user, 1), &index) ||
                index >= count || !edit_is_allowed(user, EDIT_REPLACE))
                return false;
            pays = pays || !is_only_read(user, 0);
            chains++;
        } else if ((user->opcode == SpvOpLoad || user->opcode == SpvOpStore) &&
                   use == user->operands && access_is_simple(user)) {
            copies++;
        } else {
            return false;
        }
    }
    bool copies_pay = must || copies * count <= 2 * chains;
    if (copies && type_is_array(type) && count > LONGEST_COPIED_ARRAY &&
        !(copies_pay && count < SpvOpCodeMask / 2))
        return false;
    return pays && may_grow_for(s->o, WORK_SPLITTING, must_dissolve(s->o, type),
                                copies * count + count / PARTS_PER_INSTRUCTION);
}

static Inst *part_of(Splitter *s, const Whole *whole, uint32_t index)
{
    Inst *variable = whole->variable;
    Inst *part = whole->parts[index];
    if (part)
        return part;
    const Inst *type = type_pointee(variable->type);
    Inst *initializer = variable_initializer(variable);
    if (initializer)
        initializer = const_element(s->module, initializer, index);
    if (initializer && initializer->opcode == SpvOpUndef)
        initializer = NULL;
    part = function_add_variable(s->function, type_element(type, index), initializer);
    copy_annotations(part, variable);
    part->word = variable->word;
    part->location = variable->location;
    inherit_part_precision(s->module, part, type, index);
    if ((type_pointee(part->type)->contents & CONTAINS_PHYSICAL_POINTER) &&
        type_is_pointer(type_without_arrays(type_pointee(part->type))) &&
        !has_decoration(part, SpvDecorationRestrictPointer))
        decorate(s->module, part, SpvDecorationAliasedPointer);
    Inst *declare = map_get(&s->declares, variable);
    if (declare)
        map_put(&s->declares, part, declare_part(s->module, declare, part, index));
    whole->parts[index] = part;
    VEC_PUSH(s->module->scratch, s->work, part);
    return part;
}

static void split_load(Splitter *s, const Whole *whole, Inst *load)
{
    uint32_t count = type_element_count(load->type);
    Builder b = builder_before(load);
    Arg *values = NEW_ARRAY(s->module->scratch, Arg, count);
    for (uint32_t i = 0; i < count; i++) {
        Inst *known = whole->values ? whole->values[i] : NULL;
        values[i] = ID(known ? known : build_load(&b, part_of(s, whole, i)));
    }
    inst_rewrite(s->module, load, SpvOpCompositeConstruct, values, count);
}

static void split_store(Splitter *s, const Whole *whole, Inst *store)
{
    Inst *value = inst_arg(store, 1);
    const Inst *declare = whole->values ? map_get(&s->declares, whole->variable) : NULL;
    Inst *records = NULL;
    Builder b = builder_before(store);
    for (uint32_t i = 0; i < type_element_count(value->type); i++) {
        Inst *element = value->opcode == SpvOpCompositeConstruct
                            ? inst_arg(value, i)
                            : const_element(s->module, value, i);
        if (!element)
            element = build_extract(&b, value, i);
        if (!whole->values || whole->parts[i]) {
            build_store(&b, part_of(s, whole, i), element);
            continue;
        }
        whole->values[i] = element;
        if (declare)
            records = records_append(records, part_value_record(s->module, declare, element, i));
    }
    store->debug_records = records_join(store->debug_records, records);
    inst_delete(s->module, store);
}

static void split_chain(Splitter *s, const Whole *whole, Inst *chain)
{
    uint32_t index = 0;
    if (const_as_index(inst_arg(chain, 1), &index) && chain->operand_count == 2) {
        inst_replace(s->module, chain, part_of(s, whole, index));
    } else {
        inst_set_arg(chain, 0, part_of(s, whole, index));
        inst_remove_operand(chain, 1);
    }
}

static Whole begin_split(Splitter *s, Inst *variable)
{
    if (!s->declares.arena)
        s->declares = find_declares(s->function);
    uint32_t count = type_element_count(type_pointee(variable->type));
    return (Whole){variable, .parts = NEW_ARRAY(s->module->scratch, Inst *, count)};
}

static void finish_split(Splitter *s, const Whole *whole)
{
    while (whole->variable->uses) {
        Inst *user = whole->variable->uses->user;
        if (user->opcode == SpvOpLoad)
            split_load(s, whole, user);
        else if (user->opcode == SpvOpStore)
            split_store(s, whole, user);
        else
            split_chain(s, whole, user);
    }
    inst_delete(s->module, whole->variable);
    s->changed = true;
}

/* --- Wide aggregates --- */

/* The store that makes the variable a copy, or NULL. */
static Inst *find_only_store(const Inst *variable, Walk positions)
{
    Inst *store = NULL;
    EACH_USE(use, variable) {
        Inst *user = use->user;
        if (inst_is_access_chain(user))
            continue;
        bool is_store = user->opcode == SpvOpStore;
        if ((!is_store && user->opcode != SpvOpLoad) || use != user->operands ||
            !access_is_simple(user) || (is_store && store))
            return NULL;
        store = is_store ? user : store;
    }
    EACH_USE(use, variable) {
        if (store && use->user->opcode == SpvOpLoad &&
            !always_precedes(positions, store, use->user))
            return NULL;
    }
    return store;
}

/* A copy that stays whole, such as a parameter, would hide the parts from the next copy. If no part
 * of it is written, a load of the whole gives just what was stored. */
static void bypass_if_unchanged(Splitter *s, Inst *variable, const Inst *only_store)
{
    EACH_USE(use, variable) {
        if (inst_is_access_chain(use->user) && !is_only_read(use->user, 0))
            return;
    }
    EACH_USE(use, variable) {
        if (use->user->opcode == SpvOpLoad) {
            replace_value(s->module, use->user, inst_arg(only_store, 1));
            s->changed = true;
        }
    }
}

static void split_copy(Splitter *s, Whole *whole)
{
    EACH_USE(use, whole->variable) {
        if (inst_is_access_chain(use->user))
            split_chain(s, whole, use->user);
    }
    uint32_t count = type_element_count(type_pointee(whole->variable->type));
    whole->values = NEW_ARRAY(s->module->scratch, Inst *, count);
    split_store(s, whole, whole->only_store);
    finish_split(s, whole);
}

/* All are judged before any is split, which adds instructions. Then loads are split before the
 * stores that they feed, which so find the parts ready: first the loads of the variables that are
 * no copies, then the copies, and last the other stores. */
static void split_wide(Splitter *s, InstList variables)
{
    EACH(Inst, variable, variables)
        expose_accesses(s, variable);
    cfg_require(s->function);
    Walk positions = walk_begin(s->module);
    VEC(Whole) chosen = {0};
    EACH(Inst, variable, variables) {
        Inst *only_store = find_only_store(variable, positions);
        if (should_split(s, variable)) {
            VEC_PUSH(s->module->scratch, chosen, begin_split(s, variable));
            VEC_LAST(chosen).only_store = only_store;
        } else if (only_store) {
            bypass_if_unchanged(s, variable, only_store);
        }
    }
    for (uint32_t i = 0; i < chosen.count; i++) {
        EACH_USE(use, chosen.items[i].variable) {
            if (!chosen.items[i].only_store && use->user->opcode == SpvOpLoad)
                split_load(s, &chosen.items[i], use->user);
        }
    }
    for (uint32_t i = 0; i < chosen.count; i++) {
        if (chosen.items[i].only_store)
            split_copy(s, &chosen.items[i]);
    }
    for (uint32_t i = 0; i < chosen.count; i++) {
        if (!chosen.items[i].only_store)
            finish_split(s, &chosen.items[i]);
    }
}

/* Only plain data, since forwarding it is work that SSA construction would do in any case. */
static bool is_wide(const Splitter *s, const Inst *variable)
{
    const Inst *type = type_pointee(variable->type);
    return s->o->plan.may.promote && type_element_count(type) >= WIDE &&
           !(type->contents & ~PLAIN_CONTENTS) && edit_is_allowed(variable, EDIT_REPLACE) &&
           !type_is_storage_only(s->module, type);
}

bool split_aggregates(Optimizer *o, Function *function)
{
    Module *module = o->module;
    Splitter s = {o, module, .function = function};
    InstList wide = {0}, variables = local_variables(function);
    EACH(Inst, variable, variables) {
        if (!type_is_aggregate(type_pointee(variable->type)))
            continue;
        if (is_wide(&s, variable))
            VEC_PUSH(module->scratch, wide, variable);
        else
            VEC_PUSH(module->scratch, s.work, variable);
    }
    if (wide.count)
        split_wide(&s, wide);
    while (s.work.count) {
        Inst *variable = VEC_POP(s.work);
        if (!type_is_aggregate(type_pointee(variable->type)))
            continue;
        expose_accesses(&s, variable);
        if (should_split(&s, variable)) {
            Whole whole = begin_split(&s, variable);
            finish_split(&s, &whole);
        }
    }
    return s.changed;
}
