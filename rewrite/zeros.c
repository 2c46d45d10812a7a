#include "rewrite/zeros.h"

#include "base/map.h"
#include "ir/capability.h"
#include "ir/cfg.h"
#include "ir/constant.h"
#include "ir/intern.h"

/* Of one value. A type can unfold exponentially. */
#define MAX_BUILT_PARTS 1024

bool type_has_zero(const Inst *type)
{
    return !(type->contents & (CONTAINS_HANDLE | CONTAINS_LOGICAL_POINTER | CONTAINS_OBJECT |
                               CONTAINS_RUNTIME_ARRAY)) &&
           type->opcode != SpvOpTypeVoid;
}

bool type_has_null_constant(const Module *module, const Inst *type)
{
    return !type_is_storage_only(module, type) && !(type->contents & CONTAINS_PHYSICAL_POINTER);
}

static Inst *build_null_address(Builder *b, Inst *type)
{
    Module *module = b->module;
    if (module_has_capability(module, SpvCapabilityInt64))
        return build1(b, SpvOpConvertUToPtr, type, const_zero(module, type_int(module, 64, false)));
    return build1(b, SpvOpBitcast, type,
                  const_zero(module, type_vector(module, type_u32(module), 2)));
}

static Inst *build_narrow_zero(Builder *b, Inst *type)
{
    Module *module = b->module;
    Inst *scalar = type_scalar(type);
    bool is_float = scalar->opcode == SpvOpTypeFloat;
    Inst *wide = is_float ? type_float(module, 32) : type_u32(module);
    SpvOp narrow_integer = type_is_signed(scalar) ? SpvOpSConvert : SpvOpUConvert;
    return build1(b, is_float ? SpvOpFConvert : narrow_integer, type,
                  const_zero(module, type_vector(module, wide, type_lanes(type))));
}

/* NOLINTNEXTLINE(misc-no-recursion): MAX_TYPE_DEPTH bounds it */
static Inst *build_zero_within(Builder *b, Inst *type, uint32_t *parts_left)
{
    if (type_has_null_constant(b->module, type))
        return const_zero(b->module, type);
    if (type_is_pointer(type))
        return build_null_address(b, type);
    if (type_is_scalar(type_scalar(type)))
        return build_narrow_zero(b, type);
    uint32_t count = type_element_count(type);
    if (!count || count > *parts_left || type_is_storage_only(b->module, type))
        return NULL;
    *parts_left -= count;
    Inst **parts = NEW_ARRAY(b->module->scratch, Inst *, count);
    for (uint32_t i = 0; i < count; i++) {
        parts[i] = build_zero_within(b, type_element(type, i), parts_left);
        if (!parts[i])
            return NULL;
    }
    return build_list(b, SpvOpCompositeConstruct, type, parts, count);
}

Inst *build_zero(Builder *b, Inst *type)
{
    uint32_t parts_left = MAX_BUILT_PARTS;
    return type_has_zero(type) ? build_zero_within(b, type, &parts_left) : NULL;
}

void build_zero_return(Builder *b)
{
    const Inst *function = &b->block->function->def;
    Inst *zero = build_zero(b, function->type);
    if (!zero && function->type->opcode != SpvOpTypeVoid)
        inst_fail(b->module, FAILURE_REFUSED, function, "it must return, but its type has no zero");
    build_return(b, zero);
}

/* Each function that uses the value makes its zero once, as it starts. */
static void replace_in_functions(Module *module, Inst *undef)
{
    Map zeros = {.arena = module->scratch};
    EACH_USE(use, undef) {
        if (!use->user->block || inst_is_variable(use->user))
            continue;
        Function *function = use->user->block->function;
        Inst *zero = map_get(&zeros, function);
        if (!zero) {
            Builder b = builder_at_start(function->first);
            zero = build_zero(&b, undef->type);
            if (!zero)
                return;
            map_put(&zeros, function, zero);
        }
        operand_set(use, ID(zero));
    }
}

static bool is_part_of_global(const Inst *undef)
{
    EACH_USE(use, undef) {
        if (!use->user->block)
            return true;
    }
    return false;
}

Inst *replace_undefs(Module *module)
{
    Inst *left = NULL;
    bool has_changed_globals = false;
    EACH_GLOBAL(global, module) {
        if (global->opcode == SpvOpConstantComposite && global->is_poison) {
            global->is_poison = false;
            has_changed_globals = true;
        }
        if (global->opcode != SpvOpUndef)
            continue;
        if (type_has_zero(global->type) && type_has_null_constant(module, global->type)) {
            has_changed_globals |= is_part_of_global(global);
            inst_replace(module, global, const_zero(module, global->type));
            continue;
        }
        replace_in_functions(module, global);
        if (global->uses)
            left = global;
        else
            inst_delete(module, global);
    }
    if (has_changed_globals) /* two constants may have become equal */
        module_reintern(module);
    return left;
}
