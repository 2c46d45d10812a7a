/* Function bodies: labels become blocks, branch targets become edges, and debug instructions
 * become locations and records. Phis are finished with their function, when all edges are known. */
#include "ir/allocate.h"
#include "ir/cfg.h"
#include "ir/traits.h"
#include "ir/type.h"
#include "ir/walk.h"
#include "spv_io/reader_state.h"

static Location *edit_location(Reader *r)
{
    Location *location = NEW(r->module->arena, Location);
    if (r->location)
        *location = *r->location;
    r->location = location;
    return location;
}

void read_line(Reader *r)
{
    Location *location = edit_location(r);
    location->file = NULL;
    if (r->entry->value == SpvOpLine) {
        location->file = read_defined(r);
        location->line = read_word(r);
        location->column = read_word(r);
        if (location->file->opcode != SpvOpString)
            reader_fail(r, FAILURE_INPUT, "its file is not an OpString");
    }
    read_end(r);
}

void read_function_start(Reader *r)
{
    Inst *result_type = read_type(r);
    IdSlot *slot = read_result(r);
    uint32_t control = read_word(r);
    Inst *type = read_type(r);
    read_end(r);
    if (type->opcode != SpvOpTypeFunction || inst_arg(type, 0) != result_type)
        reader_fail(r, FAILURE_INPUT, "its function type does not return its result type");
    r->function = function_create(r->module, type);
    r->param_count = 0;
    r->last_variable = NULL;
    Inst *def = &r->function->def;
    def->operands[0].literal = control;
    def->word = r->at;
    def->location = r->location;
    reader_define(r, slot, def);
}

static void read_parameter(Reader *r)
{
    Inst *type = read_type(r);
    IdSlot *slot = read_result(r);
    read_end(r);
    const InstList *params = &r->function->params;
    if (r->param_count == params->count || params->items[r->param_count]->type != type)
        reader_fail(r, FAILURE_INPUT, "the function's type has no such parameter");
    Inst *param = params->items[r->param_count++];
    param->word = r->at;
    param->location = r->location;
    reader_define(r, slot, param);
}

/* A block exists from its first mention, and takes its place in the order at its label. */
static Block *mention_block(Reader *r, IdSlot *slot)
{
    if (!slot->def) {
        slot->def = &block_create(r->function, NULL)->label;
        slot->def->word = r->at;
        slot->state = ID_AWAITED;
        r->awaited_count++;
    }
    if (slot->def->opcode != SpvOpLabel || slot->def->block->function != r->function)
        reader_fail(r, FAILURE_INPUT, "id %%%u is not a label of this function", r->next[-1]);
    return slot->def->block;
}

static Block *read_block(Reader *r)
{
    return mention_block(r, reader_slot(r, read_word(r)));
}

static void check_parameters(Reader *r)
{
    if (r->param_count != r->function->params.count)
        reader_fail(r, FAILURE_INPUT, "the function lacks a parameter of its type");
}

static void read_label(Reader *r)
{
    check_parameters(r);
    IdSlot *slot = read_result(r);
    Block *block = mention_block(r, slot);
    read_end(r);
    if (block != r->function->last)
        block_move_after(block, r->function->last);
    block->label.word = r->at;
    block->label.location = r->location;
    slot->state = ID_HIDDEN;
    r->awaited_count--;
    r->block = block;
    reader_define(r, slot, &block->label);
}

static void read_merge(Reader *r)
{
    bool is_loop = r->entry->value == SpvOpLoopMerge;
    Block *merge = read_block(r);
    Block *continue_target = is_loop ? read_block(r) : NULL;
    if (r->block->merge)
        reader_fail(r, FAILURE_INPUT, "the block already has a merge instruction");
    bool is_own_target = continue_target == r->block;
    if (is_own_target && continue_target->continue_of)
        VEC_PUSH(r->module->scratch, r->shared_continues, continue_target->continue_of);
    if (merge->merge_of || (is_loop && !is_own_target && continue_target->continue_of))
        reader_fail(r, FAILURE_INPUT, "another header has the same merge block or continue target");
    cfg_set_merge(r->block, merge, continue_target);
    r->block->control = r->next;
    r->block->control_count = (uint32_t)(r->end - r->next);
    reader_skip_literals(r, grammar_operands(r->entry) + (is_loop ? 2 : 1));
}

static Inst *create_here(Reader *r, Inst *type, uint32_t operand_count)
{
    Inst *inst = inst_create(r->module, r->entry->value, type, operand_count);
    inst->word = r->at;
    inst->location = r->location;
    return inst;
}

static Inst *read_branch(Reader *r)
{
    bool conditional = r->entry->value == SpvOpBranchConditional;
    uint32_t weights = conditional && r->end - r->next == 5 ? 2 : 0;
    Inst *branch = create_here(r, NULL, conditional + weights);
    if (conditional) {
        reader_link(r, &branch->operands[0], read_word(r));
        cfg_add_edge(r->block, read_block(r));
    }
    cfg_add_edge(r->block, read_block(r));
    for (uint32_t i = 1; i <= weights; i++)
        branch->operands[i].literal = read_word(r);
    read_end(r);
    return branch;
}

static Inst *read_switch(Reader *r)
{
    Inst *selector = read_defined(r);
    if (!selector->type || selector->type->opcode != SpvOpTypeInt ||
        type_width(selector->type) > 64)
        reader_fail(r, FAILURE_INPUT, "its selector is not an integer");
    cfg_add_edge(r->block, read_block(r));
    uint32_t words = type_width(selector->type) > 32 ? 2 : 1;
    uint32_t cases = (uint32_t)(r->end - r->next) / (words + 1);
    Inst *inst = create_here(r, NULL, 1 + cases * words);
    inst_set_arg(inst, 0, selector);
    for (uint32_t i = 0; i < cases; i++) {
        for (uint32_t w = 0; w < words; w++)
            inst->operands[1 + i * words + w].literal = read_word(r);
        cfg_add_edge(r->block, read_block(r));
    }
    read_end(r);
    return inst;
}

static void read_phi(Reader *r)
{
    Inst *type = read_type(r);
    IdSlot *slot = read_result(r);
    if (r->block->first || (r->end - r->next) % 2)
        reader_fail(r, FAILURE_INPUT, "a phi must open its block, and have pairs of operands");
    Inst *phi = create_here(r, type, (uint32_t)(r->end - r->next) / 2);
    VEC_PUSH(r->module->scratch, r->phis, ((PendingPhi){phi, r->block}));
    reader_define(r, slot, phi);
}

static void finish_phi(Reader *r, Inst *phi, Block *block)
{
    reader_seek(r, phi->word);
    r->next += 2;
    uint32_t unmatched = phi->operand_count;
    enum {
        LISTED = 1,
        MATCHED
    };
    Walk values = walk_begin(r->module); /* the id that the phi lists for each parent */
    while (r->next != r->end) {
        uint32_t value = read_word(r);
        Inst *parent = &read_block(r)->label;
        walk_set_number(values, parent, value);
    }
    while (phi->operand_count < block->preds.count) {
        reader_expand(r, 1);
        inst_add_operand(r->module, phi, LIT(0));
    }
    for (uint32_t i = 0; i < block->preds.count; i++) {
        Inst *parent = &block_pred(block, i)->label;
        if (!walk_has(values, parent))
            reader_fail(r, FAILURE_INPUT, "it has no value for the predecessor %s",
                        inst_describe(r->module, parent));
        unmatched -= walk_state(values, parent) == LISTED;
        walk_set_state(values, parent, MATCHED);
        reader_link(r, &phi->operands[i], walk_number(values, parent));
    }
    if (unmatched)
        reader_fail(r, FAILURE_INPUT, "it names a block twice, or one that is not a predecessor");
    inst_insert(block, block->first, phi);
}

static bool is_other_block(const Block *pred, const void *block)
{
    return pred != block;
}

/* A block has one `continue_of`, so each outer loop gets a continue target of its own. */
void reader_separate_continue_targets(Reader *r)
{
    EACH(Block, outer, r->shared_continues) {
        Block *inner = outer->continue_target;
        cfg_set_merge(outer, outer->merge, cfg_gather_preds(inner, is_other_block, inner));
        cfg_set_merge(inner, inner->merge, inner);
    }
}

static void read_function_end(Reader *r)
{
    read_end(r);
    check_parameters(r);
    EACH_BLOCK(block, r->function) {
        if (!block->last) {
            reader_seek(r, block->label.word);
            reader_fail(r, FAILURE_INPUT, "it names a label that the function does not define");
        }
    }
    while (r->phis.count) {
        PendingPhi pending = VEC_POP(r->phis);
        finish_phi(r, pending.phi, pending.block);
    }
    r->function = NULL;
    r->records = NULL; /* of an import's parameters */
    r->location = NULL;
}

/* Returns false for debug instructions that belong among the globals. */
static bool take_debug_inst(Reader *r, Inst *inst)
{
    DebugOp op = inst_debug_op(inst);
    switch (op) {
    case DEBUG_SCOPE:
    case DEBUG_NO_SCOPE:
        edit_location(r)->debug_scope = op == DEBUG_SCOPE ? inst : NULL;
        return true;
    case DEBUG_LINE:
    case DEBUG_NO_LINE:
        edit_location(r)->debug_line = op == DEBUG_LINE ? inst : NULL;
        return true;
    case DEBUG_DECLARE:
    case DEBUG_VALUE:
    case DEBUG_FUNCTION_DEFINITION:
        if (inst->operand_count <= RECORD_SUBJECT + (op != DEBUG_FUNCTION_DEFINITION))
            reader_fail(r, FAILURE_INPUT, "an operand is missing");
        r->records = records_append(r->records, inst);
        r->module->has_debug_records = true;
        return true;
    default:
        return false;
    }
}

static inline void append(Reader *r, Inst *inst, bool ends_block)
{
    Block *block = r->block;
    if (block->merge && !(ends_block && block->succs.count))
        reader_fail(r, FAILURE_INPUT, "a merge instruction must be followed by a branch");
    inst_append(block, inst);
    inst->debug_records = r->records;
    r->records = NULL;
    if (ends_block) {
        r->block = NULL;
        r->location = NULL;
    }
}

static void add_variable(Reader *r, Inst *variable)
{
    Block *entry = r->function->first;
    if (r->block != entry)
        reader_fail(r, FAILURE_INPUT, "a function's variables must be in its first block");
    inst_insert(entry, r->last_variable ? r->last_variable->next : entry->first, variable);
    r->last_variable = variable;
}

void read_operation(Reader *r)
{
    IdSlot *slot = NULL;
    Inst *inst = read_inst(r, &slot);
    append(r, inst, false);
    if (slot)
        reader_define(r, slot, inst);
}

static void read_other(Reader *r)
{
    if (r->entry->flags & (OPCODE_DECLARES_TYPE | OPCODE_DECLARES_CONSTANT))
        reader_fail(r, FAILURE_INPUT, "it cannot be declared inside a function");
    IdSlot *slot = NULL;
    Inst *inst = read_inst(r, &slot);
    if (inst->opcode == SpvOpUndef) {
        inst->location = NULL;
        reader_add_global(r, slot, inst);
        return;
    }
    if (inst->flags & INST_WEAK) {
        if (!take_debug_inst(r, inst))
            reader_fail(r, FAILURE_INPUT, "this debug instruction cannot be inside a function");
        slot->state = ID_HIDDEN;
    } else if (inst_is_variable(inst)) {
        add_variable(r, inst);
    } else {
        append(r, inst, opcode_traits(inst->opcode) & TRAIT_TERMINATOR);
    }
    if (inst->opcode == SpvOpFunctionCall)
        VEC_PUSH(r->module->scratch, r->calls, inst);
    if (slot)
        reader_define(r, slot, inst);
}

/* spirv-opt leaves lines and scopes after a terminator, where they describe nothing. DXC declares
 * each parameter before the first label; those records wait for the first instruction. */
static bool take_stray_debug_inst(Reader *r)
{
    IdSlot *slot = NULL;
    Inst *inst = read_inst(r, &slot);
    DebugOp op = inst_debug_op(inst);
    bool is_location =
        op == DEBUG_SCOPE || op == DEBUG_NO_SCOPE || op == DEBUG_LINE || op == DEBUG_NO_LINE;
    if (!is_location && (r->function->first || !take_debug_inst(r, inst)))
        return false;
    slot->state = ID_HIDDEN;
    reader_define(r, slot, inst);
    return true;
}

static void read_between_blocks(Reader *r)
{
    if (r->entry->value == SpvOpLabel)
        read_label(r);
    else if (r->entry->value == SpvOpFunctionEnd)
        read_function_end(r);
    else if (r->entry->value == SpvOpFunctionParameter)
        read_parameter(r);
    else if (r->entry->value != SpvOpExtInst || !take_stray_debug_inst(r))
        reader_fail(r, FAILURE_INPUT, "it is outside any block");
}

void read_in_function(Reader *r)
{
    if (!r->block) {
        read_between_blocks(r);
        return;
    }
    switch (r->entry->value) {
    case SpvOpLabel:
    case SpvOpFunction:
    case SpvOpFunctionParameter:
    case SpvOpFunctionEnd:
        reader_fail(r, FAILURE_INPUT, "the block before it has no terminator");
    case SpvOpSelectionMerge:
    case SpvOpLoopMerge:
        read_merge(r);
        break;
    case SpvOpBranch:
    case SpvOpBranchConditional:
        append(r, read_branch(r), true);
        break;
    case SpvOpSwitch:
        append(r, read_switch(r), true);
        break;
    case SpvOpPhi:
        read_phi(r);
        break;
    default:
        read_other(r);
    }
}
