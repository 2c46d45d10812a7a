/* --legalize-multidim-array: Vulkan allows one level of array around a descriptor, so an array of
 * arrays becomes one array with the same elements in the same order.
 *
 *     t: sampler2D[2][3];  t[i][j]   =>   t: sampler2D[6];  t[i * 3 + j]
 *
 * An access may take its indices in several chains. Those that stop at a row only compute their
 * part of the index, and the one that reaches a descriptor starts again at the variable. No pointer
 * to a row is left, since rows have no type in the flat array. Each use is visited once. */
#include "analysis/layout.h"
#include "analysis/pointers.h"
#include "ir/constant.h"
#include "ir/decorations.h"
#include "ir/grammar.h"
#include "passes/legalize/resources/resources_passes.h"
#include "rewrite/pointers.h"
#include "rewrite/retype.h"

/* A pointer to an array of descriptors, and its position among all arrays of that level. */
typedef struct Row {
    Inst *pointer;
    Inst *type;
    Inst *position; /* NULL for the whole variable */
} Row;

typedef struct Flattener {
    Module *module;
    Inst *variable;
    VEC(Row) rows; /* each after the one that it was made from */
} Flattener;

static _Noreturn void refuse(const Flattener *f, const char *reason)
{
    context_fail(f->module->context, FAILURE_REFUSED, "cannot flatten %s: %s",
                 inst_describe(f->module, f->variable), reason);
}

static bool is_nested_descriptor_array(const Inst *inst)
{
    if (inst->opcode != SpvOpVariable)
        return false;
    Inst *type = type_pointee(inst->type);
    if (!type_is_array(type) || !type_is_array(inst_arg(type, 0)))
        return false;
    if (variable_storage(inst) == SpvStorageClassUniformConstant)
        return type->contents & CONTAINS_HANDLE;
    return has_decoration(inst, SpvDecorationBinding) &&
           is_buffer_array(variable_storage(inst), type);
}

/* A specialized length gives a specialized product. */
static Inst *multiply_lengths(const Flattener *f, Inst *a, Inst *b)
{
    uint32_t x = 0, y = 0;
    if (const_as_index(a, &x) && const_as_index(b, &y)) {
        if ((uint64_t)x * y > INT32_MAX)
            refuse(f, "it has too many descriptors");
        return const_u32(f->module, x * y);
    }
    if (type_width(a->type) != 32 || type_width(b->type) != 32)
        refuse(f, "a specialized length, and those beside it, must be 32 bits wide");
    Inst *product = inst_create_with(f->module, SpvOpSpecConstantOp, type_u32(f->module),
                                     ARGS(LIT(SpvOpIMul), ID(a), ID(b)));
    module_add_global(f->module, product);
    return product;
}

static Inst *flat_type(const Flattener *f, Inst *type)
{
    Inst *length = type->opcode == SpvOpTypeArray ? inst_arg(type, 1) : NULL;
    for (type = inst_arg(type, 0); type_is_array(type); type = inst_arg(type, 0)) {
        if (type->opcode == SpvOpTypeRuntimeArray)
            refuse(f, "an inner array has no length");
        if (length)
            length = multiply_lengths(f, length, inst_arg(type, 1));
    }
    return type_array(f->module, type, length, 0);
}

/* Constant indices stay constant, as --descriptor-scalar-replacement needs them. */
static Inst *build_arithmetic(Builder *b, SpvOp opcode, Inst *left, Inst *right)
{
    uint32_t x = 0, y = 0;
    if (const_as_index(left, &x) && const_as_index(right, &y))
        return const_u32(b->module, opcode == SpvOpIMul ? x * y : x + y);
    left = build_to_u32(b, left);
    return build2(b, opcode, type_u32(b->module), left, build_to_u32(b, right));
}

static Inst *build_position(Builder *b, Row row, Inst *index)
{
    if (!row.position)
        return index;
    Inst *first = build_arithmetic(b, SpvOpIMul, row.position, inst_arg(row.type, 1));
    return build_arithmetic(b, SpvOpIAdd, first, index);
}

/* `chain` may also be a copy, which is a chain without indices. */
static void flatten_chain(Flattener *f, Row row, Inst *chain)
{
    Builder b = builder_before(chain);
    if (row.pointer != f->variable)
        inherit_decorations(f->module, chain, row.pointer);
    uint32_t next = 1;
    for (; next < chain->operand_count && type_is_array(row.type); next++) {
        row.position = build_position(&b, row, inst_arg(chain, next));
        row.type = inst_arg(row.type, 0);
    }
    if (type_is_array(row.type)) {
        VEC_PUSH(f->module->scratch, f->rows, ((Row){chain, row.type, row.position}));
        return;
    }
    rebase_chain(f->module, chain, f->variable, row.position, next);
}

static void flatten(Module *module, Inst *variable)
{
    Flattener f = {module, variable, {0}};
    Inst *type = type_pointee(variable->type);
    variable->type = type_pointer(module, variable_storage(variable), flat_type(&f, type));
    VEC_PUSH(module->scratch, f.rows, ((Row){variable, type, NULL}));
    for (uint32_t i = 0; i < f.rows.count; i++) {
        Row row = f.rows.items[i];
        EACH_USE(use, row.pointer) {
            Inst *user = use->user;
            if (inst_derives_pointer(user))
                flatten_chain(&f, row, user);
            else if (!inst_is_ext(user) || row.pointer != variable)
                refuse(&f, context_format(module->context, "%s takes it, or a row of it, whole",
                                          opcode_name(user->opcode)));
        }
    }
    while (f.rows.count > 1)
        inst_delete(module, VEC_POP(f.rows).pointer);
}

void flatten_descriptor_arrays(const PassRun *run)
{
    bool changed = false;
    EACH_GLOBAL(inst, run->module) {
        if (is_nested_descriptor_array(inst)) {
            flatten(run->module, inst);
            changed = true;
        }
    }
    if (changed)
        release_old_types(run->module);
}
