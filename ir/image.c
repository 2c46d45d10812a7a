#include "ir/image.h"

#include "ir/clone.h"
#include "ir/type.h"

/* A sampled image, of an image that is taken from another, which is made of loads. */
#define MAX_HANDLE_DEPTH 4

typedef struct Localizer {
    Module *module;
    InstNotes latest_copies; /* of each handle */
    InstList copied;
} Localizer;

/* Before legalization, handles are also loaded from variables that may change. */
static bool can_remake(const Inst *handle)
{
    if (handle->opcode != SpvOpLoad)
        return handle->opcode == SpvOpSampledImage || handle->opcode == SpvOpImage ||
               handle->opcode == SpvOpImageTexelPointer;
    return handle->type->opcode >= SpvOpTypeImage &&
           handle->type->opcode <= SpvOpTypeSampledImage &&
           type_storage(inst_arg(handle, 0)->type) == SpvStorageClassUniformConstant;
}

/* NOLINTNEXTLINE(misc-no-recursion): at most MAX_HANDLE_DEPTH deep. */
static void localize_operands(Localizer *l, Inst *user, uint32_t depth)
{
    EACH_OPERAND(operand, user) {
        Inst *handle = operand->def;
        if (!handle || !handle->block || handle->block == user->block || !can_remake(handle))
            continue;
        Inst *copy = NOTE(Inst, l->latest_copies, handle);
        if (!copy)
            VEC_PUSH(l->module->scratch, l->copied, handle);
        if (!copy || copy->block != user->block) {
            copy = clone_inst(l->module, handle);
            inst_insert(user->block, user, copy);
            NOTE_SET(l->latest_copies, handle, copy);
            if (depth < MAX_HANDLE_DEPTH)
                localize_operands(l, copy, depth + 1);
        }
        operand_set(operand, ID(copy));
    }
}

static void delete_unused(Localizer *l)
{
    while (l->copied.count) {
        Inst *handle = VEC_POP(l->copied);
        if (handle->uses || inst_is_dead(handle))
            continue;
        inst_delete(l->module, handle);
        EACH_OPERAND(operand, handle) {
            if (operand->def && operand->def->block && can_remake(operand->def))
                VEC_PUSH(l->module->scratch, l->copied, operand->def);
        }
    }
}

/* Few instructions are handles, so this is far cheaper than looking at every operand. */
static bool has_far_use(const Function *function)
{
    EACH_FUNCTION_INST(handle, function) {
        if (!can_remake(handle))
            continue;
        EACH_USE(use, handle) {
            if (use->user->block != handle->block)
                return true;
        }
    }
    return false;
}

void keep_handles_local(Function *function)
{
    if (function->block_count == 1 || !has_far_use(function))
        return;
    Localizer l = {.module = function->module, .latest_copies = {walk_begin(function->module)}};
    EACH_BLOCK(block, function) {
        EACH_INST(user, block) {
            if (user->opcode != SpvOpPhi)
                localize_operands(&l, user, 1);
        }
    }
    delete_unused(&l);
}
