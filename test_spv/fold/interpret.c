#include "test_spv/fold/interpret.h"

#include "analysis/evaluate/evaluate.h"
#include "ir/constant.h"
#include "ir/type.h"
#include "ir/walk.h"
#include "spv_io/reader.h"

enum {
    MOST_OPERANDS = 32
};

typedef struct Machine {
    Context context;
    const uint32_t *words;
    size_t word_count;
    const Interpretation *run;
    Module *module;
    FloatMode floats;
    InstNotes values;
    uint32_t invocation;
} Machine;

static Inst *value_of(const Machine *m, Inst *inst)
{
    return inst->block ? NOTE(Inst, m->values, inst) : inst;
}

static uint64_t slot_of(const Machine *m, const Inst *chain)
{
    return const_bits(value_of(m, inst_arg(chain, chain->operand_count - 1)));
}

static Inst *load(const Machine *m, const Inst *inst)
{
    const Inst *pointer = inst_arg(inst, 0);
    bool is_builtin = type_storage(pointer->type) == SpvStorageClassInput;
    uint64_t bits = is_builtin ? m->invocation : m->run->inputs[slot_of(m, pointer)];
    return const_splat(m->module, inst->type, bits); /* -O may load the builtin whole */
}

static void store(const Machine *m, const Inst *inst)
{
    const Inst *value = value_of(m, inst_arg(inst, 1));
    uint64_t slot = slot_of(m, inst_arg(inst, 0));
    m->run->known[slot] = value && inst_is_constant(value);
    m->run->outputs[slot] = m->run->known[slot] ? const_bits(value) : 0;
}

static Inst *compute(Machine *m, const Inst *inst)
{
    Inst *values[MOST_OPERANDS] = {0};
    for (uint32_t i = 0; i < inst->operand_count; i++)
        if (inst_arg(inst, i) && !(values[i] = value_of(m, inst_arg(inst, i))))
            return NULL;
    return evaluate_inst(m->module, &m->floats, inst, values);
}

static void run_invocations(void *data)
{
    Machine *m = data;
    Module *module = read_module(&m->context, m->words, m->word_count);
    m->module = module;
    m->floats = float_mode_of(module, false);
    for (m->invocation = 0; m->invocation < m->run->invocations; m->invocation++) {
        m->values.walk = walk_begin(module);
        EACH_INST(inst, module->first_function->first) {
            if (inst->opcode == SpvOpStore)
                store(m, inst);
            else
                NOTE_SET(m->values, inst,
                         inst->opcode == SpvOpLoad ? load(m, inst) : compute(m, inst));
        }
    }
}

bool interpret(const uint32_t *words, size_t word_count, const Interpretation *run)
{
    Machine m = {.words = words, .word_count = word_count, .run = run};
    context_init(&m.context);
    Failure failure = context_try(&m.context, run_invocations, &m);
    context_destroy(&m.context);
    return failure == FAILURE_NONE;
}
