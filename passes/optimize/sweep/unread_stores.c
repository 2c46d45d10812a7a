/* Stores to the parts of Private and Workgroup variables that nothing in the module reads, and
 * to those whose values go nowhere but back into them. */
#include "analysis/pointers.h"
#include "ir/type.h"
#include "passes/optimize/optimizer.h"

enum {
    MAX_READS = 16,    /* each store is compared with each read */
    MAX_FOLLOWED = 64, /* uses, from one read to the stores that it feeds */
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

/* Whether all that `value` does is to be computed on and stored in `variable`. */
/* NOLINTNEXTLINE(misc-no-recursion): `uses_left` bounds it */
static bool only_feeds(const Optimizer *o, const Inst *value, const Inst *variable,
                       uint32_t *uses_left)
{
    EACH_USE(use, value) {
        const Inst *user = use->user;
        if (!*uses_left || !user->block)
            return false;
        --*uses_left;
        bool feeds =
            user->opcode == SpvOpStore
                ? pointer_root(inst_arg(user, 0)) == variable && edit_is_allowed(user, EDIT_DELETE)
                : user->type && !must_stay(o, user) && only_feeds(o, user, variable, uses_left);
        if (!feeds)
            return false;
    }
    return true;
}

static bool only_feeds_itself(const Optimizer *o, const Inst *variable, const AccessList *accesses)
{
    EACH(Operand, use, *accesses) {
        uint32_t uses_left = MAX_FOLLOWED;
        const Inst *access = use->user;
        if (access->opcode != SpvOpStore && (access->opcode != SpvOpLoad || must_stay(o, access) ||
                                             !only_feeds(o, access, variable, &uses_left)))
            return false;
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

bool delete_unread_stores(Optimizer *o, Function *none)
{
    (void)none;
    Module *module = o->module;
    Walk listed = walk_begin(module);
    EACH_GLOBAL(inst, module) {
        if (inst->opcode != SpvOpVariable || !inst->uses || !is_unobserved(o, inst))
            continue;
        AccessList accesses = {0};
        InstList reads = {0};
        collect_accesses(module, inst, &accesses);
        if (!find_reads(module, &accesses, &reads))
            continue;
        if (only_feeds_itself(o, inst, &accesses))
            reads.count = 0;
        EACH(Operand, use, accesses) {
            if (!is_unread_store(use->user, &reads))
                continue;
            Function *function = use->user->block->function;
            if (walk_visit(listed, &function->def))
                VEC_PUSH(module->arena, o->lost_stores, function);
            inst_delete(module, use->user);
        }
    }
    return o->lost_stores.count;
}
