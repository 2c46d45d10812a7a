/* SSA construction: local variables become values, after Cytron et al.
 *
 * One walk surveys the accesses, and phi_placement.c then says where each variable needs phis. A
 * second walk, in dominator preorder, replaces each load with the value that reaches it. */
#include "passes/optimize/promote/ssa.h"

#include "ir/annotation.h"
#include "ir/constant.h"
#include "ir/debug_info.h"
#include "ir/type.h"
#include "passes/optimize/promote/debug_values.h"

/* A stack of these gives a variable's value. The walk never comes back to a block that it has
 * left, so one that does not dominate the current block is dropped when it is next seen. */
struct Definition {
    Definition *outer;
    const Block *block;
    Inst *value;
};

static void define(Promoter *p, Variable *v, const Block *block, Inst *value)
{
    if (!v->latest || v->latest->block != block) {
        Definition *definition = NEW(p->module->scratch, Definition);
        *definition = (Definition){v->latest, block, NULL};
        v->latest = definition;
    }
    v->latest->value = value;
}

static Inst *defined_value(Variable *v, const Block *block)
{
    while (v->latest && !block_dominates(v->latest->block, block))
        v->latest = v->latest->outer;
    return v->latest ? v->latest->value : NULL;
}

static Inst *current_value(Promoter *p, Variable *v, const Block *block)
{
    Inst *value = defined_value(v, block);
    return value ? value : const_poison(p->module, type_pointee(v->inst->type));
}

static void find_variables(Promoter *p)
{
    Block *entry = p->function->first;
    for (Inst *inst = entry->first; inst_is_variable(inst); inst = inst->next) {
        Variable *v = NEW(p->module->scratch, Variable);
        v->inst = inst;
        if (inst->opcode != SpvOpVariable || !find_places(p->o, inst, v, p->places, &p->pointers))
            continue;
        VEC_PUSH(p->module->scratch, p->variables, v);
        if (variable_initializer(inst)) {
            v->home = entry;
            v->is_temporary = true;
            define(p, v, entry, variable_initializer(inst));
        }
    }
}

/* Finds out whether the variable is a temporary, and lists the blocks that store to it. */
static void survey_access(Promoter *p, const Inst *access, const Place *place)
{
    Variable *v = place->owner;
    Block *block = access->block;
    bool is_store = access->opcode == SpvOpStore;
    v->access_count++;
    if (!v->home) {
        v->home = block;
        v->is_temporary = is_store && place_is_whole(place);
    }
    if (v->is_temporary && !block_dominates(v->home, block)) {
        v->is_temporary = false;
        VEC_PUSH(p->module->scratch, v->stores, v->home);
    }
    if (is_store && !(v->is_temporary && block == v->home) &&
        !(v->stores.count && VEC_LAST(v->stores) == block))
        VEC_PUSH(p->module->scratch, v->stores, block);
}

static void place_phis(Promoter *p, Variable *v)
{
    Inst *type = type_pointee(v->inst->type);
    EACH(Block, block, v->phi_blocks) {
        Inst *phi = build_phi(block, type, const_poison(p->module, type));
        inherit_decorations(p->module, phi, v->inst);
        if (!type_can_merge(p->module, type)) /* so that a refusal can name the variable */
            inst_set_name(p->module, phi, inst_name(v->inst));
        NOTE_SET(p->phi_variables, phi, v);
    }
}

/* Gives the variable a new value at `cause`, and appends the debug records that say so. */
static void assign(Promoter *p, Variable *v, Inst *value, const Inst *cause, Inst **records)
{
    /* A copy of a struct gives most members the values that they have. That needs no record. */
    if (defined_value(v, cause->block) == value && v->latest->block == cause->block)
        return;
    define(p, v, cause->block, value);
    for (size_t i = 0; i < COUNT_OF(v->declares); i++) {
        if (v->declares[i])
            *records =
                records_append(*records, value_record(p->module, v->declares[i], value, cause));
    }
}

/* A declaration of a variable that already has a value becomes a record of that value. */
static void pass_declares(Promoter *p, const Inst *inst)
{
    Inst *list = inst->debug_records;
    for (Inst *record = record_first(list); record; record = record_next(list, record)) {
        Inst *subject = inst_resolve(inst_arg(record, RECORD_SUBJECT));
        if (inst_debug_op(record) != DEBUG_DECLARE || !subject || subject->opcode != SpvOpVariable)
            continue;
        const Place *place = NOTE(Place, p->places, subject);
        Variable *v = place ? place->owner : NULL;
        if (!v || v->stays)
            continue;
        if (record != v->declares[0])
            v->declares[1] = record;
        if (defined_value(v, inst->block)) {
            record->operands[1].literal = DEBUG_VALUE;
            inst_set_arg(record, RECORD_SUBJECT, defined_value(v, inst->block));
        }
    }
}

static void rename_access(Promoter *p, Inst *access, const Place *place, Inst **records)
{
    Variable *v = place->owner;
    Block *block = access->block;
    Builder b = builder_before(access);
    if (access->opcode == SpvOpLoad) {
        replace_value(p->module, access, read_place(&b, place, current_value(p, v, block), access));
        return;
    }
    Inst *value = inst_arg(access, 1);
    if (!place_is_whole(place)) {
        value = write_place(&b, place, current_value(p, v, block), value);
        inherit_decorations(p->module, value, v->inst);
    }
    assign(p, v, value, access, records);
    inst_delete(p->module, access);
}

static void fill_successor_phis(Promoter *p, const Block *block)
{
    for (uint32_t i = 0; i < block->succs.count; i++) {
        Edge edge = block->succs.items[i];
        EACH_PHI(phi, edge.block) {
            Variable *v = NOTE(Variable, p->phi_variables, phi);
            if (v && defined_value(v, block))
                inst_set_arg(phi, edge.twin, defined_value(v, block));
        }
    }
}

static void rename_block(Promoter *p, Block *block)
{
    /* Records that have been passed wait here for an instruction that stays. */
    Inst *passed = NULL;
    EACH_INST(inst, block) {
        if (inst_opens_block(inst)) {
            Variable *v = inst->opcode == SpvOpPhi ? NOTE(Variable, p->phi_variables, inst) : NULL;
            if (v)
                assign(p, v, inst, inst, &passed);
            continue;
        }
        if (inst->debug_records) {
            pass_declares(p, inst);
            passed = records_join(passed, inst->debug_records);
            inst->debug_records = NULL;
        }
        const Place *place = accessed_place(p, inst);
        if (place) {
            rename_access(p, inst, place, &passed);
        } else {
            inst->debug_records = passed;
            passed = NULL;
        }
    }
    fill_successor_phis(p, block);
}

static bool delete_promoted(Promoter *p)
{
    EACH(Inst, pointer, p->pointers) {
        const Variable *v = NOTE(Place, p->places, pointer)->owner;
        if (!v->stays)
            inst_delete(p->module, pointer);
    }
    bool changed = false;
    EACH(Variable, v, p->variables) {
        if (!v->stays)
            inst_delete(p->module, v->inst);
        changed |= !v->stays;
    }
    return changed;
}

bool promote_variables(Optimizer *o, Function *function)
{
    Promoter p = {o, o->module, function, .places = {walk_begin(o->module)}};
    p.phi_variables.walk = walk_begin(o->module);
    cfg_require(function);
    find_variables(&p);
    if (!p.variables.count)
        return false;
    EACH_LISTED_BLOCK(block, function->dom_order) {
        EACH_INST(inst, block) {
            const Place *place = accessed_place(&p, inst);
            if (place)
                survey_access(&p, inst, place);
            p.code_size += inst->opcode != SpvOpPhi;
        }
    }
    choose_phi_blocks(&p);
    Map declares = find_declares(function);
    EACH(Variable, v, p.variables) {
        v->declares[0] = map_get(&declares, v->inst);
        if (!v->stays)
            place_phis(&p, v);
    }
    EACH_LISTED_BLOCK(block, function->dom_order)
        rename_block(&p, block);
    return delete_promoted(&p);
}
