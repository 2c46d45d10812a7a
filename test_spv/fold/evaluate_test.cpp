// Each evaluator against the device, at each width, on edge values. The device reads its operands
// from a buffer, so its own constant folding plays no part.
#include "test_spv/fold/program.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#ifdef SPVKILN_HAS_RUNNER

#include "vk_runner/runner.h"

#include <memory>

namespace
{

// Operations of one signature: the result, then the arguments. A type is a kind, then a width if it
// is not the one under test, then "xLANES" and "xCOLUMNS".
struct Family {
    const char *name, *widths, *signature, *operations;
    bool is_approximate = false;
};

const Family families[] = {
    {"integer_unary", "8 16 32 64", "i i", "SNegate Not GLSLSAbs GLSLSSign"},
    {"integer_binary", "8 16 32 64", "u u u",
     "IAdd ISub IMul UDiv UMod SDiv SRem SMod BitwiseAnd BitwiseOr BitwiseXor ShiftLeftLogical "
     "ShiftRightLogical ShiftRightArithmetic GLSLUMin GLSLUMax GLSLSMin GLSLSMax"},
    {"integer_clamp", "8 16 32 64", "i i i i", "GLSLUClamp GLSLSClamp"},
    {"bit_search", "32", "u u", "BitReverse BitCount GLSLFindILsb GLSLFindUMsb GLSLFindSMsb"},
    {"field_extract", "32", "u u u u", "BitFieldUExtract BitFieldSExtract"},
    {"field_insert", "32", "u u u u u", "BitFieldInsert"},
    {"integer_compare", "8 16 32 64", "b i i",
     "IEqual INotEqual ULessThan ULessThanEqual UGreaterThan UGreaterThanEqual SLessThan "
     "SLessThanEqual SGreaterThan SGreaterThanEqual"},
    {"logical_unary", "32", "b b", "LogicalNot"},
    {"logical_binary", "32", "b b b", "LogicalAnd LogicalOr LogicalEqual LogicalNotEqual"},
    {"any_all", "32", "b bx3", "Any All"},
    {"select", "32", "ux2 bx2 ux2 ux2", "Select"},
    {"dynamic_extract", "32", "u ux4 u", "VectorExtractDynamic"},
    {"dynamic_insert", "32", "ux4 ux4 u u", "VectorInsertDynamic"},
    {"resize_from_32", "8 16 64", "u u32", "UConvert SConvert"},
    {"resize_to_32", "8 16 64", "u32 u", "UConvert SConvert"},
    {"integer_to_half", "8 16 32", "f16 u", "ConvertUToF ConvertSToF", true},
    {"integer_to_float", "8 16 32 64", "f32 u", "ConvertUToF ConvertSToF"},
    {"integer_to_double", "32 64", "f64 u", "ConvertUToF ConvertSToF"},
    {"float_to_integer", "8 16 32 64", "u f32", "ConvertFToU ConvertFToS"},
    {"to_integer", "16 64", "u32 f", "ConvertFToU ConvertFToS"},
    {"float_to_float", "16 64", "f f32", "FConvert", true},
    {"to_float", "16 64", "f32 f", "FConvert"},
    {"quantize", "32", "f f", "QuantizeToF16", true},
    {"bitcast_split", "64", "u16x4 u", "Bitcast"},
    {"bitcast_join", "32", "u u8x4", "Bitcast"},
    {"float_class", "16 32 64", "b f", "IsNan IsInf"},
    {"float_unary", "16 32 64", "f f",
     "FNegate GLSLFAbs GLSLFSign GLSLFloor GLSLCeil GLSLTrunc GLSLRound GLSLRoundEven"},
    {"float_binary", "16 32 64", "f f f",
     "FAdd FSub FMul GLSLFMin GLSLFMax GLSLNMin GLSLNMax GLSLStep"},
    {"float_clamp", "16 32 64", "f f f f", "GLSLFClamp GLSLNClamp"},
    {"float_compare", "16 32 64", "b f f",
     "FOrdEqual FUnordEqual FOrdNotEqual FUnordNotEqual FOrdLessThan FUnordLessThan "
     "FOrdGreaterThan "
     "FUnordGreaterThan FOrdLessThanEqual FUnordLessThanEqual FOrdGreaterThanEqual "
     "FUnordGreaterThanEqual"},
    {"division", "16 32 64", "f f f", "FDiv FRem FMod", true},
    {"roots", "16 32 64", "f f", "GLSLSqrt GLSLInverseSqrt GLSLFract", true},
    {"elementary", "16 32", "f f",
     "GLSLRadians GLSLDegrees GLSLSin GLSLCos GLSLTan GLSLAsin GLSLAcos GLSLAtan GLSLSinh GLSLCosh "
     "GLSLTanh GLSLAsinh GLSLAcosh GLSLAtanh GLSLExp GLSLExp2 GLSLLog GLSLLog2",
     true},
    {"elementary_binary", "16 32", "f f f", "GLSLPow GLSLAtan2", true},
    {"scale", "32", "f f i32", "GLSLLdexp", true},
    {"blend", "32 64", "f f f f", "GLSLFMix GLSLSmoothStep GLSLFma", true},
    {"pack_4", "32", "u fx4", "GLSLPackUnorm4x8 GLSLPackSnorm4x8"},
    {"pack_2", "32", "u fx2", "GLSLPackUnorm2x16 GLSLPackSnorm2x16 GLSLPackHalf2x16"},
    {"unpack_4", "32", "fx4 u", "GLSLUnpackUnorm4x8 GLSLUnpackSnorm4x8", true},
    {"unpack_2", "32", "fx2 u", "GLSLUnpackUnorm2x16 GLSLUnpackSnorm2x16 GLSLUnpackHalf2x16", true},
    {"pack_double", "64", "f u32x2", "GLSLPackDouble2x32"},
    {"unpack_double", "64", "u32x2 f", "GLSLUnpackDouble2x32"},
    {"length", "32 64", "f fx3", "GLSLLength", true},
    {"normalize", "32 64", "fx3 fx3", "GLSLNormalize", true},
    {"dot", "32 64", "f fx3 fx3", "Dot GLSLDistance", true},
    {"cross", "32 64", "fx3 fx3 fx3", "GLSLCross GLSLReflect", true},
    {"face_forward", "32 64", "fx2 fx2 fx2 fx2", "GLSLFaceForward", true},
    {"refract", "32", "fx2 fx2 fx2 f", "GLSLRefract", true},
    {"vector_times_scalar", "16 32 64", "fx2 fx2 f", "VectorTimesScalar"},
    {"matrix_times_scalar", "32", "fx2x3 fx2x3 f", "MatrixTimesScalar"},
    {"matrix_times_vector", "32 64", "fx2 fx2x3 fx3", "MatrixTimesVector", true},
    {"vector_times_matrix", "32 64", "fx3 fx2 fx2x3", "VectorTimesMatrix", true},
    {"matrix_times_matrix", "32", "fx2x4 fx2x3 fx3x4", "MatrixTimesMatrix", true},
    {"outer_product", "32", "fx2x3 fx2 fx3", "OuterProduct", true},
    {"transpose", "32", "fx3x2 fx2x3", "Transpose"},
    {"determinant", "64", "f fx4x4", "GLSLDeterminant", true},
};

Type parse_type(const std::string &text, unsigned width)
{
    Type type = {text[0], width};
    if (text.size() > 1 && text[1] != 'x')
        type.width = std::stoul(text.substr(1));
    size_t x = text.find('x');
    if (x != std::string::npos)
        type.lanes = text[x + 1] - '0';
    if (x != text.rfind('x'))
        type.columns = text.back() - '0';
    return type;
}

// Devices owe little precision on huge arguments, so approximate operations get tame ones.
Slots float_edges(unsigned width, bool is_tame)
{
    Slots edges;
    for (double size : {0.0, 0.1, 0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 2.5, 3.0, 7.3})
        for (double sign : {1, -1})
            edges.push_back(float_bits(sign * size, width));
    if (is_tame)
        return edges;
    for (double size : {127.0, 128.0, 255.5, 256.0, 2047.0, 32768.0, 0x1p31, 0x1p32, 0x1p63})
        if (width > 16 || size < 65504)
            edges.insert(edges.end(), {float_bits(size, width), float_bits(-size, width)});
    uint64_t least_normal = float_bits(2, width) - float_bits(1, width);
    uint64_t infinity = float_bits(-0.0, width) - least_normal;
    edges.insert(edges.end(), {1, least_normal - 1, least_normal, float_bits(1, width) + 1,
                               infinity - 1, infinity, infinity + least_normal / 2});
    return edges;
}

// Every combination of edges if there are few enough, and else a fixed sample of them.
Slots edge_rows(const std::vector<Type> &slots, bool is_tame)
{
    const size_t most_rows = 2500;
    std::vector<Slots> edges;
    size_t combinations = 1;
    for (Type type : slots) {
        edges.push_back(type.kind == 'b'   ? Slots{0, 1}
                        : type.kind == 'f' ? float_edges(type.width, is_tame)
                                           : integer_edges(type.width));
        combinations = std::min(combinations * edges.back().size(), most_rows);
    }
    std::mt19937 random(1);
    Slots rows;
    for (size_t row = 0; row < combinations; row++) {
        size_t rest = row;
        for (const Slots &choices : edges) {
            rows.push_back(choices[(combinations < most_rows ? rest : random()) % choices.size()]);
            rest /= choices.size();
        }
    }
    return rows;
}

// By default a device may drop the sign of a zero.
bool agree(uint64_t ours, uint64_t theirs, Type type, bool is_approximate)
{
    if (ours == theirs || type.kind != 'f')
        return ours == theirs;
    double x = float_from_bits(ours, type.width), y = float_from_bits(theirs, type.width);
    double tolerance = !is_approximate ? 0 : type.width == 16 ? 2e-2 : 1e-3;
    return std::fabs(x - y) <= tolerance * std::max(1.0, std::fabs(x));
}

Verdict run_on_device(const Words &module, const Slots &rows, uint32_t row_count, Slots *results)
{
    static const RunnerConfig config = {nullptr, true};
    static std::unique_ptr<Runner, void (*)(Runner *)> runner(runner_create(&config),
                                                              runner_destroy);
    BufferData buffers[] = {{0, 0, rows.data(), 8 * rows.size()},
                            {0, 1, results->data(), 8 * results->size()}};
    RunOptions options = {};
    options.groups[0] = row_count;
    options.groups[1] = options.groups[2] = 1;
    options.buffers = buffers;
    options.buffer_count = 2;
    Outputs *outputs = nullptr;
    Verdict verdict = runner_exec(runner.get(), {module.data(), module.size()}, &options, &outputs);
    if (verdict.outcome == OUTCOME_SAME) {
        size_t size = 0;
        const void *bytes = outputs_buffer(outputs, 0, 1, &size);
        memcpy(results->data(), bytes, std::min(size, 8 * results->size()));
        outputs_destroy(outputs);
    }
    return verdict;
}

Program program_of(const Family &family, unsigned width)
{
    Program program;
    Strings signature = split_words(family.signature);
    std::vector<Id> arguments;
    for (size_t i = 1; i < signature.size(); i++)
        arguments.push_back(program.input(parse_type(signature[i], width)));
    for (const std::string &operation : split_words(family.operations))
        program.output(program.add(parse_type(signature[0], width), operation, arguments));
    return program;
}

// The lavapipe of Debian 12 gives SRem for SMod, and misrounds doubles.
bool old_device_is_wrong(const std::string &operation, unsigned width)
{
    return tools_are_old() &&
           (operation == "SMod" || (operation == "GLSLRoundEven" && width == 64));
}

void compare_with_device(const Family &family, unsigned width)
{
    Program program = program_of(family, width);
    Words module = assemble(program.text());
    Slots rows = edge_rows(program.inputs, family.is_approximate);
    Results ours = program.evaluate(module, rows);
    Slots theirs(ours.values.size());
    size_t row_size = program.inputs.size(), slots = program.outputs.size();
    Verdict verdict = run_on_device(module, rows, rows.size() / row_size, &theirs);
    if (verdict.reason == REASON_NO_DEVICE || verdict.reason == REASON_FEATURE)
        GTEST_SKIP() << reason_name(verdict.reason) << ": " << verdict.detail;
    ASSERT_EQ(verdict.outcome, OUTCOME_SAME) << verdict.detail;

    Strings operations = split_words(family.operations);
    for (size_t slot = 0; slot < slots; slot++) {
        const std::string &operation = operations[slot * operations.size() / slots];
        if (old_device_is_wrong(operation, width))
            continue;
        SCOPED_TRACE(operation + " at " + std::to_string(width));
        size_t evaluated = 0, wrong = 0;
        for (size_t i = slot; i < theirs.size(); i += slots) {
            evaluated += ours.known[i];
            if (!ours.known[i] ||
                agree(ours.values[i], theirs[i], program.outputs[slot], family.is_approximate) ||
                wrong++)
                continue;
            testing::Message arguments;
            for (size_t k = 0; k < row_size; k++)
                arguments << " 0x" << std::hex << rows[i / slots * row_size + k];
            ADD_FAILURE() << "of" << arguments << ": we give 0x" << std::hex << ours.values[i]
                          << ", the device 0x" << theirs[i];
        }
        EXPECT_GE(evaluated, 2U);
    }
}

using Evaluator = testing::TestWithParam<Family>;

TEST_P(Evaluator, AgreesWithTheDevice)
{
    for (const std::string &width : split_words(GetParam().widths))
        compare_with_device(GetParam(), std::stoul(width));
}

INSTANTIATE_TEST_SUITE_P(Edges, Evaluator, testing::ValuesIn(families),
                         [](const auto &test) { return test.param.name; });

} // namespace

#else

TEST(Evaluator, AgreesWithTheDevice)
{
    GTEST_SKIP() << "this build has no Vulkan";
}

#endif
