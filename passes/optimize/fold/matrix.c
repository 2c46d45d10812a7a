/* Dot products and matrices. */
#include "passes/optimize/fold/lanes.h"

#define FP_DROPS_ZERO_TERMS (FP_FINITE | FP_NO_SIGNED_ZERO | FP_UNFLUSHED)

/* How many lanes of a constant are not zero, and the last of them. */
static uint32_t count_nonzero(const Value *value, uint32_t *last)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < value->count; i++) {
        if (float_class(value->lanes[i], value->width) != FLOAT_ZERO) {
            *last = i;
            count++;
        }
    }
    return count;
}

static bool lane_is_one(const Value *value, uint32_t lane)
{
    return float_value(value->lanes[lane], value->width) == 1;
}

/* v * 0 => 0, and v * (0, 1, 0) => v[1], where v is a vector or a matrix. */
static Inst *pick_by_constant(Folder *f, Inst *product, Inst *from, Inst *weights)
{
    Value value;
    uint32_t lane = 0;
    if (!value_read(weights, &value) || !fp_allows(f, product, FP_DROPS_ZERO_TERMS))
        return NULL;
    uint32_t count = count_nonzero(&value, &lane);
    if (count == 0)
        return const_zero(f->module, product->type);
    if (count > 1 || !from || !lane_is_one(&value, lane))
        return NULL;
    return rewrite(f, product, SpvOpCompositeExtract, ARGS(ID(from), LIT(lane)));
}

Inst *fold_dot(Folder *f, Inst *dot)
{
    bool constant_first = inst_is_constant(inst_arg(dot, 0));
    return pick_by_constant(f, dot, inst_arg(dot, constant_first), inst_arg(dot, !constant_first));
}

/* The two sides of a dot product to be, and how many instructions it would replace. */
typedef struct Factors {
    Lanes sides[2];
    uint32_t freed;
} Factors;

static bool add_factors(Folder *f, Factors *factors, const Inst *sum, const Inst *term)
{
    if ((term->opcode != SpvOpFMul && term->opcode != SpvOpDot) || term->block != sum->block ||
        !type_is_numeric(inst_arg(term, 0)->type) || !type_is_numeric(inst_arg(term, 1)->type) ||
        !inst_has_one_use(term) || !may_absorb(sum, term) ||
        !fp_may_merge(f, sum, term, FP_REASSOCIATE))
        return false;
    Inst *x = inst_arg(term, 0), *y = inst_arg(term, 1);
    Lanes *left = &factors->sides[0], *right = &factors->sides[1];
    for (uint32_t i = 0; i < type_lanes(x->type); i++) {
        Lane a, b;
        if (left->count == 4 || !trace_lane(f, x, i, term, &a) || !trace_lane(f, y, i, term, &b) ||
            !a.vector || !(b.vector || (b.scalar && inst_is_constant(b.scalar))))
            return false;
        bool swaps =
            left->count && a.vector != left->at[0].vector && b.vector == left->at[0].vector;
        left->at[left->count++] = swaps ? b : a;
        right->at[right->count++] = swaps ? a : b;
    }
    factors->freed += 1 + moves_freed(x, term) + (x == y ? 0 : moves_freed(y, term));
    return true;
}

/* a.x * b.x + a.y * b.y => dot(a, b), one term at a time. Needs FP_REASSOCIATE. */
Inst *fold_dot_by_hand(Folder *f, Inst *sum)
{
    if (sum->opcode != SpvOpFAdd || !type_is_scalar(sum->type))
        return NULL;
    Factors factors;
    factors.freed = factors.sides[0].count = factors.sides[1].count = 0;
    factors.sides[0].scalar_type = factors.sides[1].scalar_type = sum->type;
    if (!add_factors(f, &factors, sum, inst_arg(sum, 0)) ||
        !add_factors(f, &factors, sum, inst_arg(sum, 1)) ||
        lanes_cost(&factors.sides[0]) + lanes_cost(&factors.sides[1]) >= factors.freed)
        return NULL;
    Inst *left = lanes_emit(f, sum, &factors.sides[0]);
    return rewrite2(f, sum, SpvOpDot, left, lanes_emit(f, sum, &factors.sides[1]));
}

/* transpose(transpose(m)) => m. */
Inst *fold_transpose(Folder *f, Inst *transpose)
{
    (void)f;
    const Inst *inner = inst_arg(transpose, 0);
    return inner->opcode == SpvOpTranspose ? inst_arg(inner, 0) : NULL;
}

static bool is_identity(Inst *matrix)
{
    Value value;
    uint32_t last;
    if (matrix->type->opcode != SpvOpTypeMatrix || !value_read(matrix, &value) ||
        value.count != value.rows * value.rows || count_nonzero(&value, &last) != value.rows)
        return false;
    for (uint32_t i = 0; i < value.rows; i++)
        if (!lane_is_one(&value, i * value.rows + i))
            return false;
    return true;
}

/* m * 1 => m, m * identity => m, m * 0 => 0, m * (0, 1, 0) => m[1]. */
static Inst *multiply_by_constant(Folder *f, Inst *product)
{
    bool constant_first = inst_is_constant(inst_arg(product, 0));
    Inst *x = inst_arg(product, constant_first), *constant = inst_arg(product, !constant_first);
    if (!inst_is_constant(constant))
        return NULL;
    bool is_unit =
        product->opcode == SpvOpMatrixTimesScalar ? is_float(constant, 1) : is_identity(constant);
    if (is_unit && x->type == product->type && fp_allows(f, product, FP_DROPS_ZERO_TERMS))
        return x;
    bool picks_column = product->opcode == SpvOpMatrixTimesVector && !constant_first;
    return pick_by_constant(f, product, picks_column ? x : NULL, constant);
}

/* transpose(m) * v => v * m, and v * transpose(m) => m * v. Needs FP_REASSOCIATE: a device may add
 * the same terms in another order. */
static Inst *multiply_transposed(Folder *f, Inst *product)
{
    bool matrix_first = product->opcode == SpvOpMatrixTimesVector;
    if (!matrix_first && product->opcode != SpvOpVectorTimesMatrix)
        return NULL;
    const Inst *transposed = inst_arg(product, !matrix_first);
    if (transposed->opcode != SpvOpTranspose || !fp_allows(f, product, FP_REASSOCIATE))
        return NULL;
    Inst *matrix = inst_arg(transposed, 0), *vector = inst_arg(product, matrix_first);
    return matrix_first ? rewrite2(f, product, SpvOpVectorTimesMatrix, vector, matrix)
                        : rewrite2(f, product, SpvOpMatrixTimesVector, matrix, vector);
}

Inst *fold_matrix_product(Folder *f, Inst *product)
{
    return FIRST_RULE(f, product, multiply_by_constant, multiply_transposed);
}
