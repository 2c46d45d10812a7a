/* Corrects the types in DXC's output that disagree too much for any pass to work on them. The
 * module has passed verify_unmended_module, and is to pass verify_module afterwards.
 *
 * - `[[vk::image_format]]` reaches the variable alone, and its loads keep a guessed format.
 * - `this` and `inout` parameters point at Function memory, whatever the argument points at: that
 *   may be a buffer, which holds booleans as integers, or lie behind a vk::BufferPointer.
 * - An initializer list puts pointers to buffers into a composite that is declared to hold the
 *   buffers themselves.
 *
 * Retyping mends the first two, since it derives each pointer from its origin, copies a function
 * for each kind of argument, and converts at loads and stores. */
#include "ir/annotation.h"
#include "passes/legalize/hlsl/hlsl_passes.h"
#include "passes/legalize/pointers/pointers_passes.h"
#include "rewrite/layout.h"

/* Gives an initializer list the type that its operands have. */
static void retype_list(Module *module, Inst *construct)
{
    if (!type_is_aggregate(construct->type) || !construct->operand_count)
        return;
    uint32_t count = type_part_count(construct->type);
    Inst **parts = NEW_ARRAY(module->scratch, Inst *, count);
    for (uint32_t i = 0; i < count; i++) {
        Inst *given = inst_arg(construct, i)->type;
        Inst *declared = inst_arg(construct->type, i);
        bool gains_pointer = given->contents & ~declared->contents & CONTAINS_LOGICAL_POINTER;
        parts[i] = gains_pointer ? given : declared;
    }
    construct->type = type_with_parts(module, construct->type, parts);
}

static void retype_part_of_list(Inst *extract)
{
    Inst *part = inst_arg(extract, 0)->type;
    for (uint32_t i = 1; part && i < extract->operand_count; i++)
        part = type_element(part, inst_literal(extract, i));
    if (part && (part->contents & CONTAINS_LOGICAL_POINTER))
        extract->type = part;
}

static bool points_at_physical_memory(const Inst *value)
{
    return value->type->opcode == SpvOpTypePointer &&
           type_storage(value->type) == SpvStorageClassPhysicalStorageBuffer;
}

/* Every access through a physical pointer must state its alignment. That of the widest scalar in
 * the type holds under every layout rule. */
static void state_alignment(Layouts *layouts, Inst *access)
{
    Module *module = layouts->module;
    uint32_t mask_at = access->opcode == SpvOpLoad ? 1 : 2;
    if (!points_at_physical_memory(inst_arg(access, 0)))
        return;
    if (access->operand_count == mask_at)
        inst_add_operand(module, access, LIT(0));
    uint32_t mask = inst_literal(access, mask_at);
    if (mask & SpvMemoryAccessAlignedMask)
        return;
    /* The alignment is the first of the mask's parameters. */
    inst_add_operand(module, access, LIT(0));
    for (uint32_t i = access->operand_count - 1; i > mask_at + 1; i--)
        operand_set(&access->operands[i], operand_as_arg(&access->operands[i - 1]));
    const Inst *type = type_pointee(inst_arg(access, 0)->type);
    layouts->subject = access;
    operand_set(&access->operands[mask_at], LIT(mask | SpvMemoryAccessAlignedMask));
    operand_set(&access->operands[mask_at + 1],
                LIT(layout_extent(layouts, type, NULL, LAYOUT_SCALAR).alignment));
}

/* A physical pointer parameter must say whether it may alias. HLSL promises nothing. */
static void state_aliasing(Function *function)
{
    EACH(Inst, param, function->params) {
        if (points_at_physical_memory(param) && !has_decoration(param, SpvDecorationRestrict) &&
            !has_decoration(param, SpvDecorationAliased))
            decorate(function->module, param, SpvDecorationAliased);
    }
}

void mend_front_end_types(Module *module)
{
    EACH_MODULE_INST(inst, module) {
        if (inst->opcode == SpvOpCompositeConstruct)
            retype_list(module, inst);
        else if (inst->opcode == SpvOpCompositeExtract)
            retype_part_of_list(inst);
    }
    fix_storage_class(&(PassRun){.module = module});
    Layouts layouts = layouts_new(module);
    EACH_MODULE_INST(inst, module) {
        if (inst->opcode == SpvOpLoad || inst->opcode == SpvOpStore)
            state_alignment(&layouts, inst);
    }
    EACH_FUNCTION(function, module)
        state_aliasing(function);
}
