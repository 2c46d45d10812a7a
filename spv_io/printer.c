/* Prints what passes see and assembly hides: struct flags, layout that the writer will leave out,
 * and edges. Printing begins no walk and computes no facts, so it changes nothing. */
#include "spv_io/printer.h"

#include <inttypes.h>

#include "base/float_text.h"
#include "ir/annotation.h"
#include "ir/constant.h"
#include "ir/debug_info.h"
#include "ir/traits.h"
#include "ir/type.h"
#include "spv_io/json.h"

static void print_id(TextOut *out, Inst *inst)
{
    const Inst *live = inst_resolve(inst);
    if (live)
        put_format(out, " %%%u", live->index);
    else
        put_text(out, " (deleted)");
}

static void print_text(TextOut *out, const char *text)
{
    put_char(out, ' ');
    put_json_string(out, text);
}

static void print_enumerant(TextOut *out, uint8_t kind, uint32_t value)
{
    const GrammarEntry *entry = kind ? grammar_find(kind, value) : NULL;
    if (entry)
        put_format(out, " %s", grammar_name(entry));
    else
        put_format(out, " %u", value);
}

static void print_annotations(TextOut *out, const Annotation *list)
{
    for (; list; list = list->next) {
        if (list->opcode == SpvOpName) {
            print_text(out, (const char *)list->words);
            continue;
        }
        print_enumerant(out, grammar_kind("Decoration"), list->decoration);
        uint8_t kind = list->decoration == SpvDecorationBuiltIn ? grammar_kind("BuiltIn") : 0;
        if (list->opcode == SpvOpDecorateId) {
            EACH_OPERAND(operand, list->ids)
                print_id(out, operand->def);
        }
        for (uint32_t i = 0; i < list->word_count; i++)
            print_enumerant(out, kind, list->words[i]);
    }
}

static void print_attributes(TextOut *out, const Inst *inst)
{
    uint32_t shown = INST_DECORATION_FLAGS | STRUCT_EXPLICIT_LAYOUT | STRUCT_XFB_OFFSETS;
    uint32_t stride = type_is_array(inst) || type_is_pointer(inst) ? inst->array_stride : 0;
    uint32_t line = inst->location && inst->location->file ? inst->location->line : 0;
    if (!(inst->flags & shown) && !inst->annotations && !stride && !line)
        return;
    put_text(out, " ;");
    for (uint32_t flags = inst->flags & INST_DECORATION_FLAGS; flags; flags &= flags - 1)
        print_enumerant(out, grammar_kind("Decoration"), flag_decoration((uint16_t)flags));
    if (inst->flags & STRUCT_EXPLICIT_LAYOUT)
        put_text(out, " ExplicitLayout");
    if (inst->opcode == SpvOpTypeStruct && (inst->flags & STRUCT_XFB_OFFSETS))
        put_text(out, " XfbOffsets");
    if (stride)
        put_format(out, " ArrayStride %u", stride);
    print_annotations(out, inst->annotations);
    if (line)
        put_format(out, " line %u", line);
}

/* The kind of enumerant that a literal operand is, where that needs no decoding; else 0. */
static uint8_t literal_kind(const Inst *inst, uint32_t i)
{
    if (inst_is_ext(inst))
        return i == 1 ? grammar_kind(inst_arg(inst, 0)->text) : 0;
    const OperandSpec *specs = grammar_operands(grammar_opcode(inst->opcode));
    if (inst->opcode == SpvOpExecutionMode || inst->opcode == SpvOpExecutionModeId)
        specs++;
    for (uint32_t before = 0; before < i; before++) {
        if (specs[before].operand_class == OPERAND_END ||
            specs[before].operand_class > OPERAND_ENUM)
            return 0;
    }
    return specs[i].operand_class == OPERAND_ENUM ? specs[i].kind : 0;
}

static void print_number(TextOut *out, const Inst *constant)
{
    const Inst *type = constant->type;
    uint64_t bits = const_bits(constant);
    uint64_t sign = (uint64_t)1 << (type_width(type) - 1);
    union {
        uint32_t word;
        float value;
    } single = {(uint32_t)bits};
    put_char(out, ' ');
    if (type->opcode == SpvOpTypeFloat && type_width(type) == 32)
        put_float(out, single.value);
    else if (type->opcode == SpvOpTypeFloat)
        put_format(out, "0x%" PRIx64, bits);
    else if (type_is_signed(type) && (bits & sign))
        put_format(out, "-%" PRIu64, 2 * sign - bits);
    else
        put_format(out, "%" PRIu64, bits);
}

static void print_operands(TextOut *out, const Inst *inst)
{
    if (inst->opcode == SpvOpConstant || inst->opcode == SpvOpSpecConstant) {
        print_number(out, inst);
        return;
    }
    EACH_OPERAND(operand, inst) {
        uint32_t i = use_index(operand);
        if (operand->def)
            print_id(out, operand->def);
        else if (inst->opcode == SpvOpSpecConstantOp && i == 0)
            put_format(out, " %s", opcode_name(operand->literal));
        else
            print_enumerant(out, literal_kind(inst, i), operand->literal);
    }
}

static void print_edges(TextOut *out, const char *title, const EdgeList *edges)
{
    if (edges->count)
        put_text(out, title);
    for (uint32_t i = 0; i < edges->count; i++)
        print_id(out, &edges->items[i].block->label);
}

static void print_label_links(TextOut *out, const Block *block)
{
    print_edges(out, " from", &block->preds);
    if (block->merge)
        put_format(out, " merge %%%u", block->merge->label.index);
    if (block->continue_target)
        put_format(out, " continue %%%u", block->continue_target->label.index);
}

static void print_inst(TextOut *out, int indent, const Inst *inst)
{
    put_format(out, "%*s", indent, "");
    if (grammar_opcode(inst->opcode)->flags & OPCODE_HAS_RESULT)
        put_format(out, "%%%u = ", inst->index);
    put_text(out, inst_is_poison(inst) ? "Poison" : opcode_name(inst->opcode));
    if (inst->type)
        print_id(out, inst->type);
    print_operands(out, inst);
    if (inst->opcode == SpvOpExtInstImport || inst->opcode == SpvOpString)
        print_text(out, inst->text);
    else if (inst->opcode == SpvOpLabel)
        print_label_links(out, inst->block);
    else if (inst->block && inst == inst->block->last)
        print_edges(out, " to", &inst->block->succs);
    print_attributes(out, inst);
    put_char(out, '\n');
}

static void print_members(TextOut *out, const Inst *type)
{
    for (uint32_t i = 0; i < type->operand_count; i++) {
        const Member *member = &type->members[i];
        if (!member->annotations && !member->has_offset && !member->matrix_stride && !member->order)
            continue;
        put_format(out, "    member %u ;", i);
        if (member->has_offset)
            put_format(out, " Offset %u", member->offset);
        if (member->matrix_stride)
            put_format(out, " MatrixStride %u", member->matrix_stride);
        if (member->order != MATRIX_UNSPECIFIED)
            put_text(out, member->order == MATRIX_ROW_MAJOR ? " RowMajor" : " ColMajor");
        print_annotations(out, member->annotations);
        put_char(out, '\n');
    }
}

static void print_function(TextOut *out, const Function *function)
{
    put_char(out, '\n');
    print_inst(out, 0, &function->def);
    EACH(Inst, mode, function->modes)
        print_inst(out, 2, mode);
    EACH(Inst, param, function->params)
        print_inst(out, 2, param);
    EACH_BLOCK(block, function) {
        print_inst(out, 2, &block->label);
        EACH_INST(inst, block) {
            Inst *records = inst->debug_records;
            for (Inst *record = record_first(records); record;
                 record = record_next(records, record))
                print_inst(out, 6, record);
            print_inst(out, 4, inst);
        }
    }
}

static void print_entry_point(TextOut *out, const EntryPoint *entry)
{
    put_text(out, "OpEntryPoint");
    print_enumerant(out, grammar_kind("ExecutionModel"), entry->model);
    print_id(out, &entry->function->def);
    print_text(out, entry->name);
    EACH(Inst, variable, entry->interface) {
        if (inst_resolve(variable))
            print_id(out, variable);
    }
    put_char(out, '\n');
}

static void print_preamble(TextOut *out, const Module *module)
{
    put_format(out, "; SPIR-V %u.%u\n", module->version >> 16, module->version >> 8 & 0xFF);
    for (uint32_t i = 0; i < module->capabilities.count; i++) {
        put_text(out, "OpCapability");
        print_enumerant(out, grammar_kind("Capability"), module->capabilities.items[i]);
        put_char(out, '\n');
    }
    EACH(const char, name, module->extensions) {
        put_text(out, "OpExtension");
        print_text(out, name);
        put_char(out, '\n');
    }
    EACH(Inst, import, module->imports) {
        if (!inst_is_dead(import))
            print_inst(out, 0, import);
    }
    EACH(EntryPoint, entry, module->entry_points)
        print_entry_point(out, entry);
    EACH(Inst, source, module->sources) {
        if (source->opcode == SpvOpString && !inst_is_dead(source))
            print_inst(out, 0, source);
    }
}

char *print_module(Module *module)
{
    Context *context = module->context;
    TextOut *out = &(TextOut){.heap = context->heap};
    print_preamble(out, module);
    EACH_GLOBAL(inst, module) {
        print_inst(out, 0, inst);
        if (inst->opcode == SpvOpTypeStruct)
            print_members(out, inst);
    }
    EACH_FUNCTION(function, module)
        print_function(out, function);
    EACH(Inst, inst, module->tensor_graphs) {
        if (!inst_is_dead(inst))
            print_inst(out, 0, inst);
    }
    return context_adopt(context, &context->heap, take_text(out));
}
