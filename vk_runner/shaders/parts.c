/* Pieces that the generated shaders and the probes share. */
#include "ir/annotation.h"
#include "ir/capability.h"
#include "ir/cfg.h"
#include "ir/constant.h"
#include "rewrite/interface.h"
#include "spv_io/writer.h"
#include "vk_runner/shaders/shaders.h"

Builder begin_shader(Context *context, SpvExecutionModel model)
{
    Module *module = module_create(context, SPIRV_VERSION(1, 3));
    module->addressing_model = SpvAddressingModelLogical;
    module->memory_model = SpvMemoryModelGLSL450;
    module_add_capability(module, SpvCapabilityShader);
    Builder b = begin_procedure(module);
    module_add_entry_point(module, model, b.block->function, "main");
    return b;
}

void add_mode(const Builder *b, SpvExecutionMode mode, const uint32_t *literals, uint32_t count)
{
    Inst *inst = inst_create_with(b->module, SpvOpExecutionMode, NULL, ARGS(LIT(mode)));
    for (uint32_t i = 0; i < count; i++)
        inst_add_operand(b->module, inst, LIT(literals[i]));
    VEC_PUSH(b->module->arena, b->block->function->modes, inst);
}

Spirv finish_shader(Module *module)
{
    module_update_interfaces(module);
    WordList words = write_module(module);
    return (Spirv){words.items, words.count};
}

void keep_only_entry_point(EntryPoint *entry)
{
    Module *module = entry->function->module;
    EACH(EntryPoint, other, module->entry_points)
        if (other->function != entry->function)
            other->function->modes.count = 0;
    module->entry_points.items[0] = entry;
    module->entry_points.count = 1;
}

Inst *add_word_buffer(Module *module, uint32_t binding)
{
    bool has_storage_class = module->version >= SPIRV_VERSION(1, 3);
    Inst *words = type_array(module, type_u32(module), NULL, sizeof(uint32_t));
    Inst *block = type_struct(module, &words, 1);
    block->members[0].has_offset = true;
    block->flags |=
        STRUCT_EXPLICIT_LAYOUT | (has_storage_class ? STRUCT_BLOCK : STRUCT_BUFFER_BLOCK);
    Inst *buffer = module_add_variable(
        module, has_storage_class ? SpvStorageClassStorageBuffer : SpvStorageClassUniform, block,
        NULL);
    decorate_with(module, buffer, SpvDecorationDescriptorSet, 0);
    decorate_with(module, buffer, SpvDecorationBinding, binding);
    return buffer;
}

Inst *build_word_pointer(Builder *b, Inst *buffer, Inst *index)
{
    return build_chain(b, buffer, (Inst *[]){const_u32(b->module, 0), index}, 2);
}

Inst *build_atomic(Builder *b, SpvOp opcode, Inst *pointer, Inst *value)
{
    Module *module = b->module;
    /* Under Vulkan's memory model, Device scope takes a capability of its own. */
    SpvScope scope =
        module->memory_model == SpvMemoryModelVulkan ? SpvScopeQueueFamily : SpvScopeDevice;
    return build(
        b, opcode, value->type,
        ARGS(ID(pointer), ID(const_u32(module, scope)), ID(const_u32(module, 0)), ID(value)));
}

Inst *add_builtin(Module *module, SpvStorageClass storage, SpvBuiltIn builtin, Inst *type)
{
    Inst *variable = module_add_variable(module, storage, type, NULL);
    decorate_with(module, variable, SpvDecorationBuiltIn, builtin);
    return variable;
}

Inst *build_load_builtin(Builder *b, SpvBuiltIn builtin, uint32_t lanes)
{
    Inst *type = type_vector(b->module, type_u32(b->module), lanes);
    return build_load(b, add_builtin(b->module, SpvStorageClassInput, builtin, type));
}

Inst *const_vec3(Module *module, float x, float y, float z)
{
    Inst *lanes[] = {const_f32(module, x), const_f32(module, y), const_f32(module, z)};
    return const_composite(module, type_vector(module, lanes[0]->type, 3), lanes, 3);
}

Inst *build_multiply_add(Builder *b, Inst *x, Inst *factor, Inst *addend)
{
    return build2(b, SpvOpIAdd, x->type, build2(b, SpvOpIMul, x->type, x, factor), addend);
}

/* Vulkan's memory model orders outputs only where the barrier names them; the older one always. */
void build_patch_barrier(Builder *b)
{
    Module *module = b->module;
    bool names_outputs = module->memory_model == SpvMemoryModelVulkan;
    uint32_t outputs = SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsOutputMemoryMask;
    build3(b, SpvOpControlBarrier, NULL, const_u32(module, SpvScopeWorkgroup),
           const_u32(module, names_outputs ? SpvScopeWorkgroup : SpvScopeInvocation),
           const_u32(module, names_outputs ? outputs : 0));
}

void build_workgroup_barrier(Builder *b)
{
    Inst *scope = const_u32(b->module, SpvScopeWorkgroup);
    build3(b, SpvOpControlBarrier, NULL, scope, scope,
           const_u32(b->module,
                     SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsWorkgroupMemoryMask));
}

InstList collect_instructions(const Interface *interface, bool (*wanted)(const Inst *inst))
{
    InstList found = {0};
    EACH(Function, function, interface->functions)
        EACH_FUNCTION_INST(inst, function)
            if (wanted(inst))
                VEC_PUSH(interface->module->arena, found, inst);
    return found;
}

InstList collect_branchable(const Interface *interface, bool (*wanted)(const Inst *inst))
{
    InstList found = {0};
    EACH(Function, function, interface->functions) {
        EACH_BLOCK(block, function) {
            /* A loop's header cannot also head a selection, and an OpSampledImage must stay in the
             * block of its users. */
            uint32_t open_uses = 0;
            EACH_INST(inst, block) {
                if (wanted(inst) && !block_is_loop(block) && open_uses == 0)
                    VEC_PUSH(interface->module->arena, found, inst);
                EACH_OPERAND(operand, inst)
                    open_uses -= operand->def && operand->def->opcode == SpvOpSampledImage;
                if (inst->opcode == SpvOpSampledImage)
                    EACH_USE(use, inst)
                        open_uses++;
            }
        }
    }
    return found;
}
