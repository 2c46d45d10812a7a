/* DXC guesses the format of an image that is a local or a parameter, and assigns it descriptors of
 * any format. The optimizer needs types to agree, so each such assignment gets a cast. Once
 * promotion has brought the cast to the instructions that use the image, they bypass it:
 *
 *     store local, rgba8_image          c = cast rgba8_image
 *     read (load local)           =>    read c                  =>    read rgba8_image
 *
 * A pointer that is assigned as another type, such as one to an array of those images, is cast too.
 */
#include "passes/legalize/hlsl/hlsl.h"

#include "ir/type.h"

Inst *without_image_casts(Inst *value)
{
    while (value->opcode == OP_IMAGE_CAST)
        value = inst_arg(value, 0);
    return value;
}

static bool can_be_cast(const Inst *type)
{
    return type->opcode == SpvOpTypeImage ||
           (type->opcode == SpvOpTypePointer && (type->contents & CONTAINS_LOGICAL_POINTER));
}

static void cast_operand(Inst *user, uint32_t i, Inst *type)
{
    Inst *value = inst_arg(user, i);
    if (!type || type == value->type || !can_be_cast(type))
        return;
    Builder b = builder_before(user);
    inst_set_arg(user, i, build1(&b, OP_IMAGE_CAST, type, value));
}

static void cast_operands(Inst *inst)
{
    if (inst->opcode == SpvOpStore) {
        cast_operand(inst, 1, type_pointee(inst_arg(inst, 0)->type));
    } else if (inst->opcode == SpvOpReturnValue) {
        cast_operand(inst, 0, inst->block->function->def.type);
    } else if (inst->opcode == SpvOpCompositeConstruct &&
               (inst->type->contents & (CONTAINS_HANDLE | CONTAINS_LOGICAL_POINTER))) {
        for (uint32_t i = 0; i < inst->operand_count; i++)
            cast_operand(inst, i, type_element(inst->type, i));
    }
}

void cast_images_of_other_formats(Module *module)
{
    EACH_MODULE_INST(inst, module)
        cast_operands(inst);
}

static bool passes_it_on(const Operand *use)
{
    const Inst *user = use->user;
    if (user->opcode == SpvOpLoad || inst_is_access_chain(user))
        return false;
    if (user->opcode == SpvOpStore)
        return use_index(use) == 1;
    return user->opcode == SpvOpReturnValue || user->opcode == SpvOpFunctionCall ||
           (user->type && (user->type->contents & (CONTAINS_HANDLE | CONTAINS_LOGICAL_POINTER)));
}

bool bypass_image_cast(Inst *cast)
{
    bool changed = false;
    EACH_USE(use, cast) {
        if (!passes_it_on(use)) {
            operand_set(use, ID(without_image_casts(cast)));
            changed = true;
        }
    }
    return changed;
}
