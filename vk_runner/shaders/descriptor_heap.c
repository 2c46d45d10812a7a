/* Turns the descriptor heaps of SPV_EXT_descriptor_heap into arrays of ordinary descriptors, one
 * for each type that the code takes a heap to hold:
 *
 *     p = UntypedAccessChain image[] heap i       =>      p = AccessChain images i
 *
 *     d = UntypedAccessChain buffer[] heap i      =>
 *     p = BufferPointer d                                 p = AccessChain blocks i
 *     q = UntypedAccessChain Block p ...                  q = UntypedAccessChain Block p ...
 *
 * All arrays of one heap get the same binding. The rig gives those of one kind the same
 * descriptors, so two views of a buffer still alias, and moves the other kinds elsewhere. A heap
 * that is used in another way keeps its variable, which then cannot be bound. */
#include "ir/annotation.h"
#include "ir/capability.h"
#include "ir/constant.h"
#include "vk_runner/shaders/shaders.h"

enum {
    HEAP_SET = 1000,      /* no device has it, so the rig moves it to a place that is free */
    RESOURCE_HEAP = 5123, /* builtins that older headers lack */
    SAMPLER_HEAP = 5122,
};

/* Operands of OpUntypedAccessChainKHR. OpUntypedArrayLengthKHR has the same, with a literal. */
enum {
    CHAIN_TYPE,
    CHAIN_BASE,
    CHAIN_INDEX
};

typedef struct {
    Module *module;
    Inst *heap;
    Map arrays; /* element type and storage class -> variable */
} DescriptorHeap;

static bool is_untyped_chain(const Inst *inst)
{
    return inst->opcode == SpvOpUntypedAccessChainKHR ||
           inst->opcode == SpvOpUntypedInBoundsAccessChainKHR;
}

static Inst *array_of(DescriptorHeap *h, Inst *element, SpvStorageClass storage)
{
    Inst *array = map_get2(&h->arrays, element, storage);
    if (array)
        return array;
    array = module_add_variable(h->module, storage, type_array(h->module, element, NULL, 0), NULL);
    bool holds_samplers = annotation_is_builtin(h->heap->annotations, (SpvBuiltIn)SAMPLER_HEAP);
    inst_set_name(h->module, array, "heap");
    decorate_with(h->module, array, SpvDecorationDescriptorSet, HEAP_SET);
    decorate_with(h->module, array, SpvDecorationBinding, holds_samplers);
    map_put2(&h->arrays, element, storage, array);
    return array;
}

/* The index into a heap may differ between invocations unless it says otherwise. That into an array
 * may only if each handle and pointer that comes of it says so. */
static void mark_non_uniform(Inst *inst)
{
    inst->flags |= INST_NON_UNIFORM;
    EACH_USE(use, inst) {
        const Inst *type = use->user->type;
        if (type && !(use->user->flags & INST_NON_UNIFORM) && use->user->opcode != SpvOpPhi &&
            (type_is_pointer(type) || (type->contents & CONTAINS_HANDLE)))
            mark_non_uniform(use->user);
    }
}

static void point_into_array(DescriptorHeap *h, Inst *pointer, Inst *element, Inst *index)
{
    SpvStorageClass storage = type_storage(pointer->type);
    Inst *array = array_of(h, element, storage);
    pointer->type = type_pointer(h->module, storage, element);
    inst_rewrite(h->module, pointer, SpvOpAccessChain, ARGS(ID(array), ID(index)));
    pointer->annotations = NULL; /* a chain may not be NonWritable, as a buffer's pointer may */
    mark_non_uniform(pointer);
    EACH_USE(use, pointer) {
        Inst *user = use->user;
        if (user->opcode == SpvOpUntypedArrayLengthKHR)
            inst_rewrite(h->module, user, SpvOpArrayLength,
                         ARGS(ID(pointer), LIT(inst_literal(user, CHAIN_INDEX))));
    }
}

/* The block that every user takes the buffer for; NULL if there is no such one. */
static Inst *block_behind(const Inst *pointer)
{
    Inst *block = type_pointee(pointer->type);
    if (block)
        return block;
    EACH_USE(use, pointer) {
        const Inst *user = use->user;
        if ((!is_untyped_chain(user) && user->opcode != SpvOpUntypedArrayLengthKHR) ||
            (block && block != inst_arg(user, CHAIN_TYPE)))
            return NULL;
        block = inst_arg(user, CHAIN_TYPE);
    }
    return block;
}

static bool is_only_loaded_as(const Inst *pointer, const Inst *type)
{
    EACH_USE(use, pointer)
        if (use->user->opcode != SpvOpLoad || use->user->type != type)
            return false;
    return true;
}

static void convert_access(DescriptorHeap *h, Inst *chain)
{
    if (!is_untyped_chain(chain) || chain->operand_count != CHAIN_INDEX + 1 ||
        !type_is_array(inst_arg(chain, CHAIN_TYPE)))
        return;
    Inst *element = inst_arg(inst_arg(chain, CHAIN_TYPE), 0);
    Inst *index = inst_arg(chain, CHAIN_INDEX);
    if ((element->contents & CONTAINS_HANDLE) && !type_is_aggregate(element) && chain->uses &&
        is_only_loaded_as(chain, element)) {
        point_into_array(h, chain, element, index);
        return;
    }
    EACH_USE(use, chain) {
        Inst *pointer = use->user;
        if (pointer->opcode == SpvOpBufferPointerEXT && !pointer->uses)
            inst_delete(h->module, pointer);
        else if (pointer->opcode == SpvOpBufferPointerEXT && block_behind(pointer))
            point_into_array(h, pointer, block_behind(pointer), index);
    }
    if (!chain->uses)
        inst_delete(h->module, chain);
}

static void allow_indexing(Module *module)
{
    static const SpvCapability capabilities[] = {
        SpvCapabilityRuntimeDescriptorArray,
        SpvCapabilityUniformBufferArrayNonUniformIndexing,
        SpvCapabilityStorageBufferArrayNonUniformIndexing,
        SpvCapabilitySampledImageArrayNonUniformIndexing,
        SpvCapabilityStorageImageArrayNonUniformIndexing,
        SpvCapabilityShaderNonUniform,
    };
    module_add_extension(module, "SPV_EXT_descriptor_indexing");
    for (size_t i = 0; i < COUNT_OF(capabilities); i++)
        module_add_capability(module, capabilities[i]);
}

bool bind_descriptor_heap(Module *module, Inst *variable)
{
    if (!annotation_is_builtin(variable->annotations, (SpvBuiltIn)RESOURCE_HEAP) &&
        !annotation_is_builtin(variable->annotations, (SpvBuiltIn)SAMPLER_HEAP))
        return false;
    DescriptorHeap h = {module, variable, {.arena = module->arena}};
    EACH_USE(use, variable)
        convert_access(&h, use->user);
    allow_indexing(module);
    if (!variable->uses)
        inst_delete(module, variable);
    return true;
}
