// The installed glslang, glslc and spirv-opt, unmodified, on the stand-in.
#include "test_spv/harness/device.hpp"

#include <filesystem>
#include <gtest/gtest.h>
#include <regex>

namespace fs = std::filesystem;

namespace
{

struct Shader {
    std::string path;
    bool has_debug_info;

    bool is_hlsl() const
    {
        return fs::path(path).extension() == ".hlsl";
    }

    // Mesh shaders and ray queries need a later SPIR-V.
    std::string env() const
    {
        return contains(path, "/stages/") ? "vulkan1.2" : "vulkan1.1";
    }

    // Not -gVS: for HLSL, glslang's own columns then fail validation against the embedded source.
    Strings glslang_options() const
    {
        return (is_hlsl() ? Strings{"-D", "-e", "main"} : Strings{}) +
               (has_debug_info ? Strings{"-gV"} : Strings{});
    }
};

Strings glslang_arguments(const Shader &shader, const Scratch &)
{
    return Strings{"-V", "--quiet", "--target-env", shader.env(), "-Os", shader.path} +
           shader.glslang_options();
}

Strings glslc_arguments(const Shader &shader, const Scratch &)
{
    std::string stage = fs::path(shader.path).stem().extension();
    return (shader.is_hlsl() ? Strings{"-fshader-stage=" + stage.substr(1)} : Strings{}) +
           (shader.has_debug_info ? Strings{"-g"} : Strings{}) +
           Strings{"--target-env=" + shader.env(), "-O", shader.path};
}

Strings spirv_opt_arguments(const Shader &shader, const Scratch &scratch)
{
    Words input =
        compile_file(shader.path, shader.env(), shader.glslang_options() + Strings{"-Od"});
    return (shader.is_hlsl() ? Strings{"--before-hlsl-legalization", "--legalize-hlsl"}
                             : Strings{}) +
           Strings{"--target-env=" + shader.env(), "-O", scratch.write("in.spv", bytes_of(input))};
}

struct Tool {
    const char *name;
    const char *path;
    Strings (*arguments)(const Shader &, const Scratch &); // all but the output
};

void PrintTo(const Tool &tool, std::ostream *out)
{
    *out << tool.path;
}

void PrintTo(const Shader &shader, std::ostream *out)
{
    *out << shader.path;
}

const Tool tools[] = {
    {"glslang", SPVKILN_GLSLANG, glslang_arguments},
    {"glslc", SPVKILN_GLSLC, glslc_arguments},
    {"spirv_opt", SPVKILN_PEER, spirv_opt_arguments},
};

std::string stand_in()
{
    return build_path("compat/libSPIRV-Tools-opt.so");
}

// "" if the tool can run on the stand-in.
std::string obstacle_for(const Tool &tool)
{
    if (*SPVKILN_SANITIZE)
        return "a sanitized library cannot be loaded into " + std::string(tool.name);
    if (!file_exists(tool.path))
        return std::string(tool.name) + " is not installed";
    if (!contains(run_program({"ldd", tool.path}).out, "libSPIRV-Tools-opt.so"))
        return std::string(tool.path) + " has its optimizer built in";
    return "";
}

// `command` is the program, after any variables. glslang reports a failed run only by its message.
Words compile(const Strings &command, const Strings &arguments, const Scratch &scratch)
{
    std::string output = scratch.path("out.spv");
    fs::remove(output);
    Process run = run_program(Strings{"env"} + command + arguments + Strings{"-o", output});
    EXPECT_EQ(run.status, 0) << run.out;
    EXPECT_EQ(run.err, "");
    return words_of(read_file(output));
}

// The files that the dynamic loader took Optimizer::Run from.
std::set<std::string> optimizers_of(const Strings &command, const Tool &tool,
                                    const Scratch &scratch)
{
    Shader shader = {source_path("test_spv/compat/sample.frag"), false};
    compile(Strings{"LD_DEBUG=bindings", "LD_DEBUG_OUTPUT=" + scratch.path("log/ld")} + command,
            tool.arguments(shader, scratch), scratch);
    std::set<std::string> files;
    for (const std::string &log : files_under(scratch.path("log"))) {
        for (const std::string &line : split_lines(read_file(scratch.path("log/" + log)))) {
            std::smatch match;
            if (contains(line, "`_ZNK8spvtools9Optimizer3Run") &&
                std::regex_search(line, match, std::regex(" to (.*) \\[")))
                files.insert(fs::canonical(match.str(1)));
        }
    }
    return files;
}

struct Compiler : testing::TestWithParam<Tool> {
    Scratch scratch;
    std::set<std::string> only_the_stand_in = {fs::canonical(stand_in())};

    void SetUp() override
    {
        if (std::string obstacle = obstacle_for(GetParam()); !obstacle.empty())
            GTEST_SKIP() << obstacle;
        fs::create_directory(scratch.path("log"));
    }
};

TEST_P(Compiler, CallsThePreloadedStandIn)
{
    EXPECT_EQ(optimizers_of({"LD_PRELOAD=" + stand_in(), GetParam().path}, GetParam(), scratch),
              only_the_stand_in);
}

// In a copy of the tool's prefix, with every symbol bound at the start.
TEST_P(Compiler, RunsWithTheFileReplaced)
{
    fs::path original = fs::canonical(GetParam().path), prefix = scratch.path("prefix");
    if (!fs::exists(original.parent_path() / "../lib/libSPIRV-Tools-opt.so"))
        GTEST_SKIP() << original << " has no prefix of its own";
    fs::create_directories(prefix / "bin");
    fs::create_directories(prefix / "lib");
    fs::copy_file(original, prefix / "bin/tool");
    for (const auto &entry : fs::directory_iterator(original.parent_path() / "../lib")) {
        const fs::path &file = entry.path();
        bool is_replaced = file.filename() == "libSPIRV-Tools-opt.so";
        fs::create_symlink(is_replaced ? fs::path(stand_in()) : file,
                           prefix / "lib" / file.filename());
    }
    EXPECT_EQ(optimizers_of({"LD_BIND_NOW=1", prefix / "bin/tool"}, GetParam(), scratch),
              only_the_stand_in);
}

INSTANTIATE_TEST_SUITE_P(Installed, Compiler, testing::ValuesIn(tools),
                         [](const auto &each) { return each.param.name; });

TEST(Preloading, LeavesOtherProgramsAlone)
{
    if (*SPVKILN_SANITIZE)
        GTEST_SKIP() << "a sanitized library cannot be preloaded";
    Process shell = run_program({"env", "LD_PRELOAD=" + stand_in(), "sh", "-c", "echo ran"});
    EXPECT_EQ(shell.out + shell.err, "ran\n");
}

// Their pipelines compile slowly, so one stands for all.
bool is_other_ray_stage(const std::string &name)
{
    std::string extension = fs::path(name).extension();
    return extension.rfind(".r", 0) == 0 && extension != ".rgen";
}

std::vector<Shader> examples()
{
    std::vector<Shader> shaders;
    for (const std::string folder : {"examples/glsl/", "examples/hlsl/", "examples/stages/"})
        for (const std::string &name : files_under(source_path(folder)))
            if (!contains(name, "include/") && !is_other_ray_stage(name))
                for (bool has_debug_info : {false, true})
                    shaders.push_back({source_path(folder + name), has_debug_info});
    return shaders;
}

using Example = testing::TestWithParam<std::tuple<Tool, Shader>>;

TEST_P(Example, IsValidAndComputesWhatTheStockOutputDoes)
{
    const auto &[tool, shader] = GetParam();
    if (std::string obstacle = obstacle_for(tool); !obstacle.empty())
        GTEST_SKIP() << obstacle;
    Scratch scratch;
    Strings arguments = tool.arguments(shader, scratch);
    Words stock = compile({tool.path}, arguments, scratch);
    Words ours = compile({"LD_PRELOAD=" + stand_in(), tool.path}, arguments, scratch);
    ASSERT_TRUE(ours != stock) << "Khronos' optimizer ran both times";
    ASSERT_EQ(validation_error(ours, shader.env()), "");

    const char *use_device = getenv("SPVKILN_TEST_DEVICE");
    if (use_device && std::string(use_device) == "0")
        return;
    // Khronos' optimizer leaves a DebugNoScope after a return, which the validation layer refuses.
    if (shader.has_debug_info)
        stock = compile({SPVKILN_PEER, "--strip-nonsemantic"},
                        {scratch.write("stock.spv", bytes_of(stock))}, scratch);
    Judgement judgement = judge_pair(stock, ours, {});
    if (judgement.kind == Judgement::NO_DEVICE)
        GTEST_SKIP() << judgement.why;
    EXPECT_EQ(judgement.kind, Judgement::AGREES) << judgement.why;
}

std::string example_name(const testing::TestParamInfo<Example::ParamType> &each)
{
    const auto &[tool, shader] = each.param;
    std::string file = fs::path(shader.path).filename();
    return tool.name + ("_" + std::regex_replace(file, std::regex("\\W"), "_")) +
           (shader.has_debug_info ? "_debug" : "");
}

INSTANTIATE_TEST_SUITE_P(Installed, Example,
                         testing::Combine(testing::ValuesIn(tools), testing::ValuesIn(examples())),
                         example_name);

} // namespace
