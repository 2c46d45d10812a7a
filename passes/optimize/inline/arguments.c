#include "passes/optimize/inline/arguments.h"

#include "analysis/pointers.h"
#include "ir/constant.h"
#include "ir/type.h"

/* The searches are short, since a front end puts all that belongs to a call right around it. */
enum {
    MAX_USES = 16,
    MAX_COPIES = 4,    /* from one variable to the next, on a constant's way to a call */
    MAX_DISTANCE = 64, /* between a call and the copy of an argument */
    /* The copies of a narrower aggregate cost little, and let a debugger show the parameter. */
    WIDE_AGGREGATE = 16,
};

Usage pointer_usage(Module *module, Map *usages, Inst *pointer)
{
    Usage *usage = MAP_RECORD(Usage, usages, pointer, 0);
    if (*usage != USAGE_UNKNOWN)
        return *usage;
    AccessList accesses = {0};
    collect_accesses(module, pointer, &accesses);
    *usage = USAGE_READ;
    EACH(Operand, use, accesses) {
        SpvOp opcode = use->user->opcode;
        if ((opcode != SpvOpLoad && opcode != SpvOpStore) || use_index(use) != 0 ||
            !access_is_simple(use->user))
            return *usage = USAGE_ESCAPES;
        if (opcode == SpvOpStore)
            *usage = USAGE_WRITTEN;
    }
    return *usage;
}

static bool is_plain_local(const Inst *inst)
{
    return inst->opcode == SpvOpVariable && inst->block && edit_is_allowed(inst, EDIT_REPLACE) &&
           !(type_pointee(inst->type)->contents & CONTAINS_VOLATILE);
}

/* The variable's one store, if all else that it has are whole loads and `argument`. */
static Inst *only_store(const Inst *variable, const Operand *argument)
{
    if (!is_plain_local(variable) || variable_initializer(variable))
        return NULL;
    Inst *store = NULL;
    uint32_t count = 0;
    EACH_USE(use, variable) {
        if (++count > MAX_USES)
            return NULL;
        if (use == argument || use->user->opcode == SpvOpLoad)
            continue;
        if (store || use->user->opcode != SpvOpStore || use_index(use) != 0)
            return NULL;
        store = use->user;
    }
    return store && access_is_simple(store) ? store : NULL;
}

/* It does not matter whether the store comes first: until then, the variable may hold anything. */
Inst *constant_behind(const Operand *argument)
{
    const Inst *variable = argument->def;
    for (uint32_t copies = 0; copies < MAX_COPIES; copies++) {
        const Inst *store = only_store(variable, copies ? NULL : argument);
        Inst *value = store ? inst_arg(store, 1) : NULL;
        if (!value || inst_is_constant(value))
            return value;
        if (value->opcode != SpvOpLoad || !access_is_simple(value))
            return NULL;
        variable = inst_arg(value, 0);
    }
    return NULL;
}

/* --- Passing in place ---
 *
 *     x = load s;  store t, x
 *     call f(t)                    =>    call f(s)
 *     y = load t;  store s, y
 *
 * Split into parts, each of these copies would be a load, a store and a debug record for every
 * part. The second copy may be missing if f only reads. Nothing else may touch `s` meanwhile,
 * and f cannot do so by another way, since the address of `s` never escapes.
 */

typedef struct Copies {
    Inst *source;
    Inst *load_in, *store_in;
    Inst *load_out, *store_out; /* or NULL */
} Copies;

static bool find_copies(const Operand *argument, Copies *c)
{
    const Inst *temporary = argument->def;
    c->store_in = only_store(temporary, argument);
    c->load_in = c->store_in ? inst_arg(c->store_in, 1) : NULL;
    if (!c->load_in || c->load_in->opcode != SpvOpLoad || !access_is_simple(c->load_in))
        return false;
    c->source = inst_arg(c->load_in, 0);
    if (!is_plain_local(c->source) || c->source->type != temporary->type ||
        ((c->source->flags ^ temporary->flags) & INST_DECORATION_FLAGS))
        return false;
    EACH_USE(use, temporary) {
        Inst *load = use->user;
        if (load->opcode != SpvOpLoad)
            continue;
        if (c->load_out || !access_is_simple(load) || !inst_has_one_use(load))
            return false;
        c->load_out = load;
        c->store_out = load->uses->user;
    }
    return !c->load_out ||
           (c->store_out->opcode == SpvOpStore && inst_arg(c->store_out, 0) == c->source &&
            access_is_simple(c->store_out));
}

static bool touches(const Inst *inst, const Inst *variable)
{
    EACH_OPERAND(operand, inst) {
        if (operand->def && operand->def->type && pointer_root(operand->def) == variable)
            return !inst_derives_pointer(inst);
    }
    return false;
}

/* Whether `to` soon follows `from` in its block, with nothing between that touches the variable. */
static bool follows_freely(const Inst *from, const Inst *to, const Inst *variable, bool may_load)
{
    const Inst *inst = from->next;
    for (uint32_t distance = 0; inst && inst != to; inst = inst->next) {
        if (++distance > MAX_DISTANCE ||
            (!(may_load && inst->opcode == SpvOpLoad) && touches(inst, variable)))
            return false;
    }
    return inst;
}

static bool copies_enclose(const Copies *c, const Inst *call)
{
    return follows_freely(c->load_in, c->store_in, c->source, true) &&
           follows_freely(c->store_in, call, c->source, true) && !touches(call, c->source) &&
           (!c->load_out || (follows_freely(call, c->load_out, c->source, false) &&
                             follows_freely(c->load_out, c->store_out, c->source, false)));
}

static void delete_copies(Module *module, const Copies *c)
{
    inst_delete(module, c->store_in);
    if (!c->load_in->uses)
        inst_delete(module, c->load_in);
    if (c->load_out) {
        inst_delete(module, c->store_out);
        inst_delete(module, c->load_out);
    }
}

void pass_in_place(Module *module, Map *usages, Inst *call)
{
    for (uint32_t i = 1; i < call->operand_count; i++) {
        Inst *temporary = inst_arg(call, i);
        Inst *param = call_target(call)->params.items[i - 1];
        Copies c = {0};
        if (temporary->opcode != SpvOpVariable ||
            type_element_count(type_pointee(temporary->type)) < WIDE_AGGREGATE ||
            !edit_is_allowed(param, EDIT_REPLACE) || !find_copies(&call->operands[i], &c) ||
            !copies_enclose(&c, call) ||
            pointer_usage(module, usages, param) > (c.load_out ? USAGE_WRITTEN : USAGE_READ) ||
            pointer_usage(module, usages, c.source) == USAGE_ESCAPES)
            continue;
        inst_set_arg(call, i, c.source);
        delete_copies(module, &c);
        inst_delete(module, temporary);
    }
}
