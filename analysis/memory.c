#include "analysis/memory.h"

#include "analysis/variables.h"
#include "ir/builtin.h"
#include "ir/cfg.h"
#include "ir/constant.h"
#include "ir/decorations.h"
#include "ir/traits.h"
#include "ir/type.h"

enum {
    /* Longer runs of chains are taken to be volatile, which keeps each question cheap. */
    MAX_CHAIN_LINKS = 64,
};

bool access_is_simple(const Inst *access)
{
    const Inst *type = access->opcode == SpvOpLoad ? access->type : inst_arg(access, 1)->type;
    return edit_is_allowed(access, EDIT_REPLACE) && type == type_pointee(inst_arg(access, 0)->type);
}

uint32_t chain_qualifiers(const Inst *chain)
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
static bool is_volatile_input(const Survey *survey, const Inst *variable)
{
    const Annotation *builtin = annotation_find(variable->annotations, SpvDecorationBuiltIn);
    for (uint32_t i = 0; builtin && i < survey->stages.count; i++) {
        if (builtin_changes(builtin->words[0], survey->stages.items[i]))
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
static uint32_t pointer_qualifiers(const Survey *survey, const Inst *pointer)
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
            if (survey->has_qualifiers)
                qualifiers |= chain_qualifiers(pointer);
            /* fall through */
        case SpvOpCopyObject:
            pointer = inst_arg(pointer, 0);
            break;
        case SpvOpVariable:
            return qualifiers | memory_qualifiers(pointer->annotations);
        default:
            if (survey->has_qualifiers && may_hide_qualifiers(pointer))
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

bool access_is_plain(const Survey *survey, const Inst *access)
{
    Inst *pointer = inst_arg(access, 0);
    return access_is_simple(access) && !pointer_qualifiers(survey, pointer) &&
           !(is_input(pointer) && is_volatile_input(survey, pointer_root(pointer)));
}

/* A loop that reads coherent memory may be waiting for another invocation, and so may one that
 * calls a function which does. */
static bool may_be_waiting(const Inst *read)
{
    return innermost_loop(read->block) || read->block->function->def.uses;
}

static bool load_has_effect(const Survey *survey, const Inst *load)
{
    Inst *pointer = inst_arg(load, 0);
    uint32_t kept = CONTAINS_VOLATILE | (may_be_waiting(load) ? CONTAINS_COHERENT : 0);
    return (pointer_qualifiers(survey, pointer) & kept) ||
           (is_input(pointer) && variable_acts_unused(survey->module, pointer_root(pointer)));
}

bool read_has_effect(const Survey *survey, const Inst *inst)
{
    if (!edit_is_allowed(inst, EDIT_DELETE))
        return true;
    /* We do not follow an image back to its variable, so any qualifier counts. */
    return inst->opcode == SpvOpLoad ? load_has_effect(survey, inst) : survey->has_qualifiers;
}

/* The traits take whatever they do not list to have effects, loads of cooperative matrices too. Of
 * those instructions, the ones that give no result write through their first pointer or image. */
Inst *written_operand(const Inst *inst)
{
    bool writes = inst->type ? has_result_pointer(inst) || (opcode_is_atomic(inst->opcode) &&
                                                            inst->opcode != SpvOpAtomicLoad)
                             : inst_traits(inst) & TRAIT_WRITES;
    for (uint32_t i = 0; writes && i < inst->operand_count; i++) {
        const Inst *type = inst_arg(inst, i) ? inst_arg(inst, i)->type : NULL;
        if (type && (type_is_pointer(type) || type->opcode == SpvOpTypeImage ||
                     type->opcode == SpvOpTypeTensorARM))
            return inst_arg(inst, i);
    }
    return NULL;
}
