/* Instructions that build, take apart or index composites, and products of matrices. */
#include "ir/constant.h"
#include "validate/verifier.h"

#define SpvOpTypeTensorARM 4163 /* which older headers lack */

/* The one type of all parts; NULL for a struct or what has no parts. */
static const Inst *uniform_part(const Inst *type)
{
    bool uniform = type->opcode == SpvOpTypeVector || type->opcode == SpvOpTypeMatrix ||
                   type_is_array(type) || type_is_cooperative(type) ||
                   type->opcode == SpvOpTypeNodePayloadArrayAMDX;
    return uniform ? inst_arg(type, 0) : NULL;
}

/* A tensor's parts are tensors of lower rank, whose types we do not follow. */
static bool is_tensor(const Inst *type)
{
    return type->opcode == SpvOpTypeTensorARM;
}

static bool part_fits(Verifier *v, const Inst *a, const Inst *b)
{
    return a == b || ((a->contents & CONTAINS_LOGICAL_POINTER) && types_agree(v, a, b)) ||
           (((a->contents | b->contents) & CONTAINS_LOGICAL_POINTER) &&
            agree_leniently(v, a, b, SLACK_BUFFER));
}

static void verify_vector_parts(Verifier *v, const Inst *inst)
{
    uint32_t lanes = 0;
    bool counted = inst->type->opcode == SpvOpTypeVector;
    EACH_OPERAND(operand, inst) {
        Inst *type = operand->def->type;
        bool cooperative = type_is_cooperative(type);
        REQUIRE_OF(v, inst, operand->def,
                   (cooperative ? uniform_part(type) : type_scalar(type)) ==
                       uniform_part(inst->type),
                   "%s does not have the result's component type");
        counted &= !cooperative;
        lanes += type_lanes(type);
    }
    REQUIRE(v, inst, counted ? lanes == type_lanes(inst->type) : lanes > 0,
            "its operands have %u components, which does not fit its type", lanes);
}

void verify_construct(Verifier *v, const Inst *inst)
{
    const Inst *type = inst->type;
    if (type->opcode == SpvOpTypeVector || type_is_cooperative(type)) {
        verify_vector_parts(v, inst);
        return;
    }
    if (is_tensor(type))
        return;
    REQUIRE(v, inst,
            type->opcode == SpvOpTypeStruct || type->opcode == SpvOpTypeArray ||
                type->opcode == SpvOpTypeMatrix,
            "its type is not a composite");
    bool unknown = type->opcode == SpvOpTypeArray && !inst_is_constant(inst_arg(type, 1));
    REQUIRE(v, inst, unknown || inst->operand_count == type_element_count(type),
            "has %u parts, but its type has %u", inst->operand_count, type_element_count(type));
    const Inst *uniform = uniform_part(type);
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        const Inst *given = operand_type(inst, i);
        const Inst *wanted = uniform ? uniform : inst_arg(type, i);
        REQUIRE(v, inst, part_fits(v, given, wanted) || differ_in_image_format(v, given, wanted),
                "part %u has the wrong type", i);
    }
}

void verify_replicate(Verifier *v, const Inst *inst)
{
    const Inst *type = inst->type;
    const Inst *part = operand_type(inst, 0);
    if (type->opcode != SpvOpTypeStruct) {
        REQUIRE(v, inst, part && (uniform_part(type) == part || is_tensor(type)),
                "the value does not have the type of the result's parts");
        return;
    }
    EACH_OPERAND(member, type)
        REQUIRE(v, inst, member->def == part, "the value does not have each member's type");
}

/* The part that the literals from `first` on select; NULL inside a tensor. */
static const Inst *follow_literals(Verifier *v, const Inst *inst, const Inst *type, uint32_t first)
{
    REQUIRE(v, inst, first < inst->operand_count, "has no index");
    for (uint32_t i = first; i < inst->operand_count; i++) {
        if (is_tensor(type))
            return NULL;
        uint32_t index = inst_literal(inst, i);
        uint32_t count = type_element_count(type);
        const Inst *uniform = uniform_part(type);
        REQUIRE(v, inst, index < count || (uniform && count == 0), "index %u is out of range",
                index);
        type = uniform ? uniform : inst_arg(type, index);
    }
    return type;
}

void verify_extract(Verifier *v, const Inst *inst)
{
    const Inst *part = follow_literals(v, inst, operand_type(inst, 0), 1);
    REQUIRE(v, inst, !part || part_fits(v, part, inst->type),
            "its type differs from the selected part's");
}

void verify_insert(Verifier *v, const Inst *inst)
{
    REQUIRE(v, inst, operand_type(inst, 1) == inst->type, "its type differs from the composite's");
    const Inst *part = follow_literals(v, inst, inst->type, 2);
    REQUIRE(v, inst, !part || part_fits(v, part, operand_type(inst, 0)),
            "the object's type differs from the selected part's");
}

void verify_shuffle(Verifier *v, const Inst *inst)
{
    const Inst *types[] = {inst->type, operand_type(inst, 0), operand_type(inst, 1)};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        REQUIRE(v, inst,
                (types[i]->opcode == SpvOpTypeVector || types[i]->opcode == SpvOpTypeVectorIdEXT) &&
                    uniform_part(types[i]) == uniform_part(*types),
                "it does not take and give vectors of one component type");
    }
    REQUIRE(v, inst,
            type_is_cooperative(inst->type) || inst->operand_count - 2 == type_lanes(inst->type),
            "selects %u components for a vector of %u", inst->operand_count - 2,
            type_lanes(inst->type));
    if (type_is_cooperative(types[1]) || type_is_cooperative(types[2]))
        return; /* their sizes are not known */
    uint64_t lanes = (uint64_t)type_lanes(types[1]) + type_lanes(types[2]);
    for (uint32_t i = 2; i < inst->operand_count; i++) {
        uint32_t lane = inst_literal(inst, i);
        REQUIRE(v, inst, lane < lanes || lane == UINT32_MAX, "component %u is out of range", lane);
    }
}

void verify_access_chain(Verifier *v, const Inst *inst, uint32_t first_index)
{
    const Inst *type = type_pointee(operand_type(inst, 0));
    REQUIRE(v, inst, type && type_pointee(inst->type), "it does not take and give typed pointers");
    for (uint32_t i = 1; i < inst->operand_count; i++) {
        const Inst *index = inst_arg(inst, i);
        REQUIRE_OF(v, inst, index, index->type->opcode == SpvOpTypeInt, "%s is not an integer");
        if (i < first_index)
            continue;
        type = type->opcode == SpvOpTypeStruct ? type_element_at(type, index) : uniform_part(type);
        REQUIRE(v, inst, type, "index %u selects no part", i - first_index);
    }
    REQUIRE(v, inst,
            type == type_pointee(inst->type) ||
                types_match_logically(v, type, type_pointee(inst->type), SLACK_FORMAT),
            "its type does not point to the selected part's");
}

typedef struct Grid {
    const Inst *scalar;
    uint32_t rows, columns;
} Grid;

/* A vector is one column. */
static Grid grid_of(Verifier *v, const Inst *inst, const Inst *type, bool matrix)
{
    REQUIRE(v, inst, type->opcode == (matrix ? SpvOpTypeMatrix : SpvOpTypeVector),
            "the result or an operand is not a %s", matrix ? "matrix" : "vector");
    const Inst *column = matrix ? inst_arg(type, 0) : type;
    return (Grid){inst_arg(column, 0), type_lanes(column), matrix ? inst_literal(type, 1) : 1};
}

static Grid transposed(Grid grid)
{
    return (Grid){grid.scalar, grid.columns, grid.rows};
}

static bool same_grid(Grid a, Grid b)
{
    return a.scalar == b.scalar && a.rows == b.rows && a.columns == b.columns;
}

static bool is_product(Verifier *v, const Inst *inst)
{
    bool row_vector = inst->opcode == SpvOpVectorTimesMatrix;
    bool column_vector = inst->opcode == SpvOpMatrixTimesVector;
    bool outer = inst->opcode == SpvOpOuterProduct;
    Grid result = grid_of(v, inst, inst->type, !row_vector && !column_vector);
    Grid left = grid_of(v, inst, operand_type(inst, 0), !row_vector && !outer);
    Grid right = grid_of(v, inst, operand_type(inst, 1), !column_vector && !outer);
    if (row_vector) {
        left = transposed(left);
        result = transposed(result);
    }
    if (outer)
        right = transposed(right);
    return left.scalar == right.scalar && left.columns == right.rows &&
           same_grid(result, (Grid){left.scalar, left.rows, right.columns});
}

void verify_matrix_arithmetic(Verifier *v, const Inst *inst)
{
    const Inst *type = inst->type;
    const Inst *first = operand_type(inst, 0);
    bool fits;
    if (inst->opcode == SpvOpTranspose)
        fits = same_grid(grid_of(v, inst, type, true), transposed(grid_of(v, inst, first, true)));
    else if (inst->opcode != SpvOpMatrixTimesScalar)
        fits = is_product(v, inst);
    else if (type_is_cooperative(type))
        fits = first == type && operand_type(inst, 1) == uniform_part(type);
    else
        fits = first == type && operand_type(inst, 1) == grid_of(v, inst, type, true).scalar;
    REQUIRE(v, inst, fits, "the sizes or component types of its operands and result do not fit");
}
