#include "ir/clone.h"

#include "ir/allocate.h"
#include "ir/annotation.h"
#include "ir/cfg.h"
#include "ir/constant.h"
#include "ir/debug_info.h"

static Inst *annotate_like(Inst *copy, const Inst *original)
{
    copy->flags |= original->flags & INST_DECORATION_FLAGS;
    copy->annotations = original->annotations;
    copy->location = original->location;
    copy->word = original->word;
    return copy;
}

static Inst *clone_shell(Module *module, const Inst *original, uint32_t operand_count)
{
    Inst *copy = (original->flags & INST_WEAK ? inst_create_weak : inst_create)(
        module, original->opcode, original->type, operand_count);
    return annotate_like(copy, original);
}

Inst *clone_inst_longer(Module *module, const Inst *original, uint32_t added_operands)
{
    Inst *copy = clone_shell(module, original, original->operand_count + added_operands);
    for (uint32_t i = 0; i < original->operand_count; i++)
        operand_set(&copy->operands[i], operand_as_arg(&original->operands[i]));
    return copy;
}

Inst *clone_inst(Module *module, const Inst *original)
{
    return clone_inst_longer(module, original, 0);
}

Inst *clone_mapped(const Cloner *cloner, Inst *original)
{
    assert(!(original->flags & INST_WEAK));
    Module *module = cloner->module;
    Inst *copy = inst_allocate(module, inst_arena(module, original->opcode), original->opcode,
                               original->type, original->operand_count);
    Operand *to = copy->operands;
    EACH_OPERAND(from, original)
        operand_init(to++, copy,
                     from->def ? ID(clone_lookup(cloner, from->def)) : LIT(from->literal));
    clone_map(cloner, original, copy);
    return annotate_like(copy, original);
}

/* A parameter may map to any value, but only variables and parameters can be declared. */
static bool lost_its_variable(const Inst *copy, const Inst *record)
{
    const Inst *subject = inst_arg(copy, RECORD_SUBJECT);
    return inst_debug_op(copy) == DEBUG_DECLARE && subject != inst_arg(record, RECORD_SUBJECT) &&
           !inst_is_variable(subject) && subject->opcode != SpvOpFunctionParameter;
}

Inst *clone_records(const Cloner *cloner, Inst *records)
{
    Inst *copies = NULL;
    for (Inst *record = record_first(records); record; record = record_next(records, record)) {
        Inst *copy = clone_inst(cloner->module, record);
        EACH_OPERAND(operand, copy) {
            Inst *live = inst_resolve(operand->def);
            if (live)
                operand->def = clone_lookup(cloner, live);
        }
        if (!lost_its_variable(copy, record))
            copies = records_append(copies, copy);
    }
    return copies;
}

static EdgeList kept_edges(const Cloner *cloner, const Block *block)
{
    Edge *only = cloner->only_edges ? map_get(cloner->only_edges, block) : NULL;
    return only ? (EdgeList){only, 1, 1} : block->succs;
}

bool clone_keeps_merge(const Cloner *cloner, const Block *block)
{
    if (!block->merge)
        return false;
    EdgeList edges = kept_edges(cloner, block);
    return edges.count == block->succs.count || block_is_loop(block) ||
           (block->last->opcode == SpvOpSwitch && edges.items[0].block != block->merge);
}

static void clone_edges(const Cloner *cloner, Block *block)
{
    Block *copy = clone_lookup_block(cloner, block);
    EdgeList edges = kept_edges(cloner, block);
    for (uint32_t i = 0; i < edges.count; i++)
        cfg_add_edge(copy, clone_lookup_block(cloner, edges.items[i].block));
    if (clone_keeps_merge(cloner, block) &&
        clone_lookup_block(cloner, block->merge) != block->merge) {
        cfg_set_merge(copy, clone_lookup_block(cloner, block->merge),
                      block_is_loop(block) ? clone_lookup_block(cloner, block->continue_target)
                                           : NULL);
        copy->control = block->control;
        copy->control_count = block->control_count;
    }
}

static Inst *clone_terminator(const Cloner *cloner, const Block *block, const Block *copy)
{
    if (copy->succs.count == block->succs.count)
        return clone_mapped(cloner, block->last);
    Module *module = cloner->module;
    Inst *branch = copy->merge && !block_is_loop(copy)
                       ? inst_create_with(module, SpvOpSwitch, NULL, ARGS(ID(const_u32(module, 0))))
                       : inst_create(module, SpvOpBranch, NULL, 0);
    branch->location = block->last->location;
    return branch;
}

/* Phis get their operands later, when all the values exist. */
static void clone_insts(const Cloner *cloner, Block *block)
{
    Block *copy = clone_lookup_block(cloner, block);
    Inst *records = NULL; /* they wait for an instruction that is copied */
    EACH_INST(inst, block) {
        if (inst->debug_records)
            records = records_join(records, clone_records(cloner, inst->debug_records));
        if (clone_is_mapped(cloner, inst))
            continue;
        if (inst->opcode == SpvOpPhi) {
            inst_append(copy, clone_shell(cloner->module, inst, copy->preds.count));
            clone_map(cloner, inst, copy->last);
            continue;
        }
        inst_append(copy, inst->next ? clone_mapped(cloner, inst)
                                     : clone_terminator(cloner, block, copy));
        copy->last->debug_records = records;
        records = NULL;
    }
}

static void clone_phi_values(const Cloner *cloner, Block *block)
{
    Block *copy = clone_lookup_block(cloner, block);
    EdgeList edges = kept_edges(cloner, block);
    for (uint32_t i = 0; i < edges.count; i++) {
        Edge edge = edges.items[i];
        Edge copied = copy->succs.items[i];
        EACH_PHI(phi, edge.block) {
            Inst *target = edge.block == copied.block ? phi : clone_lookup(cloner, phi);
            if (target->block == copied.block)
                inst_set_arg(target, copied.twin, clone_lookup(cloner, inst_arg(phi, edge.twin)));
        }
    }
}

void clone_blocks(const Cloner *cloner, const BlockList *blocks, Function *into, Block *after)
{
    EACH(Block, block, *blocks) {
        after = block_create(into, after);
        after->label.location = block->label.location;
        clone_map(cloner, &block->label, &after->label);
    }
    EACH(Block, block, *blocks)
        clone_edges(cloner, block);
    EACH(Block, block, *blocks)
        clone_insts(cloner, block);
    EACH(Block, block, *blocks)
        clone_phi_values(cloner, block);
}

Function *clone_function(const Cloner *cloner, Function *original)
{
    Module *module = cloner->module;
    Function *copy = function_create(module, inst_arg(&original->def, 1));
    copy->def.operands[0].literal = inst_literal(&original->def, 0);
    copy->def.location = original->def.location;
    copy_annotations(&copy->def, &original->def);
    undecorate(module, &copy->def, SpvDecorationLinkageAttributes);
    clone_map(cloner, &original->def, &copy->def);
    for (uint32_t i = 0; i < original->params.count; i++) {
        Inst *param = original->params.items[i];
        copy_annotations(copy->params.items[i], param);
        if (!clone_is_mapped(cloner, param))
            clone_map(cloner, param, copy->params.items[i]);
    }
    BlockList blocks = {0};
    EACH_BLOCK(block, original)
        VEC_PUSH(module->scratch, blocks, block);
    clone_blocks(cloner, &blocks, copy, NULL);
    return copy;
}
