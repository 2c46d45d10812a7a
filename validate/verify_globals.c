/* Types, constants and variables. Globals may stand in any order, so all types are checked first,
 * each by its operands' opcodes alone; everything else may then trust any type. */
#include "ir/annotation.h"
#include "ir/builtin.h"
#include "ir/capability.h"
#include "ir/constant.h"
#include "ir/traits.h"
#include "validate/verifier.h"

/* A type that a value can have. */
static bool is_data_type(const Inst *inst)
{
    return inst_is_type(inst) && inst->opcode != SpvOpTypeVoid && inst->opcode != SpvOpTypeFunction;
}

/* Some extensions allow scalars and vectors that passes have no room for. With one of them the
 * module may be fine, so it is treated like a module with words outside the grammar. */
static void require_usual_type(Verifier *v, const Inst *type, bool usual, const char *what)
{
    static const char *const extensions[] = {
        "SPV_ALTERA_arbitrary_precision_integers", "SPV_INTEL_arbitrary_precision_integers",
        "SPV_INTEL_int4", "SPV_INTEL_masked_gather_scatter", "SPV_INTEL_vector_compute"};
    if (usual)
        return;
    Failure failure = FAILURE_INPUT;
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        if (module_has_extension(v->module, extensions[i]))
            failure = FAILURE_UNKNOWN_WORDS;
    }
    inst_fail(v->module, failure, type, "%s", what);
}

static void verify_number_type(Verifier *v, const Inst *type)
{
    uint32_t width = type_width(type);
    bool wide = width == 16 || width == 32 || width == 64;
    if (type->opcode == SpvOpTypeInt) {
        require_usual_type(v, type, wide || width == 8, "the width is not 8, 16, 32 or 64");
        REQUIRE(v, type, inst_literal(type, 1) <= 1, "the signedness is not 0 or 1");
    } else if (type->operand_count > 1) {
        REQUIRE(v, type, width >= 1 && width <= 32, "the width does not suit an encoded float");
    } else {
        REQUIRE(v, type, wide, "the width is not 16, 32 or 64");
    }
}

static void verify_vector_type(Verifier *v, const Inst *type)
{
    uint32_t lanes = inst_literal(type, 1);
    require_usual_type(v, type, type_is_scalar(inst_arg(type, 0)), "the component is not a scalar");
    if (lanes && module_has_capability(v->module, SpvCapabilityLongVectorEXT))
        return;
    require_usual_type(v, type, lanes >= 2 && lanes <= MAX_LANES,
                       "the component count is not from 2 to 16");
}

static void verify_matrix_type(Verifier *v, const Inst *type)
{
    const Inst *column = inst_arg(type, 0);
    uint32_t columns = inst_literal(type, 1);
    REQUIRE(v, type,
            column->opcode == SpvOpTypeVector && inst_arg(column, 0)->opcode == SpvOpTypeFloat,
            "the column is not a vector of floats");
    require_usual_type(
        v, type, columns >= 2 && columns <= 4 && type_lanes(column) >= 2 && type_lanes(column) <= 4,
        "a matrix has from 2 to 4 columns and rows");
}

static void verify_struct_type(Verifier *v, const Inst *type)
{
    if (type->operand_count > MAX_STRUCT_MEMBERS)
        inst_fail(v->module, FAILURE_LIMIT, type, "its members pass the limit of %d",
                  MAX_STRUCT_MEMBERS);
    EACH_OPERAND(member, type)
        REQUIRE(v, type, is_data_type(member->def), "member %u is not a type of data",
                use_index(member));
}

static void verify_function_type(Verifier *v, const Inst *type)
{
    EACH_OPERAND(operand, type) {
        bool no_result = operand == type->operands && operand->def->opcode == SpvOpTypeVoid;
        REQUIRE(v, type, no_result || is_data_type(operand->def),
                "operand %u is not a type of data", use_index(operand));
    }
}

static void verify_type(Verifier *v, const Inst *type)
{
    const Inst *first = type->operand_count ? inst_arg(type, 0) : NULL;
    REQUIRE(v, type, !type->annotations || !has_decoration(type, SpvDecorationOffset),
            "Offset belongs on a member or a variable, not on a type");
    switch (type->opcode) {
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        verify_number_type(v, type);
        break;
    case SpvOpTypeVector:
        verify_vector_type(v, type);
        break;
    case SpvOpTypeMatrix:
        verify_matrix_type(v, type);
        break;
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
        REQUIRE(v, type, is_data_type(inst_arg(type, 0)), "the element is not a type of data");
        break;
    case SpvOpTypeStruct:
        verify_struct_type(v, type);
        break;
    case SpvOpTypePointer:
        REQUIRE(v, type, inst_is_type(type_pointee(type)), "the pointee is not a type");
        /* Only a pointer that was declared ahead has not counted its pointee's depth. */
        REQUIRE(v, type,
                !v->shader || type->depth > 1 || (type->contents & CONTAINS_PHYSICAL_POINTER),
                "only a PhysicalStorageBuffer pointer may be declared ahead");
        break;
    case SpvOpTypeFunction:
        verify_function_type(v, type);
        break;
    case SpvOpTypeImage:
        REQUIRE(v, type,
                type_is_scalar(inst_arg(type, 0)) || inst_arg(type, 0)->opcode == SpvOpTypeVoid,
                "the sampled type is not a scalar");
        break;
    case SpvOpTypeSampledImage:
        REQUIRE(v, type, inst_arg(type, 0)->opcode == SpvOpTypeImage, "it holds no image type");
        break;
    default:
        REQUIRE(v, type, !type_is_cooperative(type) || (first && type_is_scalar(first)),
                "the component is not a scalar");
    }
}

/* Not a known value only: specialization constants, and newer kinds such as a type's size. */
static bool declares_constant(const Inst *inst)
{
    return grammar_opcode(inst->opcode)->flags & OPCODE_DECLARES_CONSTANT;
}

static void verify_array_length(Verifier *v, const Inst *array)
{
    const Inst *length = inst_arg(array, 1);
    REQUIRE(v, array,
            declares_constant(length) && length->type && length->type->opcode == SpvOpTypeInt,
            "the length is not an integer constant");
    if (!inst_is_constant(length))
        return;
    uint64_t bits = length->opcode == SpvOpConstant ? const_bits(length) : 0;
    bool negative = type_is_signed(length->type) && bits >> (type_width(length->type) - 1);
    REQUIRE(v, array, bits && !negative, "the length is less than 1");
}

static void verify_number(Verifier *v, const Inst *constant)
{
    const Inst *type = constant->type;
    REQUIRE(v, constant, type->opcode == SpvOpTypeInt || type->opcode == SpvOpTypeFloat,
            "its type is not a number");
    REQUIRE(v, constant, constant->operand_count == (type_width(type) + 31) / 32,
            "the value's size differs from the type's");
}

static void verify_constant_operands(Verifier *v, const Inst *constant)
{
    bool known = inst_is_constant(constant);
    EACH_OPERAND(operand, constant) {
        const Inst *part = operand->def;
        REQUIRE(v, constant,
                part->opcode == SpvOpUndef ||
                    (known ? inst_is_constant(part) : declares_constant(part) && part->type),
                "%s is not a constant%s", inst_describe(v->module, part),
                known ? " with a known value" : "");
    }
}

static void verify_composite_constant(Verifier *v, const Inst *constant)
{
    verify_constant_operands(v, constant);
    verify_construct(v, constant);
    REQUIRE(v, constant,
            constant->type->opcode != SpvOpTypeVector ||
                constant->operand_count == type_lanes(constant->type),
            "a vector constant is not made of scalars");
}

static bool may_be_specialized(const Verifier *v, SpvOp opcode)
{
    if (opcode >= SpvOpAccessChain && opcode <= SpvOpInBoundsPtrAccessChain)
        return !v->shader;
    return (opcode >= SpvOpVectorShuffle && opcode <= SpvOpCompositeInsert) ||
           (opcode >= SpvOpConvertFToU && opcode <= SpvOpNot) ||
           (uint32_t)opcode == SpvOpCooperativeMatrixLengthKHR ||
           opcode == SpvOpCooperativeMatrixLengthNV;
}

/* Checked as the instruction that it stands for. */
static void verify_spec_constant_op(Verifier *v, const Inst *constant)
{
    SpvOp opcode = (SpvOp)inst_literal(constant, 0);
    REQUIRE(v, constant, may_be_specialized(v, opcode), "%s is not allowed here",
            opcode_name(opcode));
    Inst operation = *constant;
    operation.opcode = (uint16_t)opcode;
    operation.operands++;
    operation.operand_count--;
    verify_inst(v, &operation);
    EACH_OPERAND(operand, &operation) {
        const Inst *def = operand->def;
        REQUIRE_OF(v, constant, def,
                   !def || !def->type || !v->shader || def->opcode == SpvOpUndef ||
                       declares_constant(def),
                   "%s is not a constant");
    }
}

void verify_variable(Verifier *v, const Inst *variable)
{
    const Inst *type = variable->type;
    SpvStorageClass storage = variable_storage(variable);
    REQUIRE(v, variable, type_is_pointer(type), "its type is not a pointer");
    REQUIRE(v, variable, type_storage(type) == storage,
            "its storage class differs from its type's");
    REQUIRE(v, variable, (storage == SpvStorageClassFunction) == (variable->block != NULL),
            "the Function storage class is for variables in a function, and for all of those");
    if (variable->opcode != SpvOpVariable) {
        REQUIRE(v, variable, !type_pointee(type), "its type is not an untyped pointer");
        REQUIRE(v, variable, variable->operand_count < 2 || is_data_type(inst_arg(variable, 1)),
                "its data type is not a type of data");
        return;
    }
    const Inst *pointee = type_pointee(type);
    REQUIRE(v, variable, pointee && pointee->opcode != SpvOpTypeFunction,
            "its type does not point to data");
    const Inst *initializer = variable_initializer(variable);
    if (!initializer)
        return;
    REQUIRE(v, variable, inst_is_value(initializer) && initializer->type == pointee,
            "the initializer is not a value of the variable's type");
    REQUIRE(v, variable, !inst_is_local(initializer), "the initializer is not a global");
}

static void verify_global_ext_inst(Verifier *v, const Inst *inst)
{
    ExtSet set = inst_ext_set(inst);
    REQUIRE(v, inst, set != EXT_GLSL && set != EXT_TRINARY_MINMAX, "it is outside any function");
    verify_debug_inst(v, inst);
}

/* The one builtin that passes compute with as it stands; --fix-builtin-types repairs variables. */
static void verify_workgroup_size(Verifier *v, const Inst *constant)
{
    const Inst *type = constant->type;
    REQUIRE(v, constant,
            type->opcode == SpvOpTypeVector && type_lanes(type) == 3 &&
                inst_arg(type, 0)->opcode == SpvOpTypeInt,
            "the workgroup size is not a vector of three integers");
}

static void verify_global_value(Verifier *v, const Inst *inst)
{
    if (inst->annotations && is_workgroup_size_constant(inst))
        verify_workgroup_size(v, inst);
    switch (inst->opcode) {
    case SpvOpConstantTrue:
    case SpvOpConstantFalse:
    case SpvOpSpecConstantTrue:
    case SpvOpSpecConstantFalse:
        REQUIRE(v, inst, inst->type->opcode == SpvOpTypeBool, "its type is not a boolean");
        break;
    case SpvOpConstant:
    case SpvOpSpecConstant:
        break; /* checked with the types */
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
        verify_composite_constant(v, inst);
        break;
    case SpvOpConstantCompositeReplicateEXT:
    case SpvOpSpecConstantCompositeReplicateEXT:
        verify_constant_operands(v, inst);
        verify_replicate(v, inst);
        break;
    case SpvOpSpecConstantOp:
        verify_spec_constant_op(v, inst);
        break;
    case SpvOpConstantSampler:
        REQUIRE(v, inst, inst->type->opcode == SpvOpTypeSampler, "its type is not a sampler");
        break;
    case SpvOpVariable:
    case SpvOpUntypedVariableKHR:
        verify_variable(v, inst);
        break;
    case SpvOpExtInst:
    case SpvOpExtInstWithForwardRefsKHR:
        verify_global_ext_inst(v, inst);
        break;
    default:
        REQUIRE(v, inst, is_data_type(inst->type), "its type is not a type of data");
    }
}

static void verify_global_operands(Verifier *v, const Inst *inst)
{
    EACH_OPERAND(operand, inst) {
        const Inst *def = operand->def;
        if (!def)
            continue;
        REQUIRE_OF(v, inst, def, !inst_is_dead(def), "uses %s, which was deleted");
        REQUIRE_OF(v, inst, def, !inst_is_local(def), "uses %s, which belongs to a function");
    }
}

void verify_globals(Verifier *v)
{
    EACH_GLOBAL(inst, v->module) {
        if (!inst_is_ext(inst))
            verify_global_operands(v, inst);
        if (!inst->type)
            verify_type(v, inst);
        else if (inst->opcode == SpvOpConstant || inst->opcode == SpvOpSpecConstant)
            verify_number(v, inst);
    }
    EACH_GLOBAL(inst, v->module) {
        if (inst->type)
            verify_global_value(v, inst);
        else if (inst->opcode == SpvOpTypeArray)
            verify_array_length(v, inst);
    }
}
