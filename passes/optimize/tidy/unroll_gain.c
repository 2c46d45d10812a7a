/* Registers cannot be indexed. A local array with a variable index lives in scratch memory, or is
 * read through a chain of selects; once its indices are constants, it becomes plain values. That is
 * worth a modest number of copies.
 *
 * A loop that waits for specialization is unrolled by the driver, which can then unroll the loops
 * around it too, knowing their true size. Copies made before that only multiply its work. */
#include "passes/optimize/tidy/unroll_gain.h"

#include "ir/cfg.h"
#include "ir/constant.h"
#include "ir/traits.h"
#include "ir/type.h"

enum {
    MAX_DEPTH = 3, /* of the arithmetic in an index or a test */
    MAX_OPERANDS = 4,
    MAX_USES = 256, /* of arrays, for one loop */
    MAX_TRIPS = 16,
    MAX_UNROLLED_SIZE = 512,
};

/* What an expression is made of, besides constants. */
enum {
    OWN_COUNTER = 1 << 0,
    OUTER_COUNTER = 1 << 1,
    SPEC_CONSTANT = 1 << 2,
    OTHER = 1 << 3,
};

/* NOLINTNEXTLINE(misc-no-recursion): MAX_DEPTH bounds it */
static uint32_t ingredients(const Inst *value, const Block *header, uint32_t depth)
{
    if (!value || inst_is_constant(value) || !value->type)
        return 0;
    if (inst_is_spec_constant(value))
        return SPEC_CONSTANT;
    if (!value->block || depth == MAX_DEPTH || value->operand_count > MAX_OPERANDS ||
        (inst_traits(value) & (TRAIT_READS | TRAIT_WRITES | TRAIT_CONVERGENT)))
        return OTHER;
    if (value->opcode == SpvOpPhi && !header)
        return OTHER;
    if (value->opcode == SpvOpPhi)
        return value->block == header         ? OWN_COUNTER
               : value->block == header->loop ? OUTER_COUNTER
                                              : OTHER;
    uint32_t found = 0;
    EACH_OPERAND(operand, value)
        found |= ingredients(operand->def, header, depth + 1);
    return found;
}

/* Of a chain's indices, as seen from the loop that holds it. */
static uint32_t index_ingredients(const Inst *chain)
{
    uint32_t found = 0;
    for (uint32_t i = 1; i < chain->operand_count; i++)
        found |= ingredients(inst_arg(chain, i), innermost_loop(chain->block), 0);
    return found & ~OUTER_COUNTER;
}

/* Whether a counter indexes a local here, and nothing but counters and constants anywhere. One
 * other index would keep the array in memory. `*budget` counts the uses that may still be looked
 * at. */
static bool may_free_array(const Inst *chain, uint32_t *budget)
{
    if (!inst_is_access_chain(chain) || type_storage(chain->type) != SpvStorageClassFunction ||
        inst_arg(chain, 0)->opcode != SpvOpVariable || index_ingredients(chain) != OWN_COUNTER)
        return false;
    EACH_USE(use, inst_arg(chain, 0)) {
        if (!*budget ||
            (inst_is_access_chain(use->user) && (index_ingredients(use->user) & ~OWN_COUNTER)))
            return false;
        --*budget;
    }
    return true;
}

uint32_t repeats_to_free_array(const Block *header)
{
    const Function *function = header->function;
    if (!inst_is_variable(function->first->first))
        return 0;
    uint32_t size = 0, budget = MAX_USES;
    bool indexes = false;
    for (uint32_t i = header->order; i < header->merge->order; i++) {
        const Block *block = function->order.items[i];
        if (block != header && block_is_loop(block))
            return 0;
        EACH_INST(inst, block) {
            if (++size > MAX_UNROLLED_SIZE / 2)
                return 0;
            indexes = indexes || may_free_array(inst, &budget);
        }
    }
    if (!indexes)
        return 0;
    return MAX_UNROLLED_SIZE / size < MAX_TRIPS ? MAX_UNROLLED_SIZE / size : MAX_TRIPS;
}

static bool awaits_specialization(const Block *header)
{
    for (uint32_t i = 0; i < header->merge->preds.count; i++) {
        const Inst *branch = block_pred(header->merge, i)->last;
        if (branch->opcode == SpvOpBranchConditional &&
            (ingredients(inst_arg(branch, 0), header, 0) & ~OUTER_COUNTER) ==
                (OWN_COUNTER | SPEC_CONSTANT))
            return true;
    }
    return false;
}

bool holds_loop_awaiting_specialization(const Block *header)
{
    for (uint32_t i = header->order + 1; i < header->merge->order; i++) {
        const Block *block = header->function->order.items[i];
        if (block_is_loop(block) && awaits_specialization(block))
            return true;
    }
    return false;
}
