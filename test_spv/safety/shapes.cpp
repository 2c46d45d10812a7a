#include "test_spv/safety/shapes.hpp"

using std::string;
using std::to_string;

string repeat(size_t count, const string &pattern)
{
    string text;
    for (size_t i = 1; i <= count; i++) {
        for (char c : pattern) {
            if (c == '#' || c == '@')
                text += to_string(c == '#' ? i : i - 1);
            else
                text += c;
        }
    }
    return text;
}

static string repeat_backwards(size_t count, const string &pattern)
{
    string text;
    for (size_t i = count; i >= 1; i--) {
        for (char c : pattern)
            text += c == '#' ? to_string(i) : string(1, c);
    }
    return text;
}

string shader(const string &globals, const string &body, const string &functions,
              const string &preamble)
{
    return "OpCapability Shader\n" + preamble + R"(
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %Buffer Block
OpMemberDecorate %Buffer 0 Offset 0
OpDecorate %buffer DescriptorSet 0
OpDecorate %buffer Binding 0
%void = OpTypeVoid
%fn = OpTypeFunction %void
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%zero = OpConstant %uint 0
%one = OpConstant %uint 1
%two = OpConstant %uint 2
%local = OpTypePointer Function %uint
%Buffer = OpTypeStruct %uint
%to_buffer = OpTypePointer StorageBuffer %Buffer
%to_word = OpTypePointer StorageBuffer %uint
%buffer = OpVariable %to_buffer StorageBuffer
)" + globals +
           R"(
%main = OpFunction %void None %fn
%entry = OpLabel
%out = OpAccessChain %to_word %buffer %zero
%x = OpLoad %uint %out
%condition = OpIEqual %bool %x %one
)" + body + "\nOpReturn\nOpFunctionEnd\n" +
           functions;
}

string nested_selections(size_t depth)
{
    return shader("",
                  repeat(depth, "%v# = OpLoad %uint %out\n%c# = OpIEqual %bool %v# %one\n"
                                "OpSelectionMerge %m# None\nOpBranchConditional %c# %t# %m#\n"
                                "%t# = OpLabel\n%a# = OpAtomicIAdd %uint %out %one %zero %x\n") +
                      repeat_backwards(depth, "OpBranch %m#\n%m# = OpLabel\n"));
}

string nested_loops(size_t depth, size_t trips)
{
    return shader("%trips = OpConstant %uint " + to_string(trips),
                  "OpBranch %b0\n%b0 = OpLabel\n" +
                      repeat(depth, "OpBranch %h#\n%h# = OpLabel\n"
                                    "%i# = OpPhi %uint %zero %b@ %n# %c#\n"
                                    "%more# = OpULessThan %bool %i# %trips\n"
                                    "OpLoopMerge %m# %c# Unroll\n"
                                    "OpBranchConditional %more# %b# %m#\n%b# = OpLabel\n") +
                      "%added = OpAtomicIAdd %uint %out %one %zero %i1\n" +
                      repeat_backwards(depth, "OpBranch %c#\n%c# = OpLabel\n"
                                              "%n# = OpIAdd %uint %i# %one\n"
                                              "OpBranch %h#\n%m# = OpLabel\n"));
}

// Copies a whole private %T to a local and a shared one, and reads one word of each back.
static string use_aggregate(const string &types, const string &path)
{
    return shader(types + R"(
%to_private = OpTypePointer Private %T
%to_shared = OpTypePointer Workgroup %T
%to_local = OpTypePointer Function %T
%shared_word = OpTypePointer Workgroup %uint
%null = OpConstantNull %T
%private = OpVariable %to_private Private %null
%shared = OpVariable %to_shared Workgroup)",
                  "%call = OpFunctionCall %void %copy", R"(
%copy = OpFunction %void None %fn
%start = OpLabel
%variable = OpVariable %to_local Function
%whole = OpLoad %T %private
OpStore %variable %whole
%part = OpAccessChain %local %variable )" + path + R"(
OpStore %part %one
OpCopyMemory %shared %variable
%there = OpAccessChain %shared_word %shared )" + path + R"(
%word = OpLoad %uint %there
%result = OpAccessChain %to_word %buffer %zero
OpStore %result %word
OpReturn
OpFunctionEnd)");
}

string nested_arrays(size_t depth)
{
    size_t arrays = depth - 2;
    return use_aggregate("%t0 = OpTypeArray %uint %one\n" +
                             repeat(arrays - 2, "%t# = OpTypeArray %t@ %one\n") +
                             "%T = OpTypeArray %t" + to_string(arrays - 2) + " %one",
                         repeat(arrays, " %zero"));
}

string wide_struct(size_t members)
{
    return use_aggregate("%T = OpTypeStruct" + repeat(members, " %uint"), "%one");
}

string doubling_structs(size_t depth)
{
    string last = " %t" + to_string(depth);
    return use_aggregate("%t0 = OpTypeStruct %uint %uint\n" +
                             repeat(depth, "%t# = OpTypeStruct %t@ %t@\n") + "%T = OpTypeStruct" +
                             last + last,
                         repeat(depth + 2, " %one"));
}

string huge_array()
{
    return use_aggregate("%many = OpConstant %uint 4294967295\n%row = OpTypeArray %uint %many\n"
                         "%T = OpTypeArray %row %many",
                         "%one %one");
}

string nested_calls(size_t depth, size_t calls_each)
{
    string calls;
    for (size_t i = 0; i < calls_each; i++)
        calls += "%call#_" + to_string(i) + " = OpFunctionCall %void %f@\n";
    return shader("", "%top = OpFunctionCall %void %f" + to_string(depth - 2),
                  "%f0 = OpFunction %void None %fn\n%l0 = OpLabel\n"
                  "%word = OpAccessChain %to_word %buffer %zero\n"
                  "%added = OpAtomicIAdd %uint %word %one %zero %one\nOpReturn\nOpFunctionEnd\n" +
                      repeat(depth - 2, "%f# = OpFunction %void None %fn\n%l# = OpLabel\n" + calls +
                                            "OpReturn\nOpFunctionEnd\n"));
}

string long_chain(size_t instructions)
{
    string last = to_string(instructions);
    return shader("%s0 = OpSpecConstant %uint 1\n" +
                      repeat(instructions, "%s# = OpSpecConstantOp %uint IAdd %s@ %one\n"),
                  "%v0 = OpIAdd %uint %x %s" + last + "\n%p0 = OpCopyObject %to_word %out\n" +
                      repeat(instructions, "%v# = OpIMul %uint %v@ %x\n"
                                           "%p# = OpCopyObject %to_word %p@\n"
                                           "OpBranch %b#\n%b# = OpLabel\n") +
                      "OpStore %p" + last + " %v" + last);
}

string decorated_by_group(size_t targets, size_t decorations)
{
    string source = shader("", "");
    return source.insert(source.find("OpDecorate"),
                         repeat(decorations, "OpDecorate %group RelaxedPrecision\n") +
                             "%group = OpDecorationGroup\nOpGroupDecorate %group" +
                             repeat(targets, " %x") + "\n");
}

string phis_after_switch(size_t cases, size_t phis)
{
    return shader("", "OpSelectionMerge %merge None\nOpSwitch %x %merge" +
                          repeat(cases, " # %merge") + "\n%merge = OpLabel\n" +
                          repeat(phis, "%phi# = OpPhi %uint %x %entry\n"));
}

std::vector<Strings> whole_pipelines()
{
    return {{},
            {"-O"},
            {"-Os"},
            {"--legalize-hlsl"},
            {"--legalize-vulkan"},
            {"--legalize-metal"},
            {"--legalize-untrusted"}};
}
