/* SSA construction: local variables become values, after Cytron et al.
 *
 * Phis go on the iterated dominance frontier of the stores. Most variables of a front end are
 * temporaries whose first store dominates every other access; their phis are confined to the blocks
 * below that store, and usually there are none. Without that, each temporary would get a phi in
 * every construct around it. Phis that are still unused go with the next sweep.
 *
 * Vulkan has no phi of handles or logical pointers, so such a variable must do without. */
#include "ir/annotation.h"
#include "ir/cfg.h"
#include "ir/constant.h"
#include "ir/debug_info.h"
#include "ir/type.h"
#include "passes/optimize/promote/debug_values.h"
#include "passes/optimize/promote/places.h"

enum {
    FREE_PHI_OPERANDS = 32, /* for each variable */
    LEGALIZING_PHIS = 32,   /* see phi_limit */
    LEGALIZING_PHIS_PER_STORE = 4,
};

/* A stack of these gives a variable's value. The walk never comes back to a block that it has
 * left, so one that does not dominate the current block is dropped when it is next seen. */
typedef struct Definition {
    struct Definition *outer;
    const Block *block;
    Inst *value;
} Definition;

typedef struct Variable {
    Inst *inst;
    Block *home;       /* of its first access */
    bool is_temporary; /* that access is a whole store, and dominates the others */
    bool stays;        /* in memory, after all */
    BlockList stores;  /* the blocks that have one, but for `home` of a temporary */
    Definition *latest;
    Inst *declares[2]; /* its first DebugDeclare, and the one met last, as inlining adds more */
} Variable;

typedef struct BlockFacts {
    BlockList frontier;
    const Variable *has_phi, *is_queued;
} BlockFacts;

typedef struct Promoter {
    Optimizer *o;
    Module *module;
    Function *function;
    PlaceNotes places;
    NOTES(Variable) phi_variables; /* on the phis that this run makes */
    VEC(Variable *) variables;
    InstList pointers;
    BlockFacts *blocks; /* by dom_index */
    BlockList phi_blocks;
} Promoter;

static const Place *accessed_place(const Promoter *p, const Inst *inst)
{
    if (inst->opcode != SpvOpLoad && inst->opcode != SpvOpStore)
        return NULL;
    const Inst *pointer = inst_arg(inst, 0);
    const Place *place = pointer->opcode == SpvOpPhi ? NULL : NOTE(Place, p->places, pointer);
    return place && place->owner && !((Variable *)place->owner)->stays ? place : NULL;
}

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

/* A block's dominance frontier holds the joins where its stores may meet others: those with a
 * predecessor that it dominates, and that it does not strictly dominate itself. */
static void find_frontiers(Promoter *p)
{
    p->blocks = NEW_ARRAY(p->module->scratch, BlockFacts, p->function->dom_order.count);
    EACH_LISTED_BLOCK(join, p->function->dom_order) {
        for (uint32_t i = 0; join->preds.count > 1 && i < join->preds.count; i++) {
            for (Block *b = block_pred(join, i); b->reachable && b != join->idom; b = b->idom) {
                BlockList *frontier = &p->blocks[b->dom_index].frontier;
                if (frontier->count && VEC_LAST(*frontier) == join)
                    break;
                VEC_PUSH(p->module->scratch, *frontier, join);
            }
        }
    }
}

/* One store inside N nested loops needs N phis, so N such variables need N * N. Legalization gains
 * nothing by those, and leaves plain data in memory when its phis far outnumber its stores. */
static size_t phi_limit(const Promoter *p, const Variable *v)
{
    if (!p->o->plan.legality || must_dissolve(p->o, type_pointee(v->inst->type)))
        return SIZE_MAX;
    return LEGALIZING_PHIS + (size_t)LEGALIZING_PHIS_PER_STORE * v->stores.count;
}

/* Fills p->phi_blocks, using up v->stores as the work list. False if they pass phi_limit. */
static bool find_phi_blocks(Promoter *p, Variable *v)
{
    size_t limit = phi_limit(p, v);
    p->phi_blocks.count = 0;
    if (v->stores.count && !p->blocks)
        find_frontiers(p);
    while (v->stores.count) {
        BlockFacts *facts = &p->blocks[VEC_POP(v->stores)->dom_index];
        if (facts->is_queued == v)
            continue;
        facts->is_queued = v;
        EACH(Block, join, facts->frontier) {
            if (p->blocks[join->dom_index].has_phi == v ||
                (v->is_temporary && (join == v->home || !block_dominates(v->home, join))))
                continue;
            p->blocks[join->dom_index].has_phi = v;
            VEC_PUSH(p->module->scratch, p->phi_blocks, join);
            VEC_PUSH(p->module->scratch, v->stores, join);
        }
        if (p->phi_blocks.count > limit) {
            p->o->plan.legality->lacked_optional = true;
            return false;
        }
    }
    return true;
}

/* Many variables that each change in one case of a wide switch would take quadratic space. */
static bool can_afford_phis(Promoter *p, const Inst *type)
{
    size_t operands = 0;
    EACH(Block, block, p->phi_blocks)
        operands += block->preds.count;
    return operands <= FREE_PHI_OPERANDS ||
           may_grow_for(p->o, must_dissolve(p->o, type), operands / PHI_OPERANDS_PER_INSTRUCTION);
}

static void place_phis(Promoter *p, Variable *v)
{
    Inst *type = type_pointee(v->inst->type);
    bool has_few_phis = find_phi_blocks(p, v);
    bool can_merge = p->o->plan.goal == GOAL_LEGALITY || type_can_merge(p->module, type);
    if (p->phi_blocks.count)
        v->stays = !can_merge || !has_few_phis || !p->o->plan.may.promote_with_phis ||
                   !can_afford_phis(p, type);
    else
        v->stays = !can_merge && v->home && !v->is_temporary;
    if (v->stays)
        return;
    EACH(Block, block, p->phi_blocks) {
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
    defined_value(v, cause->block);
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
        }
    }
    Map declares = find_declares(function);
    EACH(Variable, v, p.variables) {
        v->declares[0] = map_get(&declares, v->inst);
        place_phis(&p, v);
    }
    EACH_LISTED_BLOCK(block, function->dom_order)
        rename_block(&p, block);
    return delete_promoted(&p);
}
