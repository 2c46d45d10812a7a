/* --fix-builtin-types: integer builtins become unsigned, and SampleMask an array (VUID 04359).
 * The code keeps its types. A logical pointer cannot be cast, so the values are:
 *
 *     int i = load VertexIndex    =>    int i = bitcast(load VertexIndex)
 *
 * A builtin that is not made of 32-bit integers is refused. */
#include "ir/annotation.h"
#include "ir/constant.h"
#include "ir/grammar.h"
#include "passes/legalize/io/io_passes.h"
#include "rewrite/retype.h"

/* The components of a builtin that this pass sees to, or 0. */
static uint32_t builtin_lanes(uint32_t builtin)
{
    switch (builtin) {
    case SpvBuiltInSampleMask:
    case SpvBuiltInVertexIndex:
    case SpvBuiltInInstanceIndex:
    case SpvBuiltInPrimitiveId:
    case SpvBuiltInSampleId:
    case SpvBuiltInLocalInvocationIndex:
    case SpvBuiltInSubgroupLocalInvocationId:
    case SpvBuiltInSubgroupSize:
        return 1;
    case SpvBuiltInLocalInvocationId:
    case SpvBuiltInGlobalInvocationId:
    case SpvBuiltInWorkgroupId:
    case SpvBuiltInNumWorkgroups:
        return 3;
    default:
        return 0;
    }
}

static Inst *inside_same_arrays(Module *module, Inst *type, Inst *element)
{
    if (!type_is_array(type))
        return element;
    Inst *inner = inside_same_arrays(module, inst_arg(type, 0), element);
    return type_with_parts(module, type, &inner);
}

/* Arrays stay: a mask may have more words, and a mesh has an id for each primitive. */
static Inst *builtin_type(Module *module, const Inst *variable, const Annotation *annotations,
                          Inst *type)
{
    uint32_t builtin = 0;
    if (!annotation_value(annotations, SpvDecorationBuiltIn, &builtin) || !builtin_lanes(builtin))
        return type;
    Inst *element = type_without_arrays(type);
    Inst *scalar = type_scalar(element);
    uint32_t lanes = builtin_lanes(builtin);
    if (scalar->opcode != SpvOpTypeInt || type_width(scalar) != 32 || type_lanes(element) != lanes)
        context_fail(module->context, FAILURE_REFUSED,
                     "%s declares the builtin %s, which must be %s",
                     inst_describe(module, variable), enumerant_name("BuiltIn", builtin),
                     lanes == 1 ? "a 32-bit integer" : "a vector of three 32-bit integers");
    Inst *unsigned_element = type_vector(module, type_u32(module), lanes);
    if (builtin == SpvBuiltInSampleMask && type == element)
        return type_array(module, unsigned_element, const_u32(module, 1), 0);
    return inside_same_arrays(module, type, unsigned_element);
}

static Inst *block_type(Retype *r, const Inst *variable, Inst *block)
{
    Map *blocks = r->data;
    if (!map_get(blocks, block)) {
        Inst **members = NEW_ARRAY(r->module->scratch, Inst *, block->operand_count);
        for (uint32_t i = 0; i < block->operand_count; i++)
            members[i] = builtin_type(r->module, variable, block->members[i].annotations,
                                      inst_arg(block, i));
        map_put(blocks, block, type_with_parts(r->module, block, members));
    }
    return map_get(blocks, block);
}

static Inst *memory_type(Retype *r, const Inst *origin, SpvStorageClass storage, Inst *type)
{
    if (!storage_is_interface(storage))
        return type;
    Inst *element = type_without_arrays(type);
    if (element->opcode == SpvOpTypeStruct)
        type = inside_same_arrays(r->module, type, block_type(r, origin, element));
    return builtin_type(r->module, origin, origin->annotations, type);
}

static bool lacks_flat(const Inst *variable)
{
    uint32_t builtin = 0;
    return variable && variable->opcode == SpvOpVariable &&
           variable_storage(variable) == SpvStorageClassInput &&
           decoration_value(variable, SpvDecorationBuiltIn, &builtin) && builtin_lanes(builtin) &&
           type_is_scalar(type_pointee(variable->type)) &&
           !has_decoration(variable, SpvDecorationFlat);
}

static InstList inputs_without_flat(Module *module, SpvExecutionModel model)
{
    InstList inputs = {0};
    EACH(EntryPoint, entry, module->entry_points) {
        EACH(Inst, listed, entry->interface) {
            if (entry->model == model && lacks_flat(inst_resolve(listed)))
                VEC_PUSH(module->scratch, inputs, inst_resolve(listed));
        }
    }
    return inputs;
}

/* VUID 04744 asks for Flat on integer fragment inputs, and 06202 forbids it on vertex inputs. */
static void mark_fragment_inputs_flat(Module *module)
{
    Map is_vertex_input = {.arena = module->scratch};
    InstList inputs = inputs_without_flat(module, SpvExecutionModelVertex);
    EACH(Inst, input, inputs)
        map_add(&is_vertex_input, input);
    inputs = inputs_without_flat(module, SpvExecutionModelFragment);
    EACH(Inst, input, inputs) {
        if (map_get(&is_vertex_input, input))
            context_warn(module->context,
                         "%s lacks Flat, which the vertex shader that shares it forbids",
                         inst_describe(module, input));
        else
            decorate(module, input, SpvDecorationFlat);
    }
}

void fix_builtin_types(const PassRun *run)
{
    static const RetypePolicy policy = {.memory = memory_type};
    Map blocks = {.arena = run->module->scratch};
    retype_module(run->module, &policy, &blocks);
    mark_fragment_inputs_flat(run->module);
}
