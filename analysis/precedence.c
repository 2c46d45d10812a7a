#include "analysis/precedence.h"

#include "ir/cfg.h"

bool always_precedes(Walk positions, const Inst *earlier, const Inst *later)
{
    Block *block = later->block;
    if (!block->reachable)
        return false;
    if (earlier->block != block)
        return block_dominates(earlier->block, block);
    if (walk_visit(positions, &block->label)) {
        uint32_t position = 0;
        EACH_INST(inst, block)
            walk_set_number(positions, inst, position++);
    }
    assert(walk_has(positions, earlier) && walk_has(positions, later));
    return walk_number(positions, earlier) < walk_number(positions, later);
}
