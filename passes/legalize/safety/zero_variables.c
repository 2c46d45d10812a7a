/* Gives a variable its zeros: by an initializer where one can be written, and else by stores. */
#include "analysis/layout.h"
#include "ir/cfg.h"
#include "ir/constant.h"
#include "passes/legalize/safety/unset.h"
#include "rewrite/interface.h"
#include "rewrite/zeros.h"

/* For one variable. A type can unfold exponentially. */
#define MAX_STORES 4096

bool type_holds_values(Inst *type)
{
    return !(type->contents & CONTAINS_OBJECT) ||
           type_without_arrays(type)->opcode == SpvOpTypeStruct;
}

/* A null constant is valid for an array that specialization sizes, and for an interface block, but
 * no source language can spell it, so translators fail on it. */
static bool is_zeroed_whole(const Module *module, Inst *type)
{
    return type_has_zero(type) && type_has_null_constant(module, type) &&
           !(type->contents & CONTAINS_SPEC_ARRAY) && !type_is_block(type_without_arrays(type));
}

bool try_null_initializer(Module *module, Inst *variable)
{
    Inst *type = type_pointee(variable->type);
    if (!is_zeroed_whole(module, type))
        return false;
    inst_add_operand(module, variable, ID(const_zero(module, type)));
    return true;
}

static _Noreturn void refuse_variable(Module *module, Inst *pointer, const char *reason)
{
    context_fail(module->context, FAILURE_REFUSED, "%s may be read unset, but %s",
                 inst_describe(module, pointer_root(pointer)), reason);
}

/* NOLINTNEXTLINE(misc-no-recursion): MAX_TYPE_DEPTH bounds it */
static void store_zeros(Builder *b, Inst *pointer, uint32_t *stores)
{
    Module *module = b->module;
    Inst *type = type_pointee(pointer->type);
    if (++*stores > MAX_STORES)
        refuse_variable(module, pointer, "its type has too many parts");
    if (is_zeroed_whole(module, type)) {
        build_store(b, pointer, const_zero(module, type));
    } else if (type->opcode == SpvOpTypeArray) {
        Inst *length = build_to_u32(b, inst_arg(type, 1));
        Inst *index = build_for_begin(b, const_u32(module, 0), length, const_u32(module, 1));
        store_zeros(b, build_chain(b, pointer, &index, 1), stores);
        build_for_end(b, index);
    } else if (type->opcode == SpvOpTypeStruct || type->opcode == SpvOpTypeMatrix) {
        for (uint32_t i = 0; i < type_element_count(type); i++) {
            if (type_holds_values(type_element(type, i)))
                store_zeros(b, build_member_chain(b, pointer, i), stores);
        }
    } else {
        Inst *zero = build_zero(b, type);
        if (!zero)
            refuse_variable(module, pointer, "its type has no zero");
        build_store(b, pointer, zero);
    }
}

/* From the last part, each before the others, so that a loop splits off little of the block. */
void zero_at_start(Function *function, const PartList *parts)
{
    Block *first = function->first;
    const Inst *last_variable = block_body(first)->prev;
    for (uint32_t i = parts->count; i-- > 0;) {
        Builder b = builder_before(last_variable ? last_variable->next : first->first);
        store_zeros(&b, build_part_pointer(&b, parts->items[i]), &(uint32_t){0});
    }
}
