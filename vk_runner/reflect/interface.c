/* Sorts the variables of an entry point into descriptors, push constants, inputs and outputs. */
#include "vk_runner/reflect/interface.h"

#include "analysis/call_graph.h"
#include "analysis/layout.h"
#include "analysis/variables.h"
#include "ir/annotation.h"
#include "ir/grammar.h"
#include "vk_runner/util.h"

void cannot_bind(const Interface *interface, const Inst *what, const char *format, ...)
{
    char why[TEXT_SIZE];
    FORMAT_ARGUMENTS(why, sizeof why, format);
    context_fail(interface->module->context, FAILURE_REFUSED, "%s %s",
                 inst_describe(interface->module, what), why);
}

static bool model_makes_meshes(SpvExecutionModel model)
{
    return model == SpvExecutionModelMeshEXT || model == SpvExecutionModelTaskEXT;
}

bool stage_of_model(SpvExecutionModel model, Stage *stage)
{
    static const Stage stages[] = {
        [SpvExecutionModelVertex] = STAGE_VERTEX,
        [SpvExecutionModelTessellationControl] = STAGE_CONTROL,
        [SpvExecutionModelTessellationEvaluation] = STAGE_EVALUATION,
        [SpvExecutionModelGeometry] = STAGE_GEOMETRY,
        [SpvExecutionModelFragment] = STAGE_FRAGMENT,
        [SpvExecutionModelGLCompute] = STAGE_COMPUTE,
    };
    if (model >= SpvExecutionModelRayGenerationKHR && model <= SpvExecutionModelCallableKHR) {
        *stage = (Stage)(STAGE_RAY_GENERATION + (model - SpvExecutionModelRayGenerationKHR));
        return true;
    }
    bool is_run = (size_t)model < COUNT_OF(stages);
    *stage = is_run ? stages[model] : STAGE_COMPUTE;
    return is_run || model_makes_meshes(model);
}

static const Inst *variable_contents(const Interface *interface, const Inst *variable)
{
    const Inst *type = variable_data_type(variable);
    if (!type)
        cannot_bind(interface, variable, "has no type");
    return type;
}

static void reflect_buffer(Interface *interface, const Inst *variable, const Inst *type,
                           Descriptor *descriptor)
{
    if (!type_is_block(type))
        cannot_bind(interface, variable, "is not a Block");
    descriptor->shape = shape_of_memory(interface, type);
    descriptor->holds_float_bits = variable_usage(interface, variable) & USED_AS_FLOATS;
    if (!descriptor->name || !*descriptor->name)
        descriptor->name = inst_name(type);
}

static void reflect_descriptor(Interface *interface, Inst *variable)
{
    Descriptor descriptor = {.variable = variable, .name = inst_name(variable), .count = 1};
    if (!decoration_value(variable, SpvDecorationDescriptorSet, &descriptor.set) ||
        !decoration_value(variable, SpvDecorationBinding, &descriptor.binding))
        cannot_bind(interface, variable, "has no set and binding");
    const Inst *type = variable_contents(interface, variable);
    if (type_is_array(type)) {
        descriptor.count = element_count(interface, type);
        type = inst_arg(type, 0);
    }
    descriptor.type = (VkDescriptorType)descriptor_kind(variable);
    if (variable_storage(variable) == SpvStorageClassUniformConstant)
        reflect_image(interface, variable, type, &descriptor);
    else
        reflect_buffer(interface, variable, type, &descriptor);
    VEC_PUSH(interface->module->arena, interface->descriptors, descriptor);
}

static uint64_t packed_bytes(Interface *interface, const Inst *type)
{
    if (type_is_scalar(type))
        return type->opcode == SpvOpTypeBool ? sizeof(VkBool32) : type_width(type) / 8;
    if (type->opcode != SpvOpTypeStruct) {
        uint64_t count = element_count(interface, type);
        return count ? MIN(count * packed_bytes(interface, inst_arg(type, 0)), INT32_MAX) : 0;
    }
    uint64_t *size = map_get(&interface->sizes, type);
    if (!size) {
        size = NEW(interface->module->arena, uint64_t);
        for (uint32_t i = 0; i < type->operand_count; i++)
            *size = MIN(*size + packed_bytes(interface, inst_arg(type, i)), INT32_MAX);
        map_put(&interface->sizes, type, size);
    }
    return *size;
}

static void reflect_workgroup_variable(Interface *interface, const Inst *variable)
{
    const Inst *type = variable_contents(interface, variable);
    uint64_t bytes = packed_bytes(interface, type);
    bool overlays_the_others = type->flags & STRUCT_BLOCK;
    interface->workgroup_bytes = overlays_the_others ? MAX(interface->workgroup_bytes, bytes)
                                                     : interface->workgroup_bytes + bytes;
}

static void reflect_variable(Interface *interface, Inst *variable)
{
    if (variable_is_descriptor(variable)) {
        reflect_descriptor(interface, variable);
        return;
    }
    switch (variable_storage(variable)) {
    case SpvStorageClassPushConstant:
        interface->push_constants =
            shape_of_memory(interface, variable_contents(interface, variable));
        break;
    case SpvStorageClassShaderRecordBufferKHR:
        interface->shader_record =
            shape_of_memory(interface, variable_contents(interface, variable));
        break;
    case SpvStorageClassRayPayloadKHR:
    case SpvStorageClassIncomingRayPayloadKHR:
    case SpvStorageClassCallableDataKHR:
    case SpvStorageClassIncomingCallableDataKHR:
    case SpvStorageClassHitAttributeKHR:
        reflect_parcel(interface, variable);
        break;
    case SpvStorageClassInput:
        reflect_varying(interface, variable);
        break;
    case SpvStorageClassOutput:
    case SpvStorageClassTaskPayloadWorkgroupEXT:
        reflect_varying(interface, variable);
        if (interface->makes_meshes)
            interface->workgroup_bytes +=
                packed_bytes(interface, variable_contents(interface, variable));
        break;
    case SpvStorageClassWorkgroup:
        reflect_workgroup_variable(interface, variable);
        break;
    case SpvStorageClassPrivate:
        break;
    default:
        cannot_bind(interface, variable, "has the storage class %s",
                    enumerant_name("StorageClass", variable_storage(variable)));
    }
}

Interface *reflect(Module *module, EntryPoint *entry, const RunOptions *options)
{
    CallGraph *calls = call_graph_new(module);
    Interface *interface = NEW(module->arena, Interface);
    *interface = (Interface){.module = module,
                             .entry = entry,
                             .options = options,
                             .makes_meshes = model_makes_meshes(entry->model),
                             .functions = call_tree(calls, entry->function),
                             .globals = entry_point_variables(calls, entry),
                             .usage.arena = module->arena,
                             .shapes.arena = module->arena,
                             .sizes.arena = module->arena,
                             .areas.arena = module->arena};
    stage_of_model(entry->model, &interface->stage);
    reflect_constants(interface);
    reflect_usage(interface);
    EACH(Inst, variable, interface->globals)
        reflect_variable(interface, variable);
    reflect_pointees(interface);
    return interface;
}
