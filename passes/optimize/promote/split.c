/* Scalar replacement: a local struct or array becomes one variable for each part that is used.
 *
 * An aggregate whose parts are only read stays whole, since SSA construction can extract them from
 * its value. It is split when a part is written or indexed dynamically, which would otherwise cost
 * a copy of the whole, or keep the whole in memory. Parts are split in turn. */
#include "analysis/pointers.h"
#include "ir/annotation.h"
#include "ir/constant.h"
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
    PARTS_PER_INSTRUCTION = 32, /* what the table of parts costs, against the growth budget */
};

typedef struct Splitter {
    Optimizer *o;
    Module *module;
    Function *function;
    InstList work;
    Inst **parts; /* of the variable being split */
    Map declares;
    bool changed;
} Splitter;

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

static Inst *part_of(Splitter *s, Inst *variable, uint32_t index)
{
    Inst *part = s->parts[index];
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
    if (type->opcode == SpvOpTypeStruct &&
        annotation_find(type->members[index].annotations, SpvDecorationRelaxedPrecision))
        part->flags |= INST_RELAXED_PRECISION;
    if ((type_pointee(part->type)->contents & CONTAINS_PHYSICAL_POINTER) &&
        type_is_pointer(type_without_arrays(type_pointee(part->type))) &&
        !has_decoration(part, SpvDecorationRestrictPointer))
        decorate(s->module, part, SpvDecorationAliasedPointer);
    Inst *declare = map_get(&s->declares, variable);
    if (declare)
        map_put(&s->declares, part, declare_part(s->module, declare, part, index));
    s->parts[index] = part;
    VEC_PUSH(s->module->scratch, s->work, part);
    return part;
}

static void split_load(Splitter *s, Inst *variable, Inst *load)
{
    uint32_t count = type_element_count(load->type);
    Builder b = builder_before(load);
    Arg *values = NEW_ARRAY(s->module->scratch, Arg, count);
    for (uint32_t i = 0; i < count; i++)
        values[i] = ID(build_load(&b, part_of(s, variable, i)));
    inst_rewrite(s->module, load, SpvOpCompositeConstruct, values, count);
}

static void split_store(Splitter *s, Inst *variable, Inst *store)
{
    Inst *value = inst_arg(store, 1);
    Builder b = builder_before(store);
    for (uint32_t i = 0; i < type_element_count(value->type); i++) {
        Inst *element = value->opcode == SpvOpCompositeConstruct
                            ? inst_arg(value, i)
                            : const_element(s->module, value, i);
        if (!element)
            element = build_extract(&b, value, i);
        build_store(&b, part_of(s, variable, i), element);
    }
    inst_delete(s->module, store);
}

static void split(Splitter *s, Inst *variable)
{
    s->parts =
        NEW_ARRAY(s->module->scratch, Inst *, type_element_count(type_pointee(variable->type)));
    while (variable->uses) {
        Inst *user = variable->uses->user;
        uint32_t index = 0;
        if (user->opcode == SpvOpLoad) {
            split_load(s, variable, user);
        } else if (user->opcode == SpvOpStore) {
            split_store(s, variable, user);
        } else if (const_as_index(inst_arg(user, 1), &index) && user->operand_count == 2) {
            inst_replace(s->module, user, part_of(s, variable, index));
        } else {
            inst_set_arg(user, 0, part_of(s, variable, index));
            inst_remove_operand(user, 1);
        }
    }
    inst_delete(s->module, variable);
    s->changed = true;
}

bool split_aggregates(Optimizer *o, Function *function)
{
    Module *module = o->module;
    Splitter s = {o, module, function, .work = local_variables(function)};
    while (s.work.count) {
        Inst *variable = VEC_POP(s.work);
        if (!type_is_aggregate(type_pointee(variable->type)))
            continue;
        expose_accesses(&s, variable);
        if (!should_split(&s, variable))
            continue;
        if (!s.declares.arena)
            s.declares = find_declares(function);
        split(&s, variable);
    }
    return s.changed;
}
