/* Structured control flow. The structured order lays each construct out as one run of blocks, on
 * any graph. If every edge then stays in its construct, enters another at the header or is one of
 * the exits that SPIR-V allows, the graph is reducible and those runs are its true constructs.
 *
 * Blocks outside the order are reached neither by branches nor as merge or continue targets.
 * SPIR-V asks nothing of their edges. */
#include "ir/cfg.h"
#include "ir/walk.h"
#include "validate/verifier.h"

/* The constructs around a block's terminator. A header's branch is inside its own construct, though
 * the header's `construct` and `loop` name the ones further out. */
typedef struct Scope {
    const Block *construct, *loop;
    const Block *breakable; /* the innermost loop or switch */
} Scope;

static bool is_ordered(const Block *block)
{
    return block && block->order != BLOCK_UNORDERED;
}

static bool is_breakable(const Block *block)
{
    return block_is_loop(block) || block->last->opcode == SpvOpSwitch;
}

/* Finds the block's scope. A block has no field for the loop or switch that a break would leave, so
 * each header notes it on its label, as a position in the order plus one. Headers come before the
 * blocks inside them, which read that note. */
static Scope enter_block(Block *block, Walk labels)
{
    uint32_t place = block->construct ? walk_number(labels, &block->construct->label) : 0;
    if (block->merge && is_breakable(block))
        place = block->order + 1;
    const Block *breakable = place ? block->function->order.items[place - 1] : NULL;
    if (!block->merge)
        return (Scope){block->construct, block->loop, breakable};
    walk_set_number(labels, &block->label, place);
    return (Scope){block, innermost_loop(block), breakable};
}

static void verify_terminator(Verifier *v, const Block *block)
{
    uint32_t opcode = block->last->opcode;
    REQUIRE(v, &block->label, !block->merge || block->merge != block->continue_target,
            "its merge block is its continue target");
    if (block_is_loop(block))
        REQUIRE(v, block->last, opcode == SpvOpBranch || opcode == SpvOpBranchConditional,
                "it cannot end a loop's header");
    else if (block->merge)
        REQUIRE(v, block->last, opcode == SpvOpSwitch || opcode == SpvOpBranchConditional,
                "it cannot end a selection's header");
    else
        REQUIRE(v, block->last, opcode != SpvOpSwitch || !is_ordered(block),
                "the switch has no merge block");
}

static bool in_continue_of(const Block *loop, const Block *block)
{
    return loop && block->order >= loop->continue_target->order;
}

static void verify_back_edge(Verifier *v, const Block *header)
{
    const Block *latch = NULL;
    for (uint32_t i = 0; i < header->preds.count; i++) {
        const Block *pred = block_pred(header, i);
        if (!is_ordered(pred) || pred->order < header->order)
            continue;
        REQUIRE(v, &header->label, !latch || latch == pred, "the loop has two back edges");
        latch = pred;
    }
    REQUIRE(v, &header->label, latch, "the loop has no back edge");
    REQUIRE(v, &header->label, header->continue_target != header || latch == header,
            "only a loop of one block may be its own continue target");
}

static void verify_header(Verifier *v, const Block *header)
{
    const Block *merge = header->merge;
    const Block *target = header->continue_target;
    if (header->nesting >= MAX_CONSTRUCT_NESTING)
        inst_fail(v->module, FAILURE_LIMIT, &header->label,
                  "the nesting of control flow passes the limit of %d", MAX_CONSTRUCT_NESTING);
    REQUIRE(v, &header->label,
            is_ordered(merge) && merge->order > header->order &&
                merge->construct == header->construct &&
                in_continue_of(header->loop, merge) == in_continue_of(header->loop, header) &&
                (!is_ordered(merge->continue_of) || merge->continue_of == merge),
            "its merge block %s does not close its construct",
            inst_describe(v->module, &merge->label));
    if (!target)
        return;
    REQUIRE(v, &header->label,
            target == header || (is_ordered(target) && target->construct == header),
            "its continue target %s is not directly inside the loop",
            inst_describe(v->module, &target->label));
    verify_back_edge(v, header);
}

static bool branches_to(const Block *block, const Block *target)
{
    for (uint32_t i = 0; i < block->succs.count && i < 2; i++) {
        if (block_succ(block, i) == target)
            return true;
    }
    return false;
}

static bool edge_is_structured(const Block *from, const Block *to, const Scope *scope)
{
    const Block *loop = scope->loop;
    bool continuing = in_continue_of(loop, from);
    /* Only the back edge goes backwards: from the continue construct to the loop's header. */
    if (to->order <= from->order)
        return to == loop && scope->construct == loop && continuing;
    /* A break. In the continue construct, only the block with the back edge may take one. */
    if (loop && to == loop->merge)
        return !continuing || branches_to(from, loop);
    /* A continue, the end of the innermost construct, or a break out of a switch. */
    if (loop && to == loop->continue_target)
        return true;
    if (scope->construct && to == scope->construct->merge)
        return true;
    if (scope->breakable && to == scope->breakable->merge)
        return true;
    /* Any other edge stays in its construct, and on its side of the continue target. */
    return to->construct == scope->construct && !is_ordered(to->merge_of) &&
           in_continue_of(loop, to) == continuing;
}

static void verify_edges(Verifier *v, Block *block, Walk labels)
{
    Scope scope = enter_block(block, labels);
    for (uint32_t i = 0; i < block->succs.count; i++) {
        const Block *to = block_succ(block, i);
        REQUIRE(v, block->last, edge_is_structured(block, to, &scope),
                "the branch to %s breaks the nesting of control flow",
                inst_describe(v->module, &to->label));
    }
    REQUIRE(v, block->last, block->succs.count || !block_in_any_continue(block),
            "it leaves a continue construct");
}

/* A branch needs an OpSelectionMerge if two of its targets are new: neither an exit from a
 * construct, nor a block that an earlier choice leads to, such as the next case of a switch. The
 * labels of those blocks are marked. */
static void verify_choice(Verifier *v, const Block *block, Walk labels)
{
    uint32_t new_ways = 0;
    for (uint32_t i = 0; i < block->succs.count; i++) {
        Block *to = block_succ(block, i);
        new_ways += !walk_has(labels, &to->label) && !to->merge_of && !to->continue_of &&
                    to->order > block->order;
        walk_mark(labels, &to->label);
    }
    REQUIRE(v, block->last, new_ways < 2 || (block->merge && !block_is_loop(block)),
            "the selection has no merge block");
}

void verify_structure(Verifier *v, Function *function)
{
    EACH_BLOCK(block, function)
        verify_terminator(v, block);
    Walk labels = walk_begin(v->module);
    EACH_LISTED_BLOCK(block, function->order) {
        if (block->merge)
            verify_header(v, block);
        verify_edges(v, block, labels);
        if (block->succs.count > 1)
            verify_choice(v, block, labels);
    }
}
