/* The binary writer: the module's sections, and the instructions that need no special care. */
#include "spv_io/writer.h"

#include "ir/grammar.h"
#include "spv_io/writer_state.h"

enum {
    HEADER_WORDS = 5
};

void section_grow(Writer *w, WordList *section, uint32_t count)
{
    size_t capacity = ((size_t)section->count + count) * 2 + 64;
    if (capacity > UINT32_MAX / SECTION_COUNT)
        context_fail(w->module->context, FAILURE_LIMIT, "the output is too large");
    /* The functions' buffer becomes the output. */
    Arena *arena =
        section == &w->sections[SECTION_FUNCTIONS] ? w->module->arena : w->module->scratch;
    uint32_t *words = arena_alloc_uninitialized(arena, array_size(capacity, sizeof *words));
    if (section->count)
        memcpy(words, section->items, section->count * sizeof *words);
    section->items = words;
    section->capacity = (uint32_t)capacity;
}

void writer_fail_too_long(Writer *w, SpvOp opcode)
{
    context_fail(w->module->context, FAILURE_LIMIT,
                 "an %s would be longer than 65,535 words, SPIR-V's limit", opcode_name(opcode));
}

static uint32_t string_words(const char *text)
{
    return text ? (uint32_t)(strlen(text) / 4 + 1) : 0;
}

static uint32_t *put_string(uint32_t *out, const char *text)
{
    if (!text)
        return out;
    size_t length = strlen(text);
    out[length / 4] = 0;
    memcpy(out, text, length);
    return out + length / 4 + 1;
}

static inline void put_operands(Writer *w, uint32_t *out, const Inst *inst)
{
    EACH_OPERAND(operand, inst) {
        if (operand->link)
            *out++ = require(w, operand->def);
        else
            *out++ =
                operand->def ? require(w, weak_operand(w, inst, operand->def)) : operand->literal;
    }
}

void write_inst(Writer *w, Section s, Inst *inst)
{
    SpvOp opcode = inst->opcode;
    bool has_result = inst->type || (grammar_opcode(opcode)->flags & OPCODE_HAS_RESULT);
    /* Interning can make the two types one, which OpCopyLogical rejects. */
    if (opcode == SpvOpCopyLogical && inst_arg(inst, 0)->type == inst->type)
        opcode = SpvOpCopyObject;
    uint32_t *out =
        begin_inst(w, s, opcode, (inst->type != NULL) + has_result + inst->operand_count);
    if (inst->type)
        *out++ = require(w, inst->type);
    if (has_result)
        *out++ = define(w, inst);
    put_operands(w, out, inst);
}

void write_line(Writer *w, Section s, Location *current, const Location *wanted)
{
    if (!wanted || !wanted->file || inst_is_dead(wanted->file)) {
        if (current->file)
            begin_inst(w, s, SpvOpNoLine, 0);
        current->file = NULL;
    } else if (wanted->file != current->file || wanted->line != current->line ||
               wanted->column != current->column) {
        uint32_t *out = begin_inst(w, s, SpvOpLine, 3);
        out[0] = number(w, wanted->file);
        out[1] = current->line = wanted->line;
        out[2] = current->column = wanted->column;
        current->file = wanted->file;
    }
}

static void write_text_inst(Writer *w, Section s, Inst *inst)
{
    if (inst_is_dead(inst))
        return;
    bool has_result = grammar_opcode(inst->opcode)->flags & OPCODE_HAS_RESULT;
    uint32_t *out =
        begin_inst(w, s, inst->opcode, has_result + inst->operand_count + string_words(inst->text));
    if (has_result)
        *out++ = define(w, inst);
    put_operands(w, out, inst);
    put_string(out + inst->operand_count, inst->text);
}

static void write_preamble(Writer *w)
{
    const Module *module = w->module;
    for (uint32_t i = 0; i < module->capabilities.count; i++)
        *begin_inst(w, SECTION_PREAMBLE, SpvOpCapability, 1) = module->capabilities.items[i];
    EACH(const char, name, module->extensions)
        put_string(begin_inst(w, SECTION_PREAMBLE, SpvOpExtension, string_words(name)), name);
    EACH(Inst, import, module->imports)
        write_text_inst(w, SECTION_PREAMBLE, import);
    uint32_t *out = begin_inst(w, SECTION_PREAMBLE, SpvOpMemoryModel, 2);
    out[0] = module->addressing_model;
    out[1] = module->memory_model;
    EACH(Inst, source, module->sources) {
        Section s = source->opcode == SpvOpModuleProcessed ? SECTION_PROCESSED : SECTION_SOURCES;
        write_text_inst(
            w, source->opcode == SpvOpSamplerImageAddressingModeNV ? SECTION_PREAMBLE : s, source);
    }
}

/* A variable that has become a function's own has left the interface. */
static Inst *interface_variable(Inst *reference)
{
    Inst *variable = inst_resolve(reference);
    return variable && inst_is_variable(variable) && !variable->block ? variable : NULL;
}

static void write_entry_point(Writer *w, const EntryPoint *entry)
{
    uint32_t count = 0;
    EACH(Inst, reference, entry->interface)
        count += interface_variable(reference) != NULL;
    uint32_t *out =
        begin_inst(w, SECTION_PREAMBLE, SpvOpEntryPoint, 2 + string_words(entry->name) + count);
    out[0] = entry->model;
    out[1] = number(w, &entry->function->def);
    out = put_string(out + 2, entry->name);
    EACH(Inst, reference, entry->interface) {
        if (interface_variable(reference))
            *out++ = require(w, interface_variable(reference));
    }
}

static void write_modes(Writer *w, Function *function)
{
    EACH(Inst, mode, function->modes) {
        uint32_t *out = begin_inst(w, SECTION_PREAMBLE, mode->opcode, 1 + mode->operand_count);
        out[0] = number(w, &function->def);
        put_operands(w, out + 1, mode);
    }
}

/* Declarations of imported functions must precede all bodies. */
static void write_functions(Writer *w)
{
    EACH_FUNCTION(function, w->module) {
        if (!function->first)
            write_function(w, function);
    }
    if (w->global_location.file) /* it would reach into the first function */
        w->function_location = w->global_location;
    EACH_FUNCTION(function, w->module) {
        if (function->first)
            write_function(w, function);
    }
}

/* A graph's instructions are in no block, but must not be taken for globals that are due. */
static void hold_back_tensor_graphs(Writer *w)
{
    EACH(Inst, inst, w->module->tensor_graphs) {
        if (inst->type && !inst_is_dead(inst)) {
            number(w, inst);
            walk_set_state(w->ids, inst, OPEN);
        }
    }
}

static void write_tensor_graphs(Writer *w)
{
    EACH(Inst, inst, w->module->tensor_graphs) {
        if (!inst_is_dead(inst)) {
            write_line(w, SECTION_FUNCTIONS, &w->function_location, inst->location);
            write_inst(w, SECTION_FUNCTIONS, inst);
        }
    }
}

static void write_body(Writer *w)
{
    const Module *module = w->module;
    InstList after_functions = {0};
    hold_back_tensor_graphs(w);
    EACH_GLOBAL(inst, module) {
        if (inst->flags & INST_AFTER_FUNCTIONS)
            VEC_PUSH(module->scratch, after_functions, inst);
        else if (inst->flags & INST_PINNED)
            write_pinned_global(w, inst);
    }
    define_forward_pointers(w);
    EACH(EntryPoint, entry, module->entry_points)
        write_entry_point(w, entry);
    EACH_FUNCTION(function, module)
        write_modes(w, function);
    write_functions(w);
    EACH(Inst, inst, after_functions) {
        if (walk_state(w->ids, inst) != WRITTEN)
            write_inst(w, SECTION_FUNCTIONS, inst);
    }
    write_tensor_graphs(w);
    write_late_decorations(w);
}

/* The functions are the last section and the largest, so the others are put in front of them. */
static WordList join_sections(Writer *w)
{
    const Module *module = w->module;
    WordList *output = &w->sections[SECTION_FUNCTIONS];
    uint32_t front = HEADER_WORDS;
    for (Section s = 0; s < SECTION_FUNCTIONS; s++)
        front += w->sections[s].count;
    if (output->capacity - output->count < front)
        section_grow(w, output, front);
    memmove(output->items + front, output->items, output->count * sizeof(uint32_t));
    output->count += front;

    const uint32_t header[HEADER_WORDS] = {SpvMagicNumber, module->version, module->generator,
                                           w->bound, 0};
    memcpy(output->items, header, sizeof header);
    uint32_t *out = output->items + HEADER_WORDS;
    for (Section s = 0; s < SECTION_FUNCTIONS; s++) {
        if (w->sections[s].count)
            memcpy(out, w->sections[s].items, w->sections[s].count * sizeof *out);
        out += w->sections[s].count;
    }
    return *output;
}

WordList write_module_numbered(Module *module, const InstList *first)
{
    Writer w = {
        .module = module,
        .bound = 1,
        .debug_nones.arena = module->scratch,
        .switch_edges.arena = module->scratch,
    };
    w.ids = walk_begin(module);
    EACH(Inst, inst, *first) {
        if (inst)
            number(&w, inst);
        else
            w.bound++;
    }
    /* Room for the usual case, so that little is copied. What is not touched costs nothing. */
    section_grow(&w, &w.sections[SECTION_GLOBALS], module->interned.count * 4);
    section_grow(&w, &w.sections[SECTION_FUNCTIONS],
                 module->inst_count * (module->has_debug_records ? 8 : 4));
    write_preamble(&w);
    write_body(&w);
    return join_sections(&w);
}

WordList write_module(Module *module)
{
    return write_module_numbered(module, &(InstList){0});
}
