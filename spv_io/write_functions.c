/* Function bodies: edges become labels again, and locations and records become instructions. */
#include "ir/cfg.h"
#include "ir/constant.h"
#include "ir/intern.h"
#include "ir/traits.h"
#include "ir/type.h"
#include "spv_io/writer_state.h"

/* Writes a debug instruction under a new id, since one may stand in many places. */
static void write_debug_inst(Writer *w, const Inst *model, uint32_t op, uint32_t operand_count,
                             Inst *subject)
{
    uint32_t *out = begin_inst(w, SECTION_FUNCTIONS, model->opcode, 2 + operand_count);
    *out++ = require(w, model->type);
    *out++ = w->bound++;
    *out++ = require(w, inst_arg(model, 0));
    *out++ = op;
    for (uint32_t i = 2; i < operand_count; i++) {
        Inst *def = subject && i == RECORD_SUBJECT ? subject : inst_arg(model, i);
        *out++ = def ? require(w, weak_operand(w, model, def)) : inst_literal(model, i);
    }
}

static void change_debug_state(Writer *w, Inst **current, Inst *wanted, DebugOp clearing_op)
{
    if (wanted == *current)
        return;
    if (wanted)
        write_debug_inst(w, wanted, inst_literal(wanted, 1), wanted->operand_count, NULL);
    else
        write_debug_inst(w, *current, clearing_op, 2, NULL);
    *current = wanted;
}

/* Only OpLine may come before a phi or a variable. */
static void change_location(Writer *w, const Inst *inst)
{
    Location *current = &w->function_location;
    const Location *wanted = inst->location;
    bool in_body = inst->opcode != SpvOpLabel && !inst_opens_block(inst) &&
                   (inst->block || (inst->flags & INST_WEAK));
    if (in_body) {
        change_debug_state(w, &current->debug_scope, wanted ? wanted->debug_scope : NULL,
                           DEBUG_NO_SCOPE);
        change_debug_state(w, &current->debug_line, wanted ? wanted->debug_line : NULL,
                           DEBUG_NO_LINE);
    }
    write_line(w, SECTION_FUNCTIONS, current, wanted);
}

static inline void write_location(Writer *w, const Inst *inst)
{
    const Location *current = &w->function_location;
    if (inst->location || current->file || current->debug_scope || current->debug_line)
        change_location(w, inst);
}

static bool is_available(const Writer *w, const Inst *value, const Block *block)
{
    if (!value)
        return false;
    if (value->opcode == SpvOpFunctionParameter)
        return value->function == block->function;
    if (!value->block)
        return true;
    return walk_state(w->ids, value) == WRITTEN && value->block->function == block->function &&
           (!block->reachable || (value->block->reachable && block_dominates(value->block, block)));
}

/* The value, variable or function that a debug record names in the output; NULL leaves the record
 * out. Passes do not look after records, so its subject may have been replaced, deleted, or moved
 * to where it no longer dominates the record. */
static Inst *record_subject(Writer *w, const Inst *record, Block *block)
{
    Inst *original = inst_arg(record, RECORD_SUBJECT);
    Inst *subject = inst_resolve(original);
    DebugOp op = inst_debug_op(record);
    if (op == DEBUG_FUNCTION_DEFINITION)
        return subject == &block->function->def && block == block->function->first ? subject : NULL;
    /* OpenCL.DebugInfo.100 can give the value of a part, but cannot declare one. */
    if (op == DEBUG_DECLARE && record->operand_count > RECORD_INDEXES &&
        inst_ext_set(record) == EXT_OPENCL_DEBUG)
        return NULL;
    for (uint32_t i = RECORD_INDEXES; i < record->operand_count; i++) {
        if (!is_available(w, inst_resolve(inst_arg(record, i)), block))
            return NULL;
    }
    if (is_available(w, subject, block)) {
        bool is_declared = inst_is_variable(subject) || subject->opcode == SpvOpFunctionParameter;
        return op == DEBUG_VALUE || is_declared || subject == original ? subject : NULL;
    }
    /* An undefined value ends the previous one, which would otherwise be shown as current. */
    Inst *type = inst_resolve(original->type);
    bool can_be_undefined = type && type->opcode != SpvOpTypeVoid &&
                            !type_is_storage_only(w->module, type) &&
                            !(type->contents & (CONTAINS_LOGICAL_POINTER | CONTAINS_HANDLE));
    if (op != DEBUG_VALUE || !can_be_undefined || w->module->shuns_undef)
        return NULL;
    Inst *poison = intern_find(w->module, SpvOpUndef, type, NULL, 0, true);
    return poison ? poison : output_global(w, SpvOpUndef, type, NULL, 0);
}

static void write_records(Writer *w, Inst *records, Block *block)
{
    cfg_require(block->function);
    for (Inst *record = record_first(records); record; record = record_next(records, record)) {
        Inst *subject = record_subject(w, record, block);
        if (subject) {
            write_location(w, record);
            write_debug_inst(w, record, inst_literal(record, 1), record->operand_count, subject);
        }
    }
}

/* Whether no earlier edge joins the same two blocks. SPIR-V names each predecessor once. */
static bool is_first_edge(Writer *w, const Block *block, uint32_t pred)
{
    Block *from = block_pred(block, pred);
    if (from->succs.count == 1)
        return true;
    if (from->succs.count == 2)
        return block->preds.items[pred].twin == 0 || block_succ(from, 0) != block;
    uint32_t key = block->label.index;
    const Edge *first = map_get2(&w->switch_edges, from, key);
    if (!first)
        map_put2(&w->switch_edges, from, key, &block->preds.items[pred]);
    return !first || first == &block->preds.items[pred];
}

static void write_phi(Writer *w, Inst *phi)
{
    const Block *block = phi->block;
    uint32_t parents = 0;
    for (uint32_t i = 0; i < block->preds.count; i++)
        parents += is_first_edge(w, block, i);
    uint32_t *out = begin_inst(w, SECTION_FUNCTIONS, SpvOpPhi, 2 + 2 * parents);
    *out++ = require(w, phi->type);
    *out++ = define(w, phi);
    for (uint32_t i = 0; i < block->preds.count; i++) {
        if (parents == block->preds.count || is_first_edge(w, block, i)) {
            *out++ = require(w, inst_arg(phi, i));
            *out++ = number(w, &block_pred(block, i)->label);
        }
    }
}

static void write_merge(Writer *w, const Block *header)
{
    bool is_loop = block_is_loop(header);
    uint32_t control_count = header->control_count ? header->control_count : 1;
    uint32_t *out = begin_inst(w, SECTION_FUNCTIONS, is_loop ? SpvOpLoopMerge : SpvOpSelectionMerge,
                               1U + is_loop + control_count);
    *out++ = number(w, &header->merge->label);
    if (is_loop)
        *out++ = number(w, &header->continue_target->label);
    *out++ = block_control(header);
    for (uint32_t i = 1; i < control_count; i++)
        *out++ = header->control[i];
}

static void write_branch(Writer *w, const Block *block)
{
    const Inst *branch = block->last;
    uint32_t targets = block->succs.count;
    uint32_t *out =
        begin_inst(w, SECTION_FUNCTIONS, branch->opcode, branch->operand_count + targets);
    uint32_t next = 0;
    if (branch->operand_count)
        *out++ = require(w, inst_arg(branch, next++));
    bool has_cases = branch->opcode == SpvOpSwitch && targets > 1;
    uint32_t case_words = has_cases ? (branch->operand_count - 1) / (targets - 1) : 0;
    for (uint32_t i = 0; i < targets; i++) {
        for (uint32_t word = 0; i && word < case_words; word++)
            *out++ = inst_literal(branch, next++);
        *out++ = number(w, &block_succ(block, i)->label);
    }
    while (next < branch->operand_count) /* branch weights */
        *out++ = inst_literal(branch, next++);
}

/* Any pass may turn an index into a negative constant, in code that never runs. Khronos' validator
 * rejects that, but not the same bits as an unsigned constant, which index the same element. */
static Inst *hide_negative_index(Writer *w, Inst *index)
{
    if (index->opcode != SpvOpConstant || !type_is_signed(index->type))
        return index;
    uint32_t width = type_width(index->type);
    uint64_t bits = const_bits(index);
    if (!(bits >> (width - 1)))
        return index;
    Inst *type = output_global(w, SpvOpTypeInt, NULL, ARGS(LIT(width), LIT(0)));
    Arg words[] = {LIT((uint32_t)bits), LIT((uint32_t)(bits >> 32))};
    return output_global(w, SpvOpConstant, type, words, width > 32 ? 2 : 1);
}

static void write_chain(Writer *w, Inst *chain)
{
    uint32_t *out = begin_inst(w, SECTION_FUNCTIONS, chain->opcode, 2 + chain->operand_count);
    *out++ = require(w, chain->type);
    *out++ = define(w, chain);
    uint32_t first_index = inst_is_pointer_step(chain) ? 2 : 1; /* a step may go backwards */
    for (uint32_t i = 0; i < chain->operand_count; i++) {
        Inst *def = inst_arg(chain, i);
        *out++ = require(w, i < first_index ? def : hide_negative_index(w, def));
    }
}

/* A non-semantic instruction may name a function, but no later one. One that a pass has moved ahead
 * of that function is left out, and so are those that use it. */
static bool looks_ahead(const Writer *w, const Inst *inst)
{
    if (inst->opcode != SpvOpExtInst || inst_ext_set(inst) != EXT_NON_SEMANTIC)
        return false;
    EACH_OPERAND(operand, inst) {
        const Inst *def = operand->def;
        if (def && walk_state(w->ids, def) != WRITTEN &&
            (def->block || def->opcode == SpvOpFunction))
            return true;
    }
    return false;
}

static void write_block(Writer *w, Block *block)
{
    write_location(w, &block->label);
    uint32_t *label = begin_inst(w, SECTION_FUNCTIONS, SpvOpLabel, 1);
    *label = define(w, &block->label);
    EACH_INST(inst, block) {
        if (inst->debug_records)
            write_records(w, inst->debug_records, block);
        if (looks_ahead(w, inst))
            continue;
        write_location(w, inst);
        if (inst_is_access_chain(inst) || inst_is_pointer_step(inst)) {
            write_chain(w, inst);
        } else if (inst->opcode == SpvOpPhi) {
            write_phi(w, inst);
        } else if (inst->next || !block->succs.count) {
            write_inst(w, SECTION_FUNCTIONS, inst);
        } else {
            if (block->merge)
                write_merge(w, block);
            write_branch(w, block);
        }
    }
    w->function_location = (Location){0};
}

void write_function(Writer *w, Function *function)
{
    write_location(w, &function->def);
    write_inst(w, SECTION_FUNCTIONS, &function->def);
    EACH(Inst, param, function->params) {
        write_location(w, param);
        write_inst(w, SECTION_FUNCTIONS, param);
    }
    EACH_BLOCK(block, function)
        write_block(w, block);
    begin_inst(w, SECTION_FUNCTIONS, SpvOpFunctionEnd, 0);
}
