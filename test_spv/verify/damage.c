#include "test_spv/verify/damage.h"

#include "ir/cfg.h"
#include "spv_io/reader.h"
#include "validate/check_graph.h"

struct Victim {
    Function *function;
    Block *header, *merge;
    Inst *phi, *sum;
};

static void nothing(const Victim *v)
{
    (void)v;
}

static void outdate_facts(const Victim *v)
{
    v->merge->idom = NULL;
    v->function->cfg_valid = false;
}

static void give_operand_away(const Victim *v)
{
    v->function->def.operands[0].user = v->phi;
}

static void link_literal(const Victim *v)
{
    v->function->def.operands[0].link = &v->sum->uses;
}

static void delete_used_value(const Victim *v)
{
    inst_delete(v->function->module, v->sum);
}

static void forget_uses(const Victim *v)
{
    v->sum->uses = NULL;
}

static void loop_use_list(const Victim *v)
{
    v->phi->uses->next_use = v->phi->uses;
}

static void assign_operand(const Victim *v)
{
    v->sum->operands[0].def = v->sum;
}

static void mark_user_dead(const Victim *v)
{
    v->sum->flags |= INST_DEAD;
    inst_set_arg(v->phi, 0, inst_arg(v->sum, 1));
    inst_set_arg(v->phi, 1, inst_arg(v->sum, 1));
}

static void cut_operands(const Victim *v)
{
    v->sum->operand_count = 0;
}

static void mark_dead(const Victim *v)
{
    v->merge->last->flags |= INST_DEAD;
}

static void delete_type(const Victim *v)
{
    inst_delete(v->function->module, v->sum->next->type);
}

static void cut_inst_link(const Victim *v)
{
    v->sum->prev = NULL;
}

static void misplace_inst(const Victim *v)
{
    v->sum->block = v->merge;
}

static void lose_last_inst(const Victim *v)
{
    v->header->last = v->sum;
}

static void add_successor(const Victim *v)
{
    cfg_add_edge(v->merge, v->merge);
}

static void spoil_twin(const Victim *v)
{
    v->header->succs.items[1].twin = 7;
}

static void invent_predecessor(const Victim *v)
{
    v->merge->preds.items[v->merge->preds.count++] = (Edge){v->function->first, 0};
}

static void sink_phi(const Victim *v)
{
    inst_insert(v->header, v->sum->next, v->phi);
}

static void shorten_phi(const Victim *v)
{
    inst_truncate(v->phi, 1);
}

static void forget_merge_of(const Victim *v)
{
    v->merge->merge_of = NULL;
}

static void forget_continue_of(const Victim *v)
{
    v->header->continue_of = NULL;
}

static void invent_merge_of(const Victim *v)
{
    v->function->first->merge_of = v->header;
}

static void invent_continue_of(const Victim *v)
{
    v->merge->continue_of = v->header;
}

static void cut_block_link(const Victim *v)
{
    v->merge->prev = NULL;
}

static void miscount_blocks(const Victim *v)
{
    v->function->block_count++;
}

static void spoil_order(const Victim *v)
{
    v->function->order.items[1] = v->merge;
}

static void spoil_dominator(const Victim *v)
{
    v->merge->idom = v->function->first;
}

static void use_too_early(const Victim *v)
{
    inst_set_arg(v->sum, 1, v->sum);
}

const Damage damages[] = {
    {nothing, ""},
    {outdate_facts, ""},
    {give_operand_away, "names another user"},
    {link_literal, "a literal or a weak operand is in a use list"},
    {delete_used_value, "an operand was deleted"},
    {forget_uses, "an operand is in no use list"},
    {loop_use_list, "does not point back along its list"},
    {assign_operand, "a use of something else"},
    {mark_user_dead, "a use by a deleted instruction"},
    {cut_operands, "no operand of its user"},
    {mark_dead, "deleted, but is still listed"},
    {delete_type, "its type was deleted"},
    {cut_inst_link, "does not point back to the one before it"},
    {misplace_inst, "names another block"},
    {lose_last_inst, "does not end with its last instruction"},
    {add_successor, "wrong number of successors"},
    {spoil_twin, "to a successor has no twin"},
    {invent_predecessor, "from a predecessor has no twin"},
    {sink_phi, "does not open its block"},
    {shorten_phi, "one value for each predecessor"},
    {forget_merge_of, "its merge block does not point back"},
    {forget_continue_of, "its continue target does not point back"},
    {invent_merge_of, "not the merge block of"},
    {invent_continue_of, "not the continue target of"},
    {cut_block_link, "the block does not point back"},
    {miscount_blocks, "count of blocks is wrong"},
    {spoil_order, "cached order of blocks is stale"},
    {spoil_dominator, "cached dominator or construct is stale"},
    {use_too_early, "has not defined yet"},
};
const size_t damage_count = COUNT_OF(damages);

typedef struct Trial {
    Context context;
    const uint32_t *words;
    size_t count;
    const Damage *damage;
    bool whole;
} Trial;

static void run_trial(void *data)
{
    Trial *trial = data;
    Module *module = read_module(&trial->context, trial->words, trial->count);
    Function *function = module->first_function;
    cfg_require(function);
    Block *header = function->first->next;
    Victim victim = {function, header, header->merge, header->first, header->first->next};
    trial->damage->apply(&victim);

    Function function_before = *function;
    Block merge_before = *victim.merge;
    Inst sum_before = *victim.sum;
    Context context_before = trial->context;
    check_graph(module, trial->whole ? NULL : function, "the step");
    if (function->cfg_valid != function_before.cfg_valid ||
        function->order.items != function_before.order.items ||
        victim.merge->idom != merge_before.idom ||
        victim.sum->walk_stamp != sum_before.walk_stamp ||
        trial->context.arena.cursor != context_before.arena.cursor ||
        trial->context.scratch.cursor != context_before.scratch.cursor)
        context_fail(&trial->context, FAILURE_REFUSED, "the check left a trace");
}

const char *check_damaged(const uint32_t *words, size_t count, const Damage *damage, bool whole)
{
    static Trial trial;
    trial = (Trial){.words = words, .count = count, .damage = damage, .whole = whole};
    context_init(&trial.context);
    context_try(&trial.context, run_trial, &trial);
    context_destroy(&trial.context);
    return trial.context.error;
}
