/* Work that both arms of an if do is done once, before it. Invocations that take different arms run
 * both, one after the other, so a GPU would pay for it twice.
 *
 *     if (c) A(f(x)); else B(f(x));         =>    t = f(x);  if (c) A(t); else B(t);
 *
 * An if that computes what an earlier one did gives way to it. Two calls of a function with a
 * branch leave this after inlining. The sweep then removes the second if.
 *
 *     a = c ? f(x) : y;  ...  b = c ? f(x) : y;    =>    a = c ? f(x) : y;  ...  b = a;
 */
#include "passes/optimize/simplify/shared_work.h"

#include "analysis/fork.h"
#include "analysis/pointers.h"
#include "analysis/speculation.h"
#include "ir/traits.h"
#include "ir/type.h"

enum {
    MAX_USES = 16,   /* of a condition, that are searched for an earlier if */
    MAX_PAIRS = 256, /* of instructions, that are compared for one phi */
};

bool hoist_from_both_arms(const Optimizer *o, Inst *earlier, const Inst *inst,
                          const Block *latest_stop)
{
    const Block *a = earlier->block, *b = inst->block;
    if (a == b || a->preds.count != 1 || b->preds.count != 1)
        return false;
    const Block *header = block_pred(a, 0);
    if (header != block_pred(b, 0) || !header->merge || block_is_loop(header) ||
        header->succs.count != 2)
        return false;
    bool surely_runs = !latest_stop || latest_stop->order <= header->order;
    if (!can_speculate(&o->survey, earlier) && !(surely_runs && is_fixed_load(&o->survey, earlier)))
        return false;
    speculate(earlier, header->last); /* its operands reach both arms, so they are there */
    return true;
}

typedef struct Matcher {
    const Optimizer *o;
    Map *equals;
    uint32_t pairs_left;
} Matcher;

static bool depends_on_operands_alone(const Matcher *m, const Inst *inst)
{
    if (inst->opcode != SpvOpLoad)
        return !inst_is_variable(inst) &&
               !(inst_traits(inst) & (TRAIT_READS | TRAIT_WRITES | TRAIT_CONVERGENT));
    const Inst *root = pointer_root(inst_arg(inst, 0));
    return memory_is_constant(root, type_storage(root->type)) &&
           access_is_plain(&m->o->survey, inst);
}

/* NOLINTBEGIN(misc-no-recursion): MAX_PAIRS bounds it */
static bool are_equal(Matcher *m, const Inst *a, const Inst *b);

static bool are_equal_choices(Matcher *m, const Inst *a, const Inst *b)
{
    Fork first, second;
    return find_fork(a->block, &first) && find_fork(b->block, &second) &&
           are_equal(m, first.condition, second.condition) &&
           are_equal(m, inst_arg(a, first.places[0]), inst_arg(b, second.places[0])) &&
           are_equal(m, inst_arg(a, first.places[1]), inst_arg(b, second.places[1]));
}

static bool have_equal_operands(Matcher *m, const Inst *a, const Inst *b)
{
    for (uint32_t i = 0; i < a->operand_count; i++) {
        const Inst *x = inst_arg(a, i), *y = inst_arg(b, i);
        if (x && y ? !are_equal(m, x, y) : x != y || inst_literal(a, i) != inst_literal(b, i))
            return false;
    }
    return true;
}

/* Even promises must match: one that only `a` makes could turn the value of `b` into poison. */
static bool are_equal(Matcher *m, const Inst *a, const Inst *b)
{
    if (a == b || map_get2(m->equals, a, b->index))
        return true;
    if (m->pairs_left <= a->operand_count)
        return false;
    m->pairs_left--;
    if (!a->block || !b->block || a->opcode != b->opcode || a->type != b->type ||
        a->operand_count != b->operand_count || ((a->flags ^ b->flags) & INST_DECORATION_FLAGS) ||
        !same_decorations(a->annotations, b->annotations) || !edit_is_allowed(a, EDIT_MERGE) ||
        !edit_is_allowed(b, EDIT_MERGE))
        return false;
    bool is_equal = a->opcode == SpvOpPhi
                        ? are_equal_choices(m, a, b)
                        : depends_on_operands_alone(m, a) && have_equal_operands(m, a, b);
    if (is_equal)
        map_put2(m->equals, a, b->index, m->equals);
    return is_equal;
}
/* NOLINTEND(misc-no-recursion) */

Inst *find_equal_phi(const Optimizer *o, Map *equals, const Inst *phi)
{
    const Block *header = phi->block->merge_of;
    if (!header || header->last->opcode != SpvOpBranchConditional)
        return NULL;
    Matcher m = {o, equals, MAX_PAIRS};
    const Operand *use = inst_arg(header->last, 0)->uses;
    for (uint32_t i = 0; use && i < MAX_USES; i++, use = use->next_use) {
        const Block *other = use->user->block;
        if (use->user->opcode != SpvOpBranchConditional || other->function != header->function ||
            !other->merge || !other->merge->reachable || !block_dominates(other->merge, header))
            continue;
        EACH_PHI(earlier, other->merge) {
            if (m.pairs_left <= earlier->operand_count)
                return NULL;
            if (are_equal(&m, earlier, phi))
                return earlier;
        }
    }
    return NULL;
}
