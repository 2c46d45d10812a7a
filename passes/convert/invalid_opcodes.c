/* --replace-invalid-opcode: removes the instructions that shaders may have, but not in this stage.
 * HLSL that several stages share leaves them behind. A result becomes a constant that is easy to
 * spot in a debugger, and each removal is a warning. */
#include "base/bits.h"
#include "ir/capability.h"
#include "ir/constant.h"
#include "ir/grammar.h"
#include "ir/type.h"
#include "passes/convert/convert_passes.h"

#define MARKER UINT64_C(0xDEADBEEFDEADBEEF)

static bool needs_derivatives(SpvOp opcode)
{
    switch (opcode) {
    case SpvOpImageSampleImplicitLod:
    case SpvOpImageSampleDrefImplicitLod:
    case SpvOpImageSampleProjImplicitLod:
    case SpvOpImageSampleProjDrefImplicitLod:
    case SpvOpImageSparseSampleImplicitLod:
    case SpvOpImageSparseSampleDrefImplicitLod:
    case SpvOpImageQueryLod:
        return true;
    default:
        return opcode >= SpvOpDPdx && opcode <= SpvOpFwidthCoarse;
    }
}

static bool has_derivatives(const EntryPoint *entry)
{
    return entry->model == SpvExecutionModelFragment ||
           function_find_mode(entry->function, SpvExecutionModeDerivativeGroupQuadsNV) ||
           function_find_mode(entry->function, SpvExecutionModeDerivativeGroupLinearNV);
}

static bool has_control_barriers(const Module *module, SpvExecutionModel model)
{
    return module->version >= SPIRV_VERSION(1, 3) ||
           model == SpvExecutionModelTessellationControl || model == SpvExecutionModelGLCompute ||
           model == SpvExecutionModelTaskNV || model == SpvExecutionModelMeshNV;
}

static Inst *marked_numbers(Module *module, const Inst *inst, Inst *type)
{
    const Inst *scalar = type_scalar(type);
    if (scalar->opcode != SpvOpTypeInt && scalar->opcode != SpvOpTypeFloat)
        inst_fail(module, FAILURE_INPUT, inst, "its result must be made of numbers");
    return const_splat(module, type, MARKER & low_bits(type_width(scalar)));
}

/* A sparse sample gives a struct of a residency code and a texel. */
static Inst *marked_result(Module *module, const Inst *inst)
{
    Inst *type = inst->type;
    if (type->opcode != SpvOpTypeStruct || type->operand_count != 2)
        return marked_numbers(module, inst, type);
    Inst *parts[2];
    for (uint32_t i = 0; i < 2; i++)
        parts[i] = marked_numbers(module, inst, inst_arg(type, i));
    return const_composite(module, type, parts, 2);
}

static void remove_invalid(Module *module, Inst *inst)
{
    context_warn(module->context, "removed %s, which this stage does not have",
                 opcode_name(inst->opcode));
    if (inst->type)
        inst_replace(module, inst, marked_result(module, inst));
    else
        inst_delete(module, inst);
}

void replace_invalid_opcodes(const PassRun *run)
{
    Module *module = run->module;
    /* A library's functions may end up in any stage. */
    if (!module_is_shader(module) || module_has_capability(module, SpvCapabilityLinkage) ||
        !module->entry_points.count)
        return;
    SpvExecutionModel model = module->entry_points.items[0]->model;
    bool keeps_derivatives = false, keeps_barriers = has_control_barriers(module, model);
    EACH(EntryPoint, entry, module->entry_points) {
        if (entry->model != model) {
            context_warn(module->context, "no opcode replaced: the module has several stages");
            return;
        }
        keeps_derivatives |= has_derivatives(entry);
    }
    EACH_FUNCTION(function, module) {
        EACH_BLOCK(block, function) {
            EACH_INST(inst, block) {
                if ((!keeps_derivatives && needs_derivatives(inst->opcode)) ||
                    (!keeps_barriers && inst->opcode == SpvOpControlBarrier))
                    remove_invalid(module, inst);
            }
        }
    }
}
