/* The binary reader: the header, the module's sections and its globals, in one pass. */
#include "spv_io/reader.h"

#include "base/bits.h"
#include "ir/capability.h"
#include "ir/intern.h"
#include "ir/type.h"
#include "spv_io/reader_state.h"

enum {
    HEADER_WORDS = 5,
    GRAPH_BYTES_PER_WORD = 128, /* with room for what the passes add */
    /* Far more than exist. Both are searched one by one. */
    MAX_CAPABILITIES = 1024,
    MAX_EXTENSIONS = 1024,
};

/* What refers ahead by design is read last. */
typedef struct ModuleReader {
    Reader r;
    WordList entry_points, modes;
    InstList global_ext_insts;
    bool has_memory_model, in_declarations;
} ModuleReader;

static const uint32_t *in_host_order(Context *context, const uint32_t *words, size_t count)
{
    if (!count)
        context_fail(context, FAILURE_INPUT, "the module is empty");
    if (words[0] == SpvMagicNumber)
        return words;
    if (swap_bytes(words[0]) != SpvMagicNumber)
        context_fail(context, FAILURE_INPUT, "word 0: 0x%08x is not SPIR-V's magic number",
                     words[0]);
    uint32_t *swapped = arena_alloc_uninitialized(&context->arena, count * sizeof *words);
    for (size_t i = 0; i < count; i++)
        swapped[i] = swap_bytes(words[i]);
    return swapped;
}

static void read_header(Reader *r)
{
    if (r->word_count < HEADER_WORDS)
        reader_fail(r, FAILURE_INPUT, "the module is cut short inside its header");
    Module *module = r->module;
    module->input = r->words;
    module->version = r->words[1];
    module->generator = r->words[2];
    r->bound = r->words[3];
    r->at = 1;
    if ((module->version & ~0xFF00U) != SPIRV_VERSION(1, 0))
        reader_fail(r, FAILURE_INPUT, "0x%08x is not a SPIR-V version", module->version);
    if (module->version > SPIRV_VERSION(1, 6))
        reader_fail(r, FAILURE_UNKNOWN_WORDS, "SPIR-V 1.%u is newer than this build",
                    module->version >> 8 & 0xFF);
    r->at = 3;
    if (!r->bound)
        reader_fail(r, FAILURE_INPUT, "the id bound is 0");
}

/* Finds the end of the instructions. Doing so first means that a damaged file is never taken for
 * one with words that we merely do not know. */
static void check_framing(Reader *r)
{
    size_t at = HEADER_WORDS;
    size_t length = 0;
    while (at < r->word_count && (length = r->words[at] >> SpvWordCountShift))
        at += length;
    if (at > r->word_count) {
        r->at = (uint32_t)(at - length);
        r->entry = grammar_opcode(r->words[r->at] & SpvOpCodeMask);
        reader_fail(r, FAILURE_INPUT, "the module is cut short inside this instruction");
    }
    r->at = (uint32_t)at;
    for (size_t padding = at; padding < r->word_count; padding++) {
        if (r->words[padding])
            reader_fail(r, FAILURE_INPUT, "an instruction has a word count of 0");
    }
    r->word_count = r->at;
}

/* An instruction whose only operand is a string. */
static Inst *read_text_inst(Reader *r)
{
    IdSlot *slot = r->entry->flags & OPCODE_HAS_RESULT ? read_result(r) : NULL;
    Inst *inst = inst_create(r->module, r->entry->value, NULL, 0);
    inst->word = r->at;
    inst->text = read_string(r);
    read_end(r);
    if (slot)
        reader_define(r, slot, inst);
    return inst;
}

static void read_import(Reader *r)
{
    Inst *import = read_text_inst(r);
    import->ext_set = (uint8_t)ext_set_from_name(import->text);
    /* Only a set's name starts in lower case there; any other match is an operand kind. */
    uint8_t kind = grammar_kind(import->text);
    import->ext_kind = grammar_kind_name(kind)[0] >= 'a' ? kind : 0;
    VEC_PUSH(r->module->arena, r->module->imports, import);
}

static void read_requirement(Reader *r)
{
    Module *module = r->module;
    if (r->entry->value == SpvOpCapability)
        module_add_capability(module, read_word(r));
    else
        module_add_extension(module, read_string(r));
    read_end(r);
    if (module->capabilities.count > MAX_CAPABILITIES || module->extensions.count > MAX_EXTENSIONS)
        reader_fail(r, FAILURE_LIMIT, "more than %d capabilities or extensions, the limit",
                    MAX_CAPABILITIES);
}

/* Returns false if the instruction is not one of those that precede the declarations. */
static bool read_preamble(ModuleReader *m)
{
    Reader *r = &m->r;
    Module *module = r->module;
    IdSlot *no_result = NULL;
    switch (r->entry->value) {
    case SpvOpCapability:
    case SpvOpExtension:
        read_requirement(r);
        return true;
    case SpvOpExtInstImport:
        read_import(r);
        return true;
    case SpvOpMemoryModel:
        module->addressing_model = read_word(r);
        module->memory_model = read_word(r);
        read_end(r);
        m->has_memory_model = true;
        return true;
    case SpvOpSamplerImageAddressingModeNV:
    case SpvOpSource:
        VEC_PUSH(module->arena, module->sources, read_inst(r, &no_result));
        return true;
    case SpvOpEntryPoint:
        VEC_PUSH(module->scratch, m->entry_points, r->at);
        return true;
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
        VEC_PUSH(module->scratch, m->modes, r->at);
        return true;
    case SpvOpString:
    case SpvOpSourceContinued:
    case SpvOpSourceExtension:
    case SpvOpModuleProcessed:
        VEC_PUSH(module->arena, module->sources, read_text_inst(r));
        return true;
    case SpvOpName:
    case SpvOpMemberName:
    case SpvOpDecorate:
    case SpvOpDecorateId:
    case SpvOpDecorateString:
    case SpvOpMemberDecorate:
    case SpvOpMemberDecorateString:
    case SpvOpMemberDecorateIdEXT:
    case SpvOpDecorationGroup:
    case SpvOpGroupDecorate:
    case SpvOpGroupMemberDecorate:
        read_annotation(r);
        return true;
    default:
        return false;
    }
}

void reader_add_global(Reader *r, IdSlot *slot, Inst *inst)
{
    Module *module = r->module;
    inst->flags |= INST_PINNED | INST_DECLARED_BY_INPUT;
    if (inst->opcode == SpvOpTypeStruct)
        inst->members = NEW_ARRAY(module->arena, Member, inst->operand_count);
    reader_define(r, slot, inst);
    if (r->entry->flags & OPCODE_DECLARES_TYPE)
        type_summarize(module, inst);
    if (inst_can_be_interned(inst))
        slot->def = intern_inst(module, inst);
    if (slot->def == inst)
        module_add_global(module, inst);
    else
        intern_merge(module, inst, slot->def);
}

static void read_forward_pointer(Reader *r)
{
    IdSlot *slot = reader_slot(r, read_word(r));
    uint32_t storage = read_word(r);
    read_end(r);
    if (slot->def) {
        if (type_is_pointer(slot->def))
            slot->def->flags |= POINTER_DECLARED_FORWARD;
        return;
    }
    slot->def = inst_create_with(r->module, SpvOpTypePointer, NULL, ARGS(LIT(storage), LIT(0)));
    slot->def->word = r->at;
    slot->state = ID_AWAITED;
    type_summarize(r->module, slot->def);
    r->awaited_count++;
}

/* Other types already refer to the placeholder, so it stays even if it has an equal. */
static void complete_forward_pointer(Reader *r, IdSlot *slot, Inst *definition)
{
    Inst *pointer = slot->def;
    Inst *pointee = type_pointee(definition);
    if (type_storage(definition) != type_storage(pointer) ||
        (pointee && pointee->opcode != SpvOpTypeStruct))
        reader_fail(r, FAILURE_INPUT,
                    "a forward pointer must keep its storage class and point to a struct");
    inst_rewrite(r->module, pointer, definition->opcode,
                 (Arg[]){LIT(type_storage(pointer)), ID(pointee)}, definition->operand_count);
    inst_delete(r->module, definition);
    pointer->word = r->at;
    pointer->flags |= INST_PINNED | INST_DECLARED_BY_INPUT | POINTER_DECLARED_FORWARD;
    slot->state = ID_PLAIN;
    r->awaited_count--;
    reader_define(r, slot, pointer);
    if (inst_can_be_interned(pointer))
        intern_inst(r->module, pointer);
    module_add_global(r->module, pointer);
}

static void read_global(ModuleReader *m)
{
    Reader *r = &m->r;
    uint32_t opcode = r->entry->value;
    bool is_ext = opcode == SpvOpExtInst || opcode == SpvOpExtInstWithForwardRefsKHR;
    if (!(r->entry->flags & (OPCODE_DECLARES_TYPE | OPCODE_DECLARES_CONSTANT)) && !is_ext &&
        opcode != SpvOpVariable && opcode != SpvOpUntypedVariableKHR && opcode != SpvOpUndef &&
        opcode != SpvOpGraphConstantARM)
        reader_fail(r, FAILURE_INPUT, "it cannot stand outside a function");
    if (r->module->first_function && !is_ext)
        reader_fail(r, FAILURE_INPUT, "it must come before the functions");
    IdSlot *slot = NULL;
    Inst *inst = read_inst(r, &slot);
    if (r->module->first_function)
        inst->flags |= INST_AFTER_FUNCTIONS;
    if (is_ext)
        VEC_PUSH(r->module->scratch, m->global_ext_insts, inst);
    if (slot->state == ID_AWAITED)
        complete_forward_pointer(r, slot, inst);
    else
        reader_add_global(r, slot, inst);
}

static void read_next(ModuleReader *m)
{
    Reader *r = &m->r;
    uint32_t opcode = r->entry->value;
    if (read_preamble(m)) {
        if (m->in_declarations)
            reader_fail(r, FAILURE_INPUT, "it must come before the types, variables and functions");
        return;
    }
    m->in_declarations = true;
    if (opcode == SpvOpPoisonKHR) /* any value may stand for poison, and passes know OpUndef */
        r->entry = grammar_opcode(SpvOpUndef);
    if (opcode == SpvOpLine || opcode == SpvOpNoLine)
        read_line(r);
    else if (opcode_is_of_tensor_graph(opcode) || r->module->tensor_graphs.count)
        read_in_tensor_graphs(r);
    else if (r->function && opcode != SpvOpTypeForwardPointer)
        read_in_function(r);
    else if (opcode == SpvOpFunction)
        read_function_start(r);
    else if (opcode == SpvOpTypeForwardPointer)
        read_forward_pointer(r);
    else
        read_global(m);
}

static Function *read_function_id(Reader *r)
{
    Inst *def = read_defined(r);
    if (def->opcode != SpvOpFunction || !def->function->first)
        reader_fail(r, FAILURE_INPUT, "id %%%u is not a function with a body", r->next[-1]);
    return def->function;
}

static void read_entry_point(Reader *r)
{
    SpvExecutionModel model = read_word(r);
    Function *function = read_function_id(r);
    EntryPoint *entry = module_add_entry_point(r->module, model, function, read_string(r));
    while (r->next != r->end) {
        Inst *variable = read_defined(r);
        if (!inst_is_variable(variable) || variable->block)
            reader_fail(r, FAILURE_INPUT, "id %%%u is not a global variable", r->next[-1]);
        VEC_PUSH(r->module->arena, entry->interface, variable);
    }
}

void check_refers_to_globals(Module *module, const Inst *inst)
{
    EACH_OPERAND(operand, inst) {
        const Inst *def = operand->def;
        if (def && inst_is_local(def))
            inst_fail(module, FAILURE_INPUT, inst, "%s is local to a function",
                      inst_describe(module, def));
    }
}

static void read_mode(Reader *r)
{
    Function *function = read_function_id(r);
    Inst *mode = read_operands(r, NULL, grammar_operands(r->entry) + 1, false);
    check_refers_to_globals(r->module, mode);
    VEC_PUSH(r->module->arena, function->modes, mode);
}

static void check_complete(ModuleReader *m)
{
    Reader *r = &m->r;
    r->at = r->word_count;
    r->entry = NULL;
    r->location = NULL;
    if (r->function)
        reader_fail(r, FAILURE_INPUT, "the module is cut short inside a function");
    if (!m->has_memory_model)
        reader_fail(r, FAILURE_INPUT, "the module ends without an OpMemoryModel");
    if (r->awaited_count)
        reader_fail(r, FAILURE_INPUT, "the module ends without defining a forward pointer");
    if (r->in_tensor_graph)
        reader_fail(r, FAILURE_INPUT, "the module is cut short inside a graph");
    if (!m->entry_points.count && !r->module->tensor_graphs.count &&
        !module_has_capability(r->module, SpvCapabilityLinkage))
        reader_fail(r, FAILURE_INPUT, "the module has no entry point, nor the Linkage capability");
}

static void finish(ModuleReader *m)
{
    Reader *r = &m->r;
    Module *module = r->module;
    check_complete(m);
    for (uint32_t i = 0; i < m->entry_points.count; i++) {
        reader_seek(r, m->entry_points.items[i]);
        read_entry_point(r);
    }
    for (uint32_t i = 0; i < m->modes.count; i++) {
        reader_seek(r, m->modes.items[i]);
        read_mode(r);
    }
    reader_resolve_forward_uses(r);
    reader_separate_continue_targets(r);
    reader_check_annotation_targets(r);
    reader_check_tensor_graphs(r);
    EACH(Inst, call, r->calls) {
        if (inst_arg(call, 0)->opcode != SpvOpFunction)
            inst_fail(module, FAILURE_INPUT, call, "%s is not a function",
                      inst_describe(module, inst_arg(call, 0)));
    }
    EACH(Inst, inst, m->global_ext_insts)
        check_refers_to_globals(module, inst);
}

Module *read_module(Context *context, const uint32_t *words, size_t word_count)
{
    if (word_count > MAX_MODULE_WORDS)
        context_fail(context, FAILURE_LIMIT, "the module is larger than %u MiB, the limit",
                     MAX_MODULE_WORDS / (1024 * 1024 / 4));
    arena_expect(&context->arena, array_size(word_count, GRAPH_BYTES_PER_WORD));
    ModuleReader m = {0};
    Reader *r = &m.r;
    r->words = in_host_order(context, words, word_count);
    r->word_count = (uint32_t)word_count;
    r->module = module_create(context, 0);
    module_expect(r->module, word_count);
    read_header(r);
    check_framing(r);
    reader_init_ids(r);
    for (uint32_t at = HEADER_WORDS; at < r->word_count; at += r->words[at] >> SpvWordCountShift) {
        reader_seek(r, at);
        if ((r->entry->flags & OPCODE_OPERATION) && r->block)
            read_operation(r);
        else
            read_next(&m);
    }
    finish(&m);
    return r->module;
}
