#include "test_spv/fold/program.hpp"

extern "C" {
#include "analysis/evaluate/number.h"
#include "test_spv/fold/interpret.h"
}

#include <cmath>
#include <memory>
#include <stdexcept>

using std::string;
using std::to_string;

static const Type slot_type = {'u', 64}, index_type = {'u', 32};

Type Type::scalar() const
{
    return {kind, width};
}

Type Type::with_kind(char other) const
{
    return {other, width, lanes, columns};
}

Type Type::with_lanes(unsigned count) const
{
    return {kind, width, count};
}

Type Type::with_pairs(unsigned count) const
{
    return {kind, width, lanes, columns, count, is_twin && count > 0};
}

string Type::name() const
{
    if (pairs)
        return with_pairs(pairs - 1).name() + (is_twin ? "_twin" : "_pair");
    string name = kind == 'b' ? "bool" : kind + to_string(width);
    if (lanes > 1)
        name += "x" + to_string(lanes);
    return columns > 1 ? name + "x" + to_string(columns) : name;
}

static Type part_of(Type type)
{
    return type.columns > 1 ? type.with_lanes(type.lanes) : type.scalar();
}

static unsigned part_count(Type type)
{
    return type.columns > 1 ? type.columns : type.lanes;
}

string Program::declare(Type type)
{
    string id = "%" + type.name(), definition = "OpTypeBool";
    if (id == "%u32" || id == "%u64" || !declared.insert(id).second)
        return id;
    if (type.pairs) {
        string member = declare(type.with_pairs(type.pairs - 1));
        definition = "OpTypeStruct " + member + " " + member;
    } else if (part_count(type) > 1)
        definition = (type.columns > 1 ? "OpTypeMatrix " : "OpTypeVector ") +
                     declare(part_of(type)) + " " + to_string(part_count(type));
    else if (type.kind == 'f')
        definition = "OpTypeFloat " + to_string(type.width);
    else if (type.kind != 'b')
        definition = "OpTypeInt " + to_string(type.width) + (type.kind == 'i' ? " 1" : " 0");
    globals += id + " = " + definition + "\n";
    return id;
}

static string scalar_constant(Type type, const string &type_id, uint64_t bits)
{
    if (type.kind == 'b')
        return (bits ? "OpConstantTrue " : "OpConstantFalse ") + type_id;
    char number[40];
    if (type.kind == 'f')
        snprintf(number, sizeof number, "%a", float_value(bits, type.width));
    else if (type.kind == 'i')
        snprintf(number, sizeof number, "%lld", (long long)as_signed(bits, type.width));
    else
        snprintf(number, sizeof number, "%llu", (unsigned long long)bits);
    return "OpConstant " + type_id + " " + number;
}

Id Program::constant(Type type, const Slots &lanes)
{
    string id = "%" + type.name(), definition = "OpConstantComposite " + declare(type);
    for (uint64_t bits : lanes) {
        id += "_" + to_string(bits);
        if (type.lanes > 1)
            definition += " " + constant(type.scalar(), {bits}).name;
    }
    if (type.lanes == 1)
        definition = scalar_constant(type, declare(type), lanes[0]);
    if (declared.insert(id).second)
        globals += id + " = " + definition + "\n";
    return {id, type};
}

Id Program::zero(Type type)
{
    string type_id = declare(type), id = type_id + "_null";
    if (declared.insert(id).second)
        globals += id + " = OpConstantNull " + type_id + "\n";
    return {id, type};
}

Id Program::add(Type type, const string &operation, const std::vector<Id> &arguments,
                const string &literals)
{
    Id id = {"%v" + to_string(next_id++), type};
    body += id.name + (operation.rfind("GLSL", 0) == 0
                           ? " = OpExtInst " + declare(type) + " %glsl " + operation.substr(4)
                           : " = Op" + operation + " " + declare(type));
    for (const Id &argument : arguments)
        body += " " + argument.name;
    body += " " + literals + "\n";
    return id;
}

Id Program::slot_pointer(const string &buffer, size_t slot)
{
    Id index =
        add(index_type, "IAdd", {{buffer + "_row", index_type}, constant(index_type, {slot})});
    body +=
        index.name + "_at = OpAccessChain %slot_pointer " + buffer + " %zero " + index.name + "\n";
    return {index.name + "_at", slot_type};
}

Id Program::input(Type type)
{
    if (part_count(type) > 1) {
        std::vector<Id> parts;
        while (parts.size() < part_count(type))
            parts.push_back(input(part_of(type)));
        return add(type, "CompositeConstruct", parts);
    }
    Id value = add(slot_type, "Load", {slot_pointer("%src", inputs.size())});
    inputs.push_back(type);
    if (type.kind == 'b')
        return add(type, "INotEqual", {value, constant(slot_type, {0})});
    if (type.width != 64)
        value = add(type.with_kind('u'), "UConvert", {value});
    return type.kind == 'u' ? value : add(type, "Bitcast", {value});
}

void Program::output(const Id &value)
{
    Type type = value.type;
    if (part_count(type) > 1) {
        for (unsigned i = 0; i < part_count(type); i++)
            output(add(part_of(type), "CompositeExtract", {value}, to_string(i)));
        return;
    }
    Id bits = value;
    if (type.kind == 'b')
        bits =
            add(slot_type, "Select", {value, constant(slot_type, {1}), constant(slot_type, {0})});
    else if (type.kind != 'u')
        bits = add(type.with_kind('u'), "Bitcast", {value});
    if (bits.type.width != 64)
        bits = add(slot_type, "UConvert", {bits});
    string pointer = slot_pointer("%dst", outputs.size()).name;
    body += "OpStore " + pointer + " " + bits.name + "\n";
    outputs.push_back(type);
}

string Program::text(bool lists_buffers) const
{
    string capabilities;
    for (auto [type, capability] : {std::pair{"%u8", "Int8"},
                                    {"%i8", "Int8"},
                                    {"%u16", "Int16"},
                                    {"%i16", "Int16"},
                                    {"%f16", "Float16"},
                                    {"%f64", "Float64"}})
        if (declared.count(type))
            capabilities += string("OpCapability ") + capability + "\n";
    return capabilities + R"(OpCapability Shader
OpCapability Int64
%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %group)" +
           (lists_buffers ? " %src %dst" : "") + R"(
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %group BuiltIn WorkgroupId
OpDecorate %slots ArrayStride 8
OpDecorate %Buffer Block
OpMemberDecorate %Buffer 0 Offset 0
OpDecorate %src DescriptorSet 0
OpDecorate %src Binding 0
OpDecorate %dst DescriptorSet 0
OpDecorate %dst Binding 1
%void = OpTypeVoid
%main_type = OpTypeFunction %void
%u32 = OpTypeInt 32 0
%u64 = OpTypeInt 64 0
%zero = OpConstant %u32 0
%input_count = OpConstant %u32 )" +
           to_string(inputs.size()) + "\n%output_count = OpConstant %u32 " +
           to_string(outputs.size()) + "\n" + globals +
           (declared.count("%u32x3") ? "" : "%u32x3 = OpTypeVector %u32 3") + R"(
%slots = OpTypeRuntimeArray %u64
%Buffer = OpTypeStruct %slots
%buffer_pointer = OpTypePointer StorageBuffer %Buffer
%slot_pointer = OpTypePointer StorageBuffer %u64
%group_pointer = OpTypePointer Input %u32x3
%x_pointer = OpTypePointer Input %u32
%src = OpVariable %buffer_pointer StorageBuffer
%dst = OpVariable %buffer_pointer StorageBuffer
%group = OpVariable %group_pointer Input
%main = OpFunction %void None %main_type
%entry = OpLabel
%x_at = OpAccessChain %x_pointer %group %zero
%x = OpLoad %u32 %x_at
%src_row = OpIMul %u32 %x %input_count
%dst_row = OpIMul %u32 %x %output_count
)" + body + "OpReturn\nOpFunctionEnd\n";
}

Results Program::evaluate(const Words &module, const Slots &rows) const
{
    uint32_t invocations = rows.size() / inputs.size();
    Slots values(invocations * outputs.size());
    auto known = std::make_unique<bool[]>(values.size());
    Interpretation run = {invocations, rows.data(), values.data(), known.get()};
    if (!interpret(module.data(), module.size(), &run))
        throw std::runtime_error("the module cannot be read");
    return {values, std::vector<bool>(known.get(), known.get() + values.size())};
}

uint64_t float_bits(double value, unsigned width)
{
    uint64_t bits = 0;
    if (!float_round(value, width, &bits))
        throw std::runtime_error("no normal float holds " + to_string(value));
    return bits;
}

double float_from_bits(uint64_t bits, unsigned width)
{
    return float_value(bits, width);
}

Slots integer_edges(unsigned width)
{
    uint64_t all = low_bits(width), sign = sign_bit(width);
    return {0,
            1,
            2,
            3,
            4,
            7,
            8,
            width - 1,
            width,
            0x5A3C96E1D2B4780F & all,
            all >> width / 2,
            sign - 1,
            sign,
            sign + 1,
            all - 6,
            all - 1,
            all};
}
