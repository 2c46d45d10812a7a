/* Dead-code removal: everything is dead until something with an effect needs it.
 *
 * - A value is live in some of its parts: the lanes of a vector, the first members of a struct.
 * - A store to a local variable is live once the variable is.
 * - A construct is live once anything in it is, or a live phi asks how it was left. Then so are the
 *   branches that steer or leave it. Structured control flow needs no post-dominators for this.
 *
 * One walk from the last instruction to the first meets each value after its users. Only what is
 * needed from behind the walk, as by a loop's phi, takes a work list.
 *
 * A loop without effects is removed even if it might not end, unless it plainly cannot. */
#include "analysis/pointers.h"
#include "ir/cfg.h"
#include "ir/constant.h"
#include "ir/traits.h"
#include "ir/type.h"
#include "passes/optimize/optimizer.h"

#define ALL_PARTS UINT32_MAX
#define UNDEFINED_LANE UINT32_MAX

/* An instruction's state, once something needs it or the walk has come by. */
enum {
    AHEAD = 1,
    PASSED
};

typedef struct Sweeper {
    Optimizer *o;
    Module *module;
    Function *function;
    Walk live; /* each instruction's live parts, as bits; and the labels of live constructs */
    InstList work;
    InstList doubtful;              /* what was dead when the walk passed it, and the inserts */
    const Block *latest_live_block; /* the constructs around it are marked already */
    bool reshaped;                  /* in a way that the simplifier can use */
} Sweeper;

static uint32_t live_parts(const Sweeper *s, const Inst *inst)
{
    return walk_number(s->live, inst);
}

/* The last bit stands for all parts from there on. */
static uint32_t part_bit(uint32_t index)
{
    return 1U << (index < 31 ? index : 31);
}

static void mark_more(Sweeper *s, Inst *inst, uint32_t parts)
{
    walk_set_number(s->live, inst, live_parts(s, inst) | parts);
    if (walk_is_in_state(s->live, inst, PASSED))
        VEC_PUSH(s->module->scratch, s->work, inst);
}

static inline void mark(Sweeper *s, Inst *inst, uint32_t parts)
{
    if (!inst->block)
        return;
    if (!walk_has(s->live, inst))
        walk_set_number(s->live, inst, parts);
    else if (parts & ~live_parts(s, inst))
        mark_more(s, inst, parts);
}

static void mark_branches_into(Sweeper *s, const Block *block)
{
    for (uint32_t i = 0; i < block->preds.count; i++) {
        if (block_pred(block, i)->reachable)
            mark(s, block_pred(block, i)->last, ALL_PARTS);
    }
}

/* The conditional branches in a range of the order that belong to no construct within it. */
static void mark_loose_branches(Sweeper *s, uint32_t from, uint32_t end)
{
    while (from < end) {
        const Block *block = s->function->order.items[from];
        if (!block->merge && block->succs.count > 1)
            mark(s, block->last, ALL_PARTS);
        from = block->merge ? block->merge->order : from + 1;
    }
}

/* A live construct keeps the constructs around it, its own branch, and every branch that decides
 * when it is left or repeated: its breaks and continues, and those with no merge instruction of
 * their own.
 */
static void mark_construct(Sweeper *s, Block *header)
{
    for (; header && walk_visit(s->live, &header->label); header = header->construct) {
        mark(s, header->last, ALL_PARTS);
        mark_loose_branches(s, header->order + 1, header->merge->order);
        if (block_is_loop(header) || header->last->opcode == SpvOpSwitch)
            mark_branches_into(s, header->merge);
        if (block_is_loop(header))
            mark_branches_into(s, header->continue_target);
    }
}

static bool is_write(const Inst *inst)
{
    return inst->opcode == SpvOpStore || inst->opcode == SpvOpCopyMemory;
}

static void mark_stores(Sweeper *s, Inst *variable)
{
    AccessList accesses = {0};
    collect_accesses(s->module, variable, &accesses);
    EACH(Operand, use, accesses) {
        if (is_write(use->user) && use == use->user->operands)
            mark(s, use->user, ALL_PARTS);
    }
}

/* Whether, or in which lanes, one operand of an OpCompositeConstruct is live. `*at` is the first
 * part of the result that it fills, and moves on to the next operand's. */
static uint32_t constructed_parts(const Inst *construct, const Inst *operand, uint32_t parts,
                                  uint32_t *at)
{
    uint32_t first = *at;
    if (construct->type->opcode == SpvOpTypeVector && operand->type->opcode == SpvOpTypeVector) {
        *at += type_lanes(operand->type);
        return first < 32 ? parts >> first & (part_bit(type_lanes(operand->type)) - 1) : ALL_PARTS;
    }
    ++*at;
    return parts & part_bit(first) ? ALL_PARTS : 0;
}

static void mark_shuffled(Sweeper *s, const Inst *shuffle, uint32_t parts)
{
    uint32_t first_lanes = type_lanes(inst_arg(shuffle, 0)->type);
    for (uint32_t i = 2; i < shuffle->operand_count; i++) {
        uint32_t lane = inst_literal(shuffle, i);
        if (!(parts & part_bit(i - 2)) || lane == UNDEFINED_LANE)
            continue;
        if (lane < first_lanes)
            mark(s, inst_arg(shuffle, 0), part_bit(lane));
        else
            mark(s, inst_arg(shuffle, 1), part_bit(lane - first_lanes));
    }
}

static void mark_inserted(Sweeper *s, const Inst *insert, uint32_t parts)
{
    uint32_t index = inst_literal(insert, 2);
    if (parts & part_bit(index))
        mark(s, inst_arg(insert, 0), ALL_PARTS);
    bool overwrites = insert->operand_count == 3 && index < 31;
    mark(s, inst_arg(insert, 1), overwrites ? parts & ~part_bit(index) : parts);
}

static bool has_parts(const Inst *type)
{
    return type_element_count(type) != 0;
}

static bool has_unusual_vector(const Sweeper *s, const Inst *inst)
{
    return s->o->folder.has_long_vectors && inst_has_unusual_vector(inst);
}

/* Returns false if the instruction needs all of every operand. */
static bool mark_operand_parts(Sweeper *s, Inst *inst, uint32_t parts)
{
    switch (inst->opcode) {
    case SpvOpCompositeExtract:
        if (inst->operand_count < 2 || !has_parts(inst_arg(inst, 0)->type))
            return false;
        mark(s, inst_arg(inst, 0), part_bit(inst_literal(inst, 1)));
        return true;
    case SpvOpCompositeInsert:
        if (inst->operand_count < 3 || !has_parts(inst->type))
            return false;
        mark_inserted(s, inst, parts);
        return true;
    case SpvOpVectorShuffle:
        if (has_unusual_vector(s, inst))
            return false;
        mark_shuffled(s, inst, parts);
        return true;
    case SpvOpCompositeConstruct: {
        if (parts == ALL_PARTS || !type_can_merge(s->module, inst->type) ||
            has_unusual_vector(s, inst))
            return false;
        uint32_t at = 0;
        EACH_OPERAND(operand, inst)
            mark(s, operand->def, constructed_parts(inst, operand->def, parts, &at));
        return true;
    }
    case SpvOpPhi:
        mark_branches_into(s, inst->block);
        EACH_OPERAND(operand, inst)
            mark(s, operand->def, parts);
        return true;
    default:
        if (parts == ALL_PARTS || inst->type->opcode != SpvOpTypeVector ||
            (inst_traits(inst) & (TRAIT_LANEWISE | TRAIT_GUARDED)) != TRAIT_LANEWISE ||
            has_promises(inst)) /* which an undefined lane could break */
            return false;
        EACH_OPERAND(operand, inst) {
            const Inst *type = operand->def ? operand->def->type : NULL;
            if (type)
                mark(s, operand->def, type->opcode == SpvOpTypeVector ? parts : ALL_PARTS);
        }
        return true;
    }
}

static void propagate(Sweeper *s, Inst *inst, uint32_t parts)
{
    Block *block = inst->block;
    if (block != s->latest_live_block || !inst->next) {
        bool is_headers_own = block_is_loop(block) || (block->merge && inst == block->last);
        mark_construct(s, is_headers_own ? block : block->construct);
        s->latest_live_block = block;
    }
    if (inst->opcode == SpvOpVariable)
        mark_stores(s, inst);
    if (mark_operand_parts(s, inst, parts))
        return;
    EACH_OPERAND(operand, inst) {
        if (operand->def)
            mark(s, operand->def, ALL_PARTS);
    }
}

static bool is_local_store(const Optimizer *o, const Inst *inst)
{
    if (inst->opcode != SpvOpStore || !o->plan.may.sweep ||
        type_storage(inst_arg(inst, 0)->type) != SpvStorageClassFunction)
        return false;
    Inst *root = inst_arg(inst, 0);
    while (inst_derives_pointer(root))
        root = inst_arg(root, 0);
    return root->opcode == SpvOpVariable && root->block && access_is_plain(&o->survey, inst);
}

static inline bool is_root(const Optimizer *o, const Inst *inst)
{
    return must_stay(o, inst) && !is_local_store(o, inst);
}

bool is_harmless(const Optimizer *o, const Function *function)
{
    EACH_BLOCK(block, function) {
        if (block_is_loop(block) && !block->merge->reachable)
            return false;
        EACH_INST(inst, block) {
            if (is_root(o, inst))
                return false;
        }
    }
    return true;
}

static bool is_root_terminator(const Sweeper *s, const Block *block)
{
    if (!s->o->plan.may.sweep)
        return true;
    if (block_is_loop(block))
        return !block->merge->reachable;
    return !block->succs.count && block->last->opcode != SpvOpUnreachable;
}

static void visit(Sweeper *s, Inst *inst)
{
    uint32_t parts = live_parts(s, inst);
    if (parts != ALL_PARTS &&
        (inst->next ? is_root(s->o, inst) : is_root_terminator(s, inst->block)))
        parts = ALL_PARTS;
    walk_set_state(s->live, inst, PASSED);
    walk_set_number(s->live, inst, parts);
    if (inst->next && (!parts || inst->opcode == SpvOpCompositeInsert))
        VEC_PUSH(s->module->scratch, s->doubtful, inst);
    while (parts) {
        propagate(s, inst, parts);
        if (!s->work.count)
            return;
        inst = VEC_POP(s->work);
        parts = live_parts(s, inst);
    }
}

static void mark_live(Sweeper *s)
{
    const BlockList *blocks = &s->function->dom_order;
    mark_loose_branches(s, 0, s->function->order.count);
    for (uint32_t i = blocks->count; i-- > 0;) {
        prefetch_listed_blocks(blocks, i, -1);
        for (Inst *inst = blocks->items[i]->last; inst; inst = inst->prev) {
            prefetch_insts(inst, -1);
            visit(s, inst);
        }
    }
}

static void drop_dead_insert(Sweeper *s, Inst *insert)
{
    if (insert->operand_count < 3 || !has_parts(insert->type) ||
        !edit_is_allowed(insert, EDIT_REPLACE) ||
        (live_parts(s, insert) & part_bit(inst_literal(insert, 2))))
        return;
    inst_replace_uses(insert, inst_arg(insert, 1));
    inst_delete(s->module, insert);
    s->reshaped = true;
}

/* A live instruction may use a dead one, if that feeds only its dead parts. */
static void delete_dead(Sweeper *s, Inst *inst)
{
    Inst *undefined = NULL;
    EACH_USE(use, inst) {
        if (!live_parts(s, use->user))
            continue;
        undefined = undefined ? undefined : const_poison(s->module, inst->type);
        operand_set(use, ID(undefined));
        s->reshaped = true;
    }
    inst_delete(s->module, inst);
}

static void bypass_construct(Block *header)
{
    Block *merge = header->merge;
    const Location *location = header->last->location;
    cfg_remove_terminator(header);
    cfg_set_merge(header, NULL, NULL);
    Builder b = builder_at_end(header);
    b.location = location;
    build_branch(&b, merge);
}

/* A dead construct's merge block has no phi left: a live one would have made it live. */
static bool bypass_dead_constructs(Sweeper *s)
{
    bool changed = false;
    const BlockList *order = &s->function->order;
    for (uint32_t i = 0; i < order->count;) {
        Block *block = order->items[i];
        bool is_dead = block->merge && !walk_has(s->live, &block->label);
        i = is_dead ? block->merge->order : i + 1;
        if (is_dead)
            bypass_construct(block);
        changed |= is_dead;
    }
    return changed;
}

bool sweep(Optimizer *o, Function *function)
{
    Sweeper s = {o, o->module, function, .live = walk_begin(o->module)};
    cfg_require(function);
    mark_live(&s);
    while (s.doubtful.count) {
        Inst *inst = VEC_POP(s.doubtful);
        if (live_parts(&s, inst) == 0)
            delete_dead(&s, inst);
        else if (inst->opcode == SpvOpCompositeInsert)
            drop_dead_insert(&s, inst);
    }
    if (bypass_dead_constructs(&s))
        cfg_remove_unreachable(function);
    return s.reshaped;
}

/* Backwards, so that a value is met after its users have gone. */
bool delete_unused_values(Optimizer *o, Function *function)
{
    cfg_require(function);
    for (uint32_t i = function->dom_order.count; i-- > 0;) {
        EACH_LINKED(Inst, inst, function->dom_order.items[i]->last->prev, prev)
        {
            if (!inst->uses && !must_stay(o, inst))
                inst_delete(o->module, inst);
        }
    }
    return false;
}
