/* Stores to the parts of Private and Workgroup variables that nothing in the module reads. */
#include "analysis/pointers.h"
#include "ir/type.h"
#include "passes/optimize/optimizer.h"

enum {
    MAX_READS = 16 /* each store is compared with each read */
};

static bool is_unobserved(const Optimizer *o, const Inst *variable)
{
    SpvStorageClass storage = variable_storage(variable);
    return (storage == SpvStorageClassPrivate ||
            (storage == SpvStorageClassWorkgroup && !o->survey.has_overlapping_workgroup_blocks)) &&
           edit_is_allowed(variable, EDIT_REPLACE) &&
           !(type_pointee(variable->type)->contents & CONTAINS_VOLATILE);
}

/* Gathers the pointers that are read. False if there are many, or one may lead anywhere. */
static bool find_reads(Module *module, const AccessList *accesses, InstList *reads)
{
    EACH(Operand, use, *accesses) {
        uint32_t opcode = use->user->opcode;
        if (use != use->user->operands)
            return false;
        if (opcode == SpvOpStore || opcode == SpvOpAtomicStore ||
            opcode == SpvOpCooperativeMatrixStoreKHR)
            continue;
        bool is_atomic = opcode >= SpvOpAtomicLoad && opcode <= SpvOpAtomicXor;
        if ((opcode != SpvOpLoad && !is_atomic) || reads->count == MAX_READS)
            return false;
        VEC_PUSH(module->scratch, *reads, use->def);
    }
    return true;
}

static bool is_unread_store(const Inst *inst, const InstList *reads)
{
    if (inst->opcode != SpvOpStore || !edit_is_allowed(inst, EDIT_DELETE))
        return false;
    EACH(Inst, read, *reads) {
        if (may_alias(read, inst_arg(inst, 0), true))
            return false;
    }
    return true;
}

FunctionList delete_unread_stores(Optimizer *o)
{
    Module *module = o->module;
    FunctionList changed = {0};
    Walk listed = walk_begin(module);
    EACH_GLOBAL(inst, module) {
        if (inst->opcode != SpvOpVariable || !inst->uses || !is_unobserved(o, inst))
            continue;
        AccessList accesses = {0};
        InstList reads = {0};
        collect_accesses(module, inst, &accesses);
        if (!find_reads(module, &accesses, &reads))
            continue;
        EACH(Operand, use, accesses) {
            if (!is_unread_store(use->user, &reads))
                continue;
            Function *function = use->user->block->function;
            if (walk_visit(listed, &function->def))
                VEC_PUSH(module->scratch, changed, function);
            inst_delete(module, use->user);
        }
    }
    return changed;
}
