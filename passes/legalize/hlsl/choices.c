/* Removes the phis and selects ("choices") of resources, which Vulkan does not allow. If all the
 * options are one descriptor, no choice is needed. If they are elements of one descriptor array,
 * the index is chosen instead:
 *
 *     select(c, textures[i], textures[j])    =>    textures[select(c, i, j)]
 *
 * A choice between structs is moved into a local variable. The optimizer splits that, and often
 * finds that the resources in them are the same and only other members differ. */
#include "passes/legalize/hlsl/hlsl.h"

#include "analysis/interface.h"
#include "ir/annotation.h"
#include "ir/builder.h"
#include "ir/capability.h"
#include "ir/cfg.h"
#include "ir/constant.h"
#include "ir/decorations.h"
#include "ir/image.h"
#include "ir/type.h"
#include "rewrite/pointers.h"

/* Phis and selects that feed each other, and what is known of the options that enter from
 * outside. */
typedef struct Web {
    Module *module;
    InstList choices;
    Inst *variable;
    Inst *index;  /* of the first option; NULL if the variable is no array */
    bool is_open; /* an option is anything but that variable or an element of it */
    bool has_many_indices, is_non_uniform;
} Web;

bool inst_is_choice(const Inst *inst)
{
    return inst->opcode == SpvOpPhi || inst->opcode == SpvOpSelect;
}

static uint32_t first_option(const Inst *choice)
{
    return choice->opcode == SpvOpSelect;
}

static Inst *pointer_of(Inst *option)
{
    option = without_image_casts(option);
    return option->opcode == SpvOpLoad && !type_is_pointer(option->type) ? inst_arg(option, 0)
                                                                         : option;
}

static bool can_choose_from(const Inst *variable, bool is_indexed)
{
    Binding binding;
    if (variable->opcode != SpvOpVariable || variable->block ||
        variable_storage(variable) == SpvStorageClassPrivate)
        return false;
    return !is_indexed ||
           (variable_binding(variable, &binding) && type_is_array(type_pointee(variable->type)));
}

static void add_option(Web *web, Inst *option)
{
    Inst *pointer = pointer_of(option);
    Inst *variable = pointer;
    Inst *index = NULL;
    if (inst_is_access_chain(pointer) && pointer->operand_count == 2) {
        variable = inst_arg(pointer, 0);
        index = inst_arg(pointer, 1);
    }
    web->is_open |=
        !can_choose_from(variable, index) || (web->variable && web->variable != variable);
    if (!web->variable) {
        web->variable = variable;
        web->index = index;
    }
    web->has_many_indices |= index != web->index;
    /* An index made in a loop may differ after it, since invocations leave on different trips. */
    web->is_non_uniform |= ((option->flags | pointer->flags) & INST_NON_UNIFORM) ||
                           (index && index->block && innermost_loop(index->block));
}

static Web find_web(Inst *first, Map *is_seen)
{
    Web web = {.module = first->block->function->module};
    cfg_require(first->block->function);
    map_put(is_seen, first, first);
    VEC_PUSH(web.module->scratch, web.choices, first);
    for (uint32_t i = 0; i < web.choices.count; i++) {
        const Inst *choice = web.choices.items[i];
        for (uint32_t k = first_option(choice); k < choice->operand_count; k++) {
            Inst *option = inst_arg(choice, k);
            if (inst_is_choice(option) && !map_get(is_seen, option)) {
                map_put(is_seen, option, first);
                VEC_PUSH(web.module->scratch, web.choices, option);
            } else if (option->opcode != SpvOpUndef && map_get(is_seen, option) != first) {
                add_option(&web, option);
            }
        }
    }
    return web;
}

static SpvCapability indexing_capability(const Inst *variable)
{
    const Inst *type = type_without_arrays(type_pointee(variable->type));
    if (type->opcode == SpvOpTypeStruct)
        return variable_storage(variable) == SpvStorageClassUniform && (type->flags & STRUCT_BLOCK)
                   ? SpvCapabilityUniformBufferArrayNonUniformIndexing
                   : SpvCapabilityStorageBufferArrayNonUniformIndexing;
    if (type->opcode == SpvOpTypeSampledImage)
        type = inst_arg(type, 0);
    if (type->opcode == SpvOpTypeSampler)
        return SpvCapabilitySampledImageArrayNonUniformIndexing;
    if (type->opcode != SpvOpTypeImage)
        return SpvCapabilityShaderNonUniform;
    if (inst_literal(type, IMAGE_DIM) == SpvDimSubpassData)
        return SpvCapabilityInputAttachmentArrayNonUniformIndexing;
    bool is_storage = inst_literal(type, IMAGE_SAMPLED) == 2;
    if (inst_literal(type, IMAGE_DIM) == SpvDimBuffer)
        return is_storage ? SpvCapabilityStorageTexelBufferArrayNonUniformIndexing
                          : SpvCapabilityUniformTexelBufferArrayNonUniformIndexing;
    return is_storage ? SpvCapabilityStorageImageArrayNonUniformIndexing
                      : SpvCapabilitySampledImageArrayNonUniformIndexing;
}

static void allow_non_uniform_indexing(Module *module, const Inst *variable)
{
    module_add_capability(module, SpvCapabilityShaderNonUniform);
    module_add_capability(module, indexing_capability(variable));
    if (module->version < SPIRV_VERSION(1, 5))
        module_add_extension(module, "SPV_EXT_descriptor_indexing");
}

/* The index that stands for an option. An undefined option gets 0, so that no load leaves the
 * array. */
static Inst *index_of(Module *module, Map *indices, Inst *option)
{
    if (option->opcode == SpvOpUndef)
        return const_u32(module, 0);
    if (!map_get(indices, option)) {
        Inst *chain = pointer_of(option);
        Builder b = builder_after(chain);
        map_put(indices, option, build_to_u32(&b, inst_arg(chain, 1)));
    }
    return map_get(indices, option);
}

/* Gives each choice a twin that chooses the index. */
static Map choose_indices(const Web *web)
{
    Module *module = web->module;
    Inst *zero = const_u32(module, 0);
    Map indices = {.arena = module->scratch};
    EACH(Inst, choice, web->choices)
        map_put(&indices, choice, build_choice_like(choice, zero));
    EACH(Inst, choice, web->choices) {
        Inst *twin = map_get(&indices, choice);
        for (uint32_t k = first_option(choice); k < choice->operand_count; k++)
            inst_set_arg(twin, k, index_of(module, &indices, inst_arg(choice, k)));
    }
    return indices;
}

/* The choice loses its uses but is not deleted, since the caller is still walking the function. */
static void replace_choice(const Web *web, Inst *choice, Inst *index)
{
    Builder b = builder_after(index && index->block ? index : choice);
    Inst *resource = build_chain(&b, web->variable, &index, index != NULL);
    if (web->is_non_uniform && index) {
        allow_non_uniform_indexing(web->module, web->variable);
        resource->flags |= INST_NON_UNIFORM;
    }
    if (!type_is_pointer(choice->type))
        resource = build_load(&b, resource);
    if (resource->type != choice->type && resource->type->opcode == SpvOpTypeImage)
        resource = build1(&b, OP_IMAGE_CAST, choice->type, resource);
    inst_replace_uses(choice, resource);
}

bool resolve_resource_choice(Inst *first, Map *is_seen)
{
    if ((!type_is_pointer(first->type) && !(first->type->contents & CONTAINS_HANDLE)) ||
        map_get(is_seen, first))
        return false;
    Web web = find_web(first, is_seen);
    if (web.is_open || !web.variable || (web.index && !resource_choice_is_illegal(first)))
        return false;
    /* The condition may differ between invocations, whatever the indices do. */
    web.is_non_uniform |= web.has_many_indices;
    bool is_fixed = !web.has_many_indices && (!web.index || inst_is_constant(web.index));
    Map indices = is_fixed ? (Map){0} : choose_indices(&web);
    EACH(Inst, choice, web.choices)
        replace_choice(&web, choice, is_fixed ? web.index : map_get(&indices, choice));
    return true;
}

/* --- Structs and arrays --- */

static void spill_phi(Inst *phi, Inst *local)
{
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        Builder b = builder_before(block_pred(phi->block, i)->last);
        build_store(&b, local, inst_arg(phi, i));
    }
    Builder b = builder_at_start(phi->block);
    inst_replace(b.module, phi, inherit_decorations(b.module, build_load(&b, local), phi));
}

static void spill_select(Inst *select, Inst *local)
{
    Builder b = builder_before(select);
    build_store(&b, local, inst_arg(select, 2));
    Block *merge = build_if_begin(&b, inst_arg(select, 0));
    build_store(&b, local, inst_arg(select, 1));
    build_if_end(&b, merge);
    inst_replace(b.module, select, inherit_decorations(b.module, build_load(&b, local), select));
}

bool spill_aggregate_choices(Module *module)
{
    InstList choices = {0};
    EACH_MODULE_INST(inst, module) {
        if (inst_is_choice(inst) && type_is_aggregate(inst->type) &&
            resource_choice_is_illegal(inst))
            VEC_PUSH(module->scratch, choices, inst);
    }
    EACH(Inst, choice, choices) {
        Inst *local = function_add_variable(choice->block->function, choice->type, NULL);
        inst_set_name(module, local, inst_name(choice));
        if (choice->opcode == SpvOpPhi)
            spill_phi(choice, local);
        else
            spill_select(choice, local);
    }
    return choices.count;
}
