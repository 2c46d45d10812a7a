#include "passes/optimize/memory.h"

#include "analysis/variables.h"
#include "ir/annotation.h"
#include "ir/builtin.h"
#include "ir/cfg.h"
#include "ir/constant.h"
#include "ir/traits.h"
#include "ir/type.h"

enum {
    /* Longer runs of chains are taken to be volatile, which keeps each question cheap. */
    MAX_CHAIN_LINKS = 64,
};

bool chain_is_static(const Inst *chain)
{
    const Inst *type = type_pointee(inst_arg(chain, 0)->type);
    for (uint32_t i = 1; i < chain->operand_count; i++) {
        uint32_t index = 0;
        if (!type || !const_as_index(inst_arg(chain, i), &index) ||
            index >= type_element_count(type))
            return false;
        type = type_element(type, index);
    }
    return true;
}

bool memory_is_constant(const Inst *root, SpvStorageClass storage)
{
    switch (storage) {
    case SpvStorageClassInput:
    case SpvStorageClassUniformConstant:
    case SpvStorageClassPushConstant:
    case SpvStorageClassShaderRecordBufferKHR:
        return true;
    case SpvStorageClassUniform:
        return root->opcode == SpvOpVariable &&
               (type_without_arrays(type_pointee(root->type))->flags & STRUCT_BLOCK);
    default:
        return false;
    }
}

bool access_is_simple(const Inst *access)
{
    const Inst *type = access->opcode == SpvOpLoad ? access->type : inst_arg(access, 1)->type;
    return edit_is_allowed(access, EDIT_REPLACE) && type == type_pointee(inst_arg(access, 0)->type);
}

static uint32_t chain_qualifiers(const Inst *chain)
{
    uint32_t qualifiers = 0;
    const Inst *type = type_pointee(inst_arg(chain, 0)->type);
    for (uint32_t i = inst_is_access_chain(chain) ? 1 : 2; type && i < chain->operand_count; i++) {
        uint32_t member = 0;
        if (type->opcode == SpvOpTypeStruct && const_as_index(inst_arg(chain, i), &member))
            qualifiers |= memory_qualifiers(type->members[member].annotations);
        type = type_element_at(type, inst_arg(chain, i));
    }
    return qualifiers;
}

/* An input that changes by itself, whether or not it is decorated Volatile. */
static bool is_volatile_input(const Optimizer *o, const Inst *variable)
{
    const Annotation *builtin = annotation_find(variable->annotations, SpvDecorationBuiltIn);
    for (uint32_t i = 0; builtin && i < o->stages.count; i++) {
        if (builtin_changes(builtin->words[0], o->stages.items[i]))
            return true;
    }
    return false;
}

/* Whether a pointer that is neither a variable nor a chain may lead into a qualified variable or
 * member. An address that was made from a number or loaded has nothing but its type, and a block is
 * never a member. */
static bool may_hide_qualifiers(const Inst *pointer)
{
    SpvStorageClass storage = type_storage(pointer->type);
    if (storage != SpvStorageClassPhysicalStorageBuffer)
        return storage != SpvStorageClassFunction;
    const Inst *pointee = type_pointee(pointer->type);
    return pointer->opcode != SpvOpConvertUToPtr && pointer->opcode != SpvOpBitcast &&
           pointer->opcode != SpvOpLoad && !(pointee && (pointee->flags & STRUCT_BLOCK));
}

/* CONTAINS_VOLATILE and CONTAINS_COHERENT, for the memory behind a pointer. */
static uint32_t pointer_qualifiers(const Optimizer *o, const Inst *pointer)
{
    SpvStorageClass storage = type_storage(pointer->type);
    if (storage == SpvStorageClassUniformConstant) /* the qualifiers are the texels' */
        return 0;
    const Inst *pointee = type_pointee(pointer->type);
    uint32_t qualifiers = pointee ? pointee->contents & (CONTAINS_VOLATILE | CONTAINS_COHERENT) : 0;
    for (uint32_t links = 0; links < MAX_CHAIN_LINKS; links++) {
        switch (pointer->opcode) {
        case SpvOpAccessChain:
        case SpvOpInBoundsAccessChain:
        case SpvOpPtrAccessChain:
        case SpvOpInBoundsPtrAccessChain:
            if (o->has_volatile)
                qualifiers |= chain_qualifiers(pointer);
            /* fall through */
        case SpvOpCopyObject:
            pointer = inst_arg(pointer, 0);
            break;
        case SpvOpVariable:
            return qualifiers | memory_qualifiers(pointer->annotations);
        default:
            if (o->has_volatile && may_hide_qualifiers(pointer))
                return CONTAINS_VOLATILE;
            return qualifiers | memory_qualifiers(pointer->annotations);
        }
    }
    return CONTAINS_VOLATILE;
}

static bool is_input(const Inst *pointer)
{
    return type_storage(pointer->type) == SpvStorageClassInput;
}

bool access_is_plain(const Optimizer *o, const Inst *access)
{
    Inst *pointer = inst_arg(access, 0);
    return access_is_simple(access) && !pointer_qualifiers(o, pointer) &&
           !(is_input(pointer) && is_volatile_input(o, pointer_root(pointer)));
}

/* A loop that reads coherent memory may be waiting for another invocation, and so may one that
 * calls a function which does. */
static bool may_be_waiting(const Inst *read)
{
    return innermost_loop(read->block) || read->block->function->def.uses;
}

static bool load_has_effect(const Optimizer *o, const Inst *load)
{
    Inst *pointer = inst_arg(load, 0);
    uint32_t kept = CONTAINS_VOLATILE | (may_be_waiting(load) ? CONTAINS_COHERENT : 0);
    return (pointer_qualifiers(o, pointer) & kept) ||
           (is_input(pointer) && variable_acts_unused(o->module, pointer_root(pointer)));
}

bool has_effect(const Optimizer *o, const Inst *inst)
{
    if (!edit_is_allowed(inst, EDIT_DELETE))
        return true;
    switch (inst->opcode) {
    case SpvOpLoad:
        return load_has_effect(o, inst);
    case SpvOpFunctionCall:
        return !map_get(&o->harmless, call_target(inst));
    case SpvOpImageRead:
    case SpvOpImageSparseRead:
        return o->has_volatile; /* we do not follow an image back to its variable */
    default:
        return inst_traits(inst) & TRAIT_WRITES;
    }
}

static const Inst *chain_base(const Inst *pointer)
{
    return inst_is_access_chain(pointer) ? inst_arg(pointer, 0) : pointer;
}

static bool variables_are_apart(const Inst *a, const Inst *b, bool shared)
{
    if (a->opcode != SpvOpVariable || b->opcode != SpvOpVariable)
        return false;
    return !shared || has_decoration(a, SpvDecorationRestrict) ||
           has_decoration(b, SpvDecorationRestrict);
}

bool may_alias(const Inst *a, const Inst *b, bool shared)
{
    const Inst *base = chain_base(a);
    if (base != chain_base(b))
        return !variables_are_apart(base, chain_base(b), shared);
    if (a == base || b == base)
        return true;
    /* Two elements of a descriptor array may be one buffer, at any offsets. */
    const Inst *pointee = type_pointee(base->type);
    bool of_descriptors =
        shared && pointee && type_is_array(pointee) &&
        (type_without_arrays(inst_arg(pointee, 0))->flags & (STRUCT_BLOCK | STRUCT_BUFFER_BLOCK));
    for (uint32_t i = 1; i < a->operand_count && i < b->operand_count; i++) {
        uint32_t x = 0;
        uint32_t y = 0;
        bool known = const_as_index(inst_arg(a, i), &x) && const_as_index(inst_arg(b, i), &y);
        if (of_descriptors && i == 1 && (known ? x != y : inst_arg(a, i) != inst_arg(b, i)))
            return true;
        if (known && x != y)
            return false;
    }
    return true;
}

static void push_uses(Module *module, const Inst *pointer, UseList *list)
{
    EACH_USE(use, pointer)
        VEC_PUSH(module->scratch, *list, use);
}

void collect_accesses(Module *module, Inst *pointer, UseList *accesses)
{
    uint32_t kept = accesses->count;
    push_uses(module, pointer, accesses);
    for (uint32_t i = kept; i < accesses->count; i++) {
        Operand *use = accesses->items[i];
        if (inst_is_access_chain(use->user) || use->user->opcode == SpvOpCopyObject)
            push_uses(module, use->user, accesses);
        else
            accesses->items[kept++] = use;
    }
    accesses->count = kept;
}

bool expand_copy_memory(Inst *copy)
{
    Builder b = builder_before(copy);
    const Inst *type = type_pointee(inst_arg(copy, 0)->type);
    if (copy->operand_count != 2 || !type || type != type_pointee(inst_arg(copy, 1)->type) ||
        (type->contents & CONTAINS_RUNTIME_ARRAY) || type_is_storage_only(b.module, type))
        return false;
    inst_set_arg(copy, 1, build_load(&b, inst_arg(copy, 1)));
    copy->opcode = SpvOpStore;
    return true;
}
