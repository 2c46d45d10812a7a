/* Local aggregates that are written once and then indexed dynamically.
 *
 * Front ends copy a table into a variable wherever they index it. If it is a constant, one
 * initialized variable serves all the copies. If it came from memory that does not change
 * meanwhile, the loads go to that memory instead (copy_source.c). */
#include "analysis/pointers.h"
#include "ir/builder.h"
#include "ir/constant.h"
#include "ir/type.h"
#include "passes/optimize/promote/copy_source.h"

typedef struct Copier {
    Optimizer *o;
    Module *module;
    Map tables; /* the variable that holds each constant */
} Copier;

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

static bool read_from_source(Copier *c, Inst *store, const AccessList *accesses)
{
    const Source *sources = find_copy_sources(c->o, store, accesses);
    if (!sources)
        return false;
    for (uint32_t i = 0; i < accesses->count; i++) {
        Inst *load = accesses->items[i]->user;
        if (load != store)
            redirect_load(load, build_source_pointer(load, &sources[i]));
    }
    inst_delete(c->module, store);
    return true;
}

/* What a load of a constant table gives, if constants select the part; else NULL. */
static Inst *known_entry(Module *module, const Inst *load, const Inst *variable, Inst *table)
{
    const Inst *chain = inst_arg(load, 0);
    if (!inst_is_access_chain(chain) || inst_arg(chain, 0) != variable || !chain_is_static(chain) ||
        !edit_is_allowed(load, EDIT_REPLACE))
        return NULL;
    Inst *entry = table;
    for (uint32_t i = 1, index = 0; entry && i < chain->operand_count; i++)
        entry =
            const_as_index(inst_arg(chain, i), &index) ? const_element(module, entry, index) : NULL;
    return entry && entry->type == load->type ? entry : NULL;
}

/* A load before the store read an undefined value, and may as well read this one. */
static bool share_table(Copier *c, Inst *variable, Inst *constant, const AccessList *accesses)
{
    bool changed = false;
    EACH(Operand, use, *accesses) {
        Inst *access = use->user;
        if (access->opcode == SpvOpStore) {
            inst_delete(c->module, access);
            changed = true;
            continue;
        }
        /* With the stores gone, forwarding could not find this value. */
        Inst *entry =
            c->o->plan.may.forward ? known_entry(c->module, access, variable, constant) : NULL;
        if (entry)
            replace_value(c->module, access, entry);
        changed |= entry != NULL;
    }
    Inst *table = map_get(&c->tables, constant);
    if (table && table->type == variable->type &&
        !((table->flags ^ variable->flags) & INST_DECORATION_FLAGS)) {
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
