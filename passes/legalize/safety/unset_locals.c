/* Finds the local variables that may be read before they are written, and zeroes them.
 *
 * Only a store to the whole variable counts as writing it, and any other use as reading it. One
 * walk notes for each variable the blocks that write it, and those that read it first. A search
 * then goes backwards from the reads and stops at the writes. If it gets to the function's start,
 * some path reads the variable unset.
 *
 * The searches of a function share an allowance, which keeps the time linear. Once it is spent, the
 * remaining variables are zeroed unasked, which is always right. */
#include "analysis/variables.h"
#include "ir/cfg.h"
#include "ir/type.h"
#include "ir/walk.h"
#include "passes/legalize/safety/unset.h"

enum {
    FREE_STEPS = 4096,
    STEPS_PER_BLOCK = 64,
};

typedef struct Local {
    const Block *latest; /* the block in which the walk last met it */
    BlockList writing, reading;
} Local;

typedef NOTES(Local) LocalNotes;

static bool is_overwritten_by(const Operand *use)
{
    SpvOp opcode = use->user->opcode;
    return (opcode == SpvOpStore || opcode == SpvOpCopyMemory) && use_index(use) == 0;
}

/* Only a block's first use matters: after a write, the variable is set, and after a read it either
 * is set or will be zeroed. */
static void note_uses(Function *function, LocalNotes notes)
{
    Arena *scratch = function->module->scratch;
    EACH_FUNCTION_INST(inst, function) {
        /* Backwards, so that a copy of a variable to itself reads it first. */
        for (uint32_t i = inst->operand_count; i-- > 0;) {
            const Operand *use = &inst->operands[i];
            if (!use->def || use->def->opcode != SpvOpVariable)
                continue;
            Local *local = NOTE(Local, notes, use->def);
            if (!local || local->latest == inst->block)
                continue;
            local->latest = inst->block;
            BlockList *list = is_overwritten_by(use) ? &local->writing : &local->reading;
            VEC_PUSH(scratch, *list, inst->block);
        }
    }
}

static bool may_be_read_unset(Function *function, Local *local, size_t *steps_left)
{
    Module *module = function->module;
    if (local->writing.count && local->writing.items[0] == function->first)
        return false;
    Walk passed = walk_begin(module);
    EACH(Block, block, local->writing)
        walk_mark(passed, &block->label);
    EACH(Block, block, local->reading)
        walk_mark(passed, &block->label);
    BlockList *work = &local->reading;
    while (work->count) {
        const Block *block = VEC_POP(*work);
        if (block == function->first || *steps_left < block->preds.count)
            return true;
        *steps_left -= block->preds.count;
        for (uint32_t i = 0; i < block->preds.count; i++) {
            if (walk_visit(passed, &block_pred(block, i)->label))
                VEC_PUSH(module->scratch, *work, block_pred(block, i));
        }
    }
    return false;
}

void zero_unset_locals(Function *function)
{
    Module *module = function->module;
    LocalNotes notes = {walk_begin(module)};
    InstList variables = {0};
    for (Inst *inst = function->first->first; inst_is_variable(inst); inst = inst->next) {
        if (inst->opcode != SpvOpVariable)
            inst_fail(module, FAILURE_REFUSED, inst, "cannot zero an untyped variable");
        if (variable_initializer(inst) || !type_holds_values(type_pointee(inst->type)))
            continue;
        Local *local = NEW(module->scratch, Local);
        NOTE_SET(notes, inst, local);
        VEC_PUSH(module->scratch, variables, inst);
    }
    if (!variables.count)
        return;
    note_uses(function, notes);
    size_t steps_left = FREE_STEPS + (size_t)STEPS_PER_BLOCK * function->block_count;
    PartList to_store = {0};
    EACH(Inst, variable, variables) {
        if (may_be_read_unset(function, NOTE(Local, notes, variable), &steps_left) &&
            !try_null_initializer(module, variable))
            VEC_PUSH(module->scratch, to_store, ((VariablePart){variable, WHOLE_VARIABLE}));
    }
    zero_at_start(function, &to_store);
}
