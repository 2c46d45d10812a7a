/* --promote-initializers: aggregates that never change are not rebuilt at run time.
 *
 * A construction from constants becomes a constant. A local whose only write is one whole constant
 * store takes that as its initializer: a read that the store did not reach was undefined. */
#include "ir/annotation.h"
#include "ir/constant.h"
#include "ir/memory_access.h"
#include "ir/type.h"
#include "passes/legalize/layout_passes.h"

static bool is_constant(const Inst *inst)
{
    return inst_is_constant(inst) || inst_is_spec_constant(inst);
}

/* A vector may be built from shorter vectors, which a constant cannot be. */
static bool has_constant_parts(const Inst *construct)
{
    EACH_OPERAND(operand, construct) {
        if (!is_constant(operand->def))
            return false;
    }
    return construct->operand_count == type_element_count(construct->type);
}

static bool feeds_construction(const Inst *inst)
{
    EACH_USE(use, inst) {
        if (use->user->opcode == SpvOpCompositeConstruct)
            return true;
    }
    return false;
}

static void promote_construction(Module *module, Inst *construct)
{
    if (!has_constant_parts(construct) || type_is_storage_only(module, construct->type) ||
        !(type_is_aggregate(construct->type) || feeds_construction(construct)))
        return;
    uint32_t count = construct->operand_count;
    Inst **parts = NEW_ARRAY(module->scratch, Inst *, count);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = inst_arg(construct, i);
    inst_replace(module, construct, const_composite(module, construct->type, parts, count));
}

/* The variable's one write, if that stores a constant over all of it and all else only reads. */
static Inst *only_write(Module *module, Inst *variable, InstList *pointers)
{
    Inst *store = NULL;
    pointers->count = 0;
    VEC_PUSH(module->scratch, *pointers, variable);
    while (pointers->count) {
        const Inst *pointer = VEC_POP(*pointers);
        EACH_USE(use, pointer) {
            Inst *user = use->user;
            if (inst_is_access_chain(user) || user->opcode == SpvOpCopyObject)
                VEC_PUSH(module->scratch, *pointers, user);
            else if (user->opcode == SpvOpStore && pointer == variable && !store)
                store = user;
            else if (user->opcode != SpvOpLoad &&
                     !(user->opcode == SpvOpCopyMemory && use_index(use) == 1))
                return NULL;
        }
    }
    return store && is_constant(inst_arg(store, 1)) && !access_is_volatile(store) ? store : NULL;
}

static void promote_variable(Module *module, Inst *variable, InstList *worklist)
{
    Inst *type = type_pointee(variable->type);
    if (!type_is_aggregate(type) || variable_initializer(variable))
        return;
    Inst *store = only_write(module, variable, worklist);
    if (!store || inst_arg(store, 1)->type != type)
        return;
    inst_add_operand(module, variable, ID(inst_arg(store, 1)));
    inst_delete(module, store);
    if (module->version >= SPIRV_VERSION(1, 4))
        decorate(module, variable, SpvDecorationNonWritable);
}

void promote_initializers(const PassRun *run)
{
    InstList worklist = {0};
    EACH_FUNCTION(function, run->module) {
        EACH_BLOCK(block, function) {
            EACH_INST(inst, block) {
                if (inst->opcode == SpvOpCompositeConstruct)
                    promote_construction(run->module, inst);
            }
        }
        Inst *inst = function->first ? function->first->first : NULL;
        for (; inst && inst_opens_block(inst); inst = inst->next) {
            if (inst->opcode == SpvOpVariable)
                promote_variable(run->module, inst, &worklist);
        }
    }
}
