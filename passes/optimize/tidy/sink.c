/* Moves instructions down to where their results are used. It runs once, when all else has settled,
 * and weighs each move by the registers that it frees (analysis/pressure.h). There are two moves:
 *
 *     into an arm        x = f(a);  if (c) use(x);       =>    if (c) { x = f(a);  use(x); }
 *     back into a loop   x = f(a);  loop { use(x, a); }  =>    loop { x = f(a);  use(x, a); }
 *
 * The first saves work whenever the arm is skipped. The second costs work, and undoes hoisting
 * where holding the value costs more: in the loop that decides how many registers the shader needs.
 * Hoisting cannot judge that itself, since it meets one instruction at a time in code that is not
 * clean yet. Nothing enters a loop that did not come from one.
 *
 * The walk goes backwards, so an instruction's users have moved before it is judged.
 *
 * The new place is dominated by the old one and lies in the same construct, so only invocations
 * that ran the instruction together before do so afterwards. That keeps its promises true, and a
 * descriptor's index uniform. */
#include "analysis/pointers.h"
#include "analysis/pressure.h"
#include "ir/traits.h"
#include "ir/type.h"
#include "passes/optimize/optimizer.h"

enum {
    /* With no more registers than this, GPUs run as many invocations as they can at all. */
    FREE_REGISTERS = 32,
    MAX_FOLLOWERS = 16, /* operands, and theirs, that are weighed with an instruction */
    MAX_SCANNED = 64,   /* instructions, in the search for a block's first user */
    MAX_TRACED = 64,    /* uses, in the search for a derivative */
    MAX_LEVELS = 8,     /* loops between an instruction and its uses */
    PARTS = 8,          /* of a register, for sharing its cost among a value's users */
};

typedef struct Sinker {
    Optimizer *o;
    Function *function;
    Pressure pressure; /* estimated when the first hoisted value asks for it */
} Sinker;

/* Handles stay in their users' block. A texture read, which takes one, thereby stays where the
 * author started it, ahead of the work that hides its latency. Operations on cooperative matrices
 * need all their invocations. */
static bool is_plain_data(const Inst *value)
{
    return !value || !value->type || !(value->type->contents & (CONTAINS_HANDLE | CONTAINS_OTHER));
}

/* Whether a derivative may be taken of the value, or of a vector that holds its lanes. In an arm
 * that only part of a quad runs, that is undefined. But GPUs just read the neighbours' registers,
 * so it works if the value was computed before the branch, and shaders are written to do that.
 * NOLINTNEXTLINE(misc-no-recursion): `uses_left` bounds it. */
static bool may_be_differentiated(const Inst *value, uint32_t *uses_left)
{
    EACH_USE(use, value) {
        const Inst *user = use->user;
        if (!*uses_left || (inst_traits(user) & TRAIT_DERIVATIVE))
            return true;
        --*uses_left;
        bool moves_lanes =
            user->opcode == SpvOpCompositeExtract || user->opcode == SpvOpCompositeInsert ||
            user->opcode == SpvOpCompositeConstruct || user->opcode == SpvOpVectorShuffle;
        if (moves_lanes && may_be_differentiated(user, uses_left))
            return true;
    }
    return false;
}

/* Whether the instruction gives the same result at any later time, in fewer invocations. */
static bool can_sink(const Optimizer *o, Inst *inst)
{
    if (!inst->block || inst_opens_block(inst) || !is_plain_data(inst) ||
        !edit_is_allowed(inst, EDIT_MOVE) || may_be_differentiated(inst, &(uint32_t){MAX_TRACED}))
        return false;
    if (inst->opcode == SpvOpLoad) {
        Inst *pointer = inst_arg(inst, 0);
        return memory_is_constant(pointer_root(pointer), type_storage(pointer->type)) &&
               access_is_plain(&o->survey, inst);
    }
    if (inst_traits(inst) & (TRAIT_READS | TRAIT_WRITES | TRAIT_CONVERGENT))
        return false;
    EACH_OPERAND(operand, inst) {
        if (!is_plain_data(operand->def))
            return false;
    }
    return true;
}

/* The last block that dominates all the uses, or NULL if that is the instruction's own. */
static Block *latest_block(const Inst *inst)
{
    Block *latest = NULL;
    EACH_USE(use, inst) {
        Block *block = use->user->block ? use_block(use) : inst->block;
        if (block == inst->block || !block->reachable)
            return NULL;
        latest = latest ? common_dominator(latest, block) : block;
    }
    return latest == inst->block ? NULL : latest;
}

/* The loop that the instruction was in before it was hoisted, or NULL. */
static const Block *hoisted_from(const Sinker *s, const Inst *inst)
{
    return map_get(&s->o->hoisted, inst);
}

static uint32_t count_uses(const Inst *value, uint32_t most)
{
    uint32_t count = 0;
    for (const Operand *use = value->uses; use && count < most; use = use->next_use)
        count++;
    return count;
}

typedef struct Move {
    const Block *to; /* the arm's block, or the loop's header */
    bool enters_loop;
    uint32_t followers_left;
} Move;

/* What the operands of `inst` would newly hold on the way to its new place, in PARTS of a register.
 * An operand that can follow it there holds at most what its own operands do. Hoisted values that
 * were computed from one operand go back together, so each pays only its share of that.
 * NOLINTNEXTLINE(misc-no-recursion): at most MAX_FOLLOWERS deep. */
static uint32_t cost_of_operands(const Sinker *s, const Inst *inst, Move *move)
{
    uint32_t total = 0;
    const Inst *previous = NULL;
    EACH_OPERAND(operand, inst) {
        Inst *value = operand->def;
        uint32_t cost = value && value != previous ? value_registers(value) * PARTS : 0;
        previous = value;
        if (!cost || value_is_live_at(value, move->to))
            continue;
        bool follows = move->enters_loop ? hoisted_from(s, value) != NULL : inst_has_one_use(value);
        if (follows && move->followers_left && can_sink(s->o, value)) {
            move->followers_left--;
            uint32_t behind = cost_of_operands(s, value, move);
            cost = behind < cost ? behind : cost;
        }
        total += move->enters_loop ? cost / count_uses(value, PARTS) : cost;
    }
    return total;
}

/* Whether a hoisted value should go back into `loop`: that needs more registers than are free and
 * than the rest of the function does, and would then need fewer. The estimate follows the move. */
static bool relieves_loop(Sinker *s, Inst *inst, const Block *loop)
{
    uint32_t freed = value_registers(inst);
    if (cost_of_operands(s, inst, &(Move){loop, true, MAX_FOLLOWERS}) >= freed * PARTS)
        return false;
    if (!s->pressure.peaks)
        s->pressure = estimate_pressure(s->function);
    uint32_t *peak = &s->pressure.peaks[loop->order];
    if (*peak <= FREE_REGISTERS || *peak <= s->pressure.outside_loops)
        return false;
    *peak += cost_of_operands(s, inst, &(Move){loop, false, 0}) / PARTS;
    *peak -= freed < *peak ? freed : *peak;
    return true;
}

/* Where the instruction should go, or NULL. */
static Block *choose_block(Sinker *s, Inst *inst)
{
    Block *from = inst->block;
    Block *to = latest_block(inst);
    const Block *home = block_is_loop(from) ? from : from->construct;
    if (!to || (home && !construct_contains(home, to)) || !can_sink(s->o, inst))
        return NULL;

    /* Climb out of the loops that hold the uses, and note the place in the one that it came from.
     */
    Block *former = NULL;
    const Block *outermost = NULL;
    for (uint32_t level = 0; innermost_loop(to) != innermost_loop(from); level++) {
        if (level == MAX_LEVELS)
            return NULL;
        outermost = innermost_loop(to);
        if (outermost == hoisted_from(s, inst))
            former = to;
        to = outermost->idom;
    }
    if (former && relieves_loop(s, inst, outermost))
        return former;
    if (to == from || to->construct == home)
        return NULL;
    uint32_t cost = cost_of_operands(s, inst, &(Move){to, false, MAX_FOLLOWERS});
    return cost <= value_registers(inst) * PARTS ? to : NULL;
}

static bool has_operand(const Inst *user, const Inst *value)
{
    EACH_OPERAND(operand, user) {
        if (operand->def == value)
            return true;
    }
    return false;
}

/* The first user in the block, or some instruction before that. */
static Inst *first_user(const Inst *inst, const Block *block)
{
    Inst *user = inst->uses->user;
    if (inst_has_one_use(inst) && user->block == block && user->opcode != SpvOpPhi)
        return user;
    user = block_body(block);
    for (uint32_t work = 0; user != block->last; user = user->next) {
        work += 1 + user->operand_count / 4;
        if (work > MAX_SCANNED || has_operand(user, inst))
            break;
    }
    return user;
}

bool sink_code(Optimizer *o, Function *function)
{
    Sinker s = {.o = o, .function = function};
    cfg_require(function);
    for (uint32_t i = function->dom_order.count; i-- > 0;) {
        const Block *block = function->dom_order.items[i];
        if (block->dom_size == 1) /* it dominates no other */
            continue;
        EACH_LINKED(Inst, inst, block->last->prev, prev)
        {
            Block *to = choose_block(&s, inst);
            if (to)
                inst_insert(to, first_user(inst, to), inst);
        }
    }
    return false;
}
