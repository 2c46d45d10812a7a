/* Messages that point into the input. */
#include <stdarg.h>
#include <stdio.h>

#include "ir/annotation.h"
#include "ir/grammar.h"

uint32_t inst_input_id(const Module *module, const Inst *inst)
{
    if (!inst->word)
        return 0;
    const uint32_t *words = module->input + inst->word;
    uint32_t flags = grammar_opcode(words[0] & SpvOpCodeMask)->flags;
    if (!(flags & OPCODE_HAS_RESULT))
        return 0;
    return words[flags & OPCODE_HAS_TYPE ? 2 : 1];
}

const char *inst_describe(Module *module, const Inst *inst)
{
    const char *name = inst_name(inst);
    uint32_t id = inst_input_id(module, inst);
    if (name && *name && id)
        return context_format(module->context, "'%s' (%%%u)", name, id);
    if (name && *name)
        return context_format(module->context, "'%s'", name);
    return id ? context_format(module->context, "%%%u", id) : opcode_name(inst->opcode);
}

void inst_fail(Module *module, Failure failure, const Inst *inst, const char *format, ...)
{
    char cause[sizeof module->context->error];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);

    module->context->error_input = module->input;
    const char *opcode = opcode_name(inst->opcode);
    uint32_t id = inst_input_id(module, inst);
    if (id)
        context_fail_at(module->context, failure, inst->word, " (%%%u = %s): %s", id, opcode,
                        cause);
    if (inst->word)
        context_fail_at(module->context, failure, inst->word, " (%s): %s", opcode, cause);
    context_fail(module->context, failure, "%s: %s", opcode, cause);
}
