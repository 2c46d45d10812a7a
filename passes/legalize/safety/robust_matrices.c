/* A cooperative load or store takes a pointer to one element of an array, and reaches beyond it: to
 * `lines` rows or columns of `span` elements each, which start `stride` elements apart. No clamp
 * can make that fit an array that is shorter than one line, so the access is skipped instead:
 *
 *     m = load(&a[i], stride)    =>    room = a.length() - i
 *                                      fits = span <= room && stride <= (room - span) / (lines - 1)
 *                                      m = fits ? load(&a[i], stride) : 0
 *
 * The test divides, since a product could wrap. SPIR-V demands that the pointer and the stride be
 * the same in all the invocations that share the matrix, so they all take the same branch. */
#include "passes/legalize/safety/robust_matrices.h"

#include "ir/cfg.h"
#include "ir/constant.h"
#include "passes/legalize/safety/compute.h"
#include "passes/legalize/safety/lengths.h"

enum {
    LAYOUT_COLUMN_MAJOR = 1, /* 0 is row major, and the layouts above are vendors' own */
    MATRIX_ROWS = 2,         /* operands of both kinds of matrix type */
    MATRIX_COLUMNS = 3,
};

typedef struct MatrixAccess {
    Inst *matrix; /* the type */
    Inst *pointer, *stride;
    Inst *layout; /* a number; in NVIDIA's form, a boolean that is true for column major */
} MatrixAccess;

static bool is_khr_access(const Inst *inst)
{
    return inst->opcode == SpvOpCooperativeMatrixLoadKHR ||
           inst->opcode == SpvOpCooperativeMatrixStoreKHR;
}

bool is_matrix_access(const Inst *inst)
{
    return is_khr_access(inst) || inst->opcode == SpvOpCooperativeMatrixLoadNV ||
           inst->opcode == SpvOpCooperativeMatrixStoreNV;
}

static bool has_type(const Inst *value, SpvOp opcode)
{
    return value && value->type && value->type->opcode == opcode;
}

static MatrixAccess read_access(Module *module, const Inst *inst)
{
    bool is_khr = is_khr_access(inst);
    uint32_t first = inst->type ? 1 : 2; /* a store has its matrix after the pointer */
    MatrixAccess access = {.pointer = inst_arg(inst, 0)};
    if (inst->operand_count < first + 2)
        refuse_access(module, access.pointer, "a cooperative load or store has no stride");
    const Inst *value = inst->type ? inst : inst_arg(inst, 1);
    access.matrix = value->type;
    access.layout = inst_arg(inst, first + !is_khr);
    access.stride = inst_arg(inst, first + is_khr);
    if (!has_type(value, is_khr ? SpvOpTypeCooperativeMatrixKHR : SpvOpTypeCooperativeMatrixNV) ||
        !has_type(access.pointer, SpvOpTypePointer) ||
        !has_type(access.layout, is_khr ? SpvOpTypeInt : SpvOpTypeBool) ||
        !has_type(access.stride, SpvOpTypeInt) ||
        !has_type(inst_arg(access.matrix, MATRIX_ROWS), SpvOpTypeInt) ||
        !has_type(inst_arg(access.matrix, MATRIX_COLUMNS), SpvOpTypeInt))
        inst_fail(module, FAILURE_INPUT, inst, "an operand has the wrong type");
    return access;
}

static uint32_t bits_of_number(Module *module, Inst *pointer, Inst *type)
{
    Inst *scalar = type_scalar(type);
    if (scalar->opcode != SpvOpTypeInt && scalar->opcode != SpvOpTypeFloat)
        refuse_access(module, pointer, "a cooperative load or store is not of numbers");
    return type_total_width(type);
}

/* The array that the chain's last index selects from. */
static Inst *indexed_array(Module *module, Inst *chain)
{
    bool has_index = inst_is_access_chain(chain) && chain->operand_count > 1;
    Inst *type = has_index ? chain_container(chain) : NULL;
    if (!type || !type_is_array(type))
        refuse_access(module, chain, "a cooperative load or store is not seen to index an array");
    return type;
}

/* The elements from the pointer to the end of its array. */
static Inst *build_room(Builder *b, Inst *chain)
{
    uint32_t last = chain->operand_count - 1, index;
    Inst *length = build_to_u32(b, build_length(b, chain, last, indexed_array(b->module, chain)));
    if (const_as_index(inst_arg(chain, last), &index) && index == 0)
        return length;
    return compute2(b, SpvOpISub, length, build_to_u32(b, inst_arg(chain, last)));
}

/* A matrix as it lies in its array. These are mostly constants. */
typedef struct Shape {
    Inst *span; /* the elements of the array that one line covers, rounded up */
    Inst *gaps; /* between lines; at least 1, to divide by */
} Shape;

/* Gives the number of lines, and of the components in each. */
static void build_lines(Builder *b, const MatrixAccess *access, Inst **lines, Inst **components)
{
    Inst *rows = build_to_u32(b, inst_arg(access->matrix, MATRIX_ROWS));
    Inst *columns = build_to_u32(b, inst_arg(access->matrix, MATRIX_COLUMNS));
    Inst *by_columns = access->layout;
    if (inst_is_constant(by_columns)) {
        *lines = const_bits(by_columns) ? columns : rows;
        *components = const_bits(by_columns) ? rows : columns;
        return;
    }
    if (by_columns->type->opcode == SpvOpTypeInt)
        by_columns =
            compute_test(b, SpvOpINotEqual, by_columns, const_zero(b->module, by_columns->type));
    *lines = compute_select(b, by_columns, columns, rows);
    *components = compute_select(b, by_columns, rows, columns);
}

static Shape build_shape(Builder *b, const MatrixAccess *access)
{
    Module *module = b->module;
    Inst *pointer = access->pointer, *one = const_u32(module, 1), *lines, *components;
    build_lines(b, access, &lines, &components);
    Inst *gaps = compute2(b, SpvOpISub, lines, one);
    Shape shape;
    shape.gaps = inst_is_constant(gaps) && const_bits(gaps)
                     ? gaps
                     : compute_glsl2(b, GLSLstd450UMax, gaps, one);

    uint32_t component = bits_of_number(module, pointer, inst_arg(access->matrix, 0));
    uint32_t element = bits_of_number(module, pointer, type_pointee(pointer->type));
    if (inst_is_constant(components)) {
        uint64_t span = (const_bits(components) * component + element - 1) / element;
        shape.span = const_u32(module, span < UINT32_MAX ? (uint32_t)span : UINT32_MAX);
        return shape;
    }
    Inst *bits = compute2(b, SpvOpIMul, components, const_u32(module, component));
    bits = compute2(b, SpvOpIAdd, bits, const_u32(module, element - 1));
    shape.span = compute2(b, SpvOpUDiv, bits, const_u32(module, element));
    return shape;
}

/* A narrow stride is taken as signed, so that one which a device may read as negative fails. */
static Inst *build_stride_test(Builder *b, Inst *stride, Inst *most)
{
    uint32_t width = type_width(stride->type);
    if (width < 32)
        stride = compute(b, SpvOpSConvert, type_int(b->module, 32, true), ARGS(ID(stride)));
    else if (width > 32)
        most = compute(b, SpvOpUConvert, type_int(b->module, width, false), ARGS(ID(most)));
    return compute_test(b, SpvOpULessThanEqual, stride, most);
}

static Inst *build_both(Builder *b, Inst *x, Inst *y)
{
    if (x->opcode == SpvOpConstantTrue || y->opcode == SpvOpConstantTrue)
        return x->opcode == SpvOpConstantTrue ? y : x;
    return compute2(b, SpvOpLogicalAnd, x, y);
}

static Inst *build_room_test(Builder *b, const MatrixAccess *access)
{
    Shape shape = build_shape(b, access);
    Inst *room = build_room(b, access->pointer);
    uint32_t span, gaps, stride;
    if (const_as_index(shape.span, &span) && const_as_index(shape.gaps, &gaps) &&
        const_as_index(access->stride, &stride) && (uint64_t)gaps * stride + span <= INT32_MAX &&
        type_width(access->stride->type) >= 32)
        return compute_test(b, SpvOpULessThanEqual, const_u32(b->module, gaps * stride + span),
                            room);
    Inst *holds_a_line = compute_test(b, SpvOpULessThanEqual, shape.span, room);
    Inst *most = compute2(b, SpvOpUDiv, compute2(b, SpvOpISub, room, shape.span), shape.gaps);
    return build_both(b, holds_a_line, build_stride_test(b, access->stride, most));
}

static Inst *build_fits(Builder *b, const MatrixAccess *access)
{
    Inst *layout = access->layout;
    if (inst_is_constant(layout) && const_bits(layout) > LAYOUT_COLUMN_MAJOR)
        refuse_access(b->module, access->pointer, "a cooperative matrix has an unknown layout");
    Inst *fits = build_room_test(b, access);
    if (inst_is_constant(layout) || layout->type->opcode == SpvOpTypeBool)
        return fits;
    Inst *last_known = const_scalar(b->module, layout->type, LAYOUT_COLUMN_MAJOR);
    return build_both(b, fits, compute_test(b, SpvOpULessThanEqual, layout, last_known));
}

void bound_matrix_access(Inst *inst)
{
    Builder b = builder_before(inst);
    MatrixAccess access = read_access(b.module, inst);
    Inst *fits = build_fits(&b, &access);
    if (fits->opcode == SpvOpConstantTrue)
        return;
    Block *merge = build_if_begin(&b, fits);
    Block *arm = b.block;
    inst_insert(arm, NULL, inst);
    build_if_end(&b, merge);
    if (!inst->uses)
        return;
    Inst *phi = build_phi(merge, inst->type, const_zero(b.module, inst->type));
    inst_replace_uses(inst, phi);
    inst_set_arg(phi, arm->succs.items[0].twin, inst);
}
