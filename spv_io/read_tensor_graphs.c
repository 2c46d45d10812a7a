/* The section that SPV_ARM_graph adds after the functions: dataflow graphs over tensors, and their
 * entry points. A graph has no control flow and calls no function, so it is kept as a plain list.
 * Its operands are ordinary uses, which keep alive the variables and constants that it needs. */
#include "spv_io/reader_state.h"

static bool may_stand_here(const Reader *r, uint32_t opcode)
{
    switch (opcode) {
    case SpvOpGraphEntryPointARM:
    case SpvOpGraphARM:
        return !r->in_tensor_graph && !r->function;
    case SpvOpGraphInputARM:
    case SpvOpGraphSetOutputARM:
    case SpvOpGraphEndARM:
    case SpvOpCompositeExtract:
        return r->in_tensor_graph;
    default:
        return opcode == SpvOpExtInst || opcode == SpvOpExtInstWithForwardRefsKHR;
    }
}

void read_in_tensor_graphs(Reader *r)
{
    uint32_t opcode = r->entry->value;
    if (!may_stand_here(r, opcode))
        reader_fail(r, FAILURE_INPUT, "it cannot stand %s",
                    r->function          ? "in a function"
                    : r->in_tensor_graph ? "in a graph"
                                         : "here, outside a graph");
    if (opcode == SpvOpGraphARM || opcode == SpvOpGraphEndARM)
        r->in_tensor_graph = opcode == SpvOpGraphARM;
    IdSlot *slot = NULL;
    Inst *inst = read_inst(r, &slot);
    inst->flags |= INST_PINNED;
    if (slot)
        reader_define(r, slot, inst);
    VEC_PUSH(r->module->arena, r->module->tensor_graphs, inst);
}

static void check_graph_entry_point(Module *module, const Inst *entry)
{
    if (inst_arg(entry, 0)->opcode != SpvOpGraphARM)
        inst_fail(module, FAILURE_INPUT, entry, "it names no graph");
    EACH_OPERAND(operand, entry) {
        if (operand != entry->operands && operand->def &&
            !(inst_is_variable(operand->def) &&
              variable_storage(operand->def) == SpvStorageClassUniformConstant))
            inst_fail(module, FAILURE_INPUT, entry, "%s is not a UniformConstant variable",
                      inst_describe(module, operand->def));
    }
}

/* Graphs and functions share only globals. */
void reader_check_tensor_graphs(Reader *r)
{
    Module *module = r->module;
    EACH(Inst, inst, module->tensor_graphs) {
        check_refers_to_globals(module, inst);
        if (inst->opcode == SpvOpGraphEntryPointARM)
            check_graph_entry_point(module, inst);
        EACH_USE(use, inst) {
            if (use->user->block)
                inst_fail(module, FAILURE_INPUT, use->user, "%s belongs to a graph",
                          inst_describe(module, inst));
        }
    }
}
