// spvkiln_add_shaders, in a project that needs no compiler. scripts/check-package has the installed
// one.
#include "test_spv/plugin/samples.hpp"

#include <filesystem>
#include <gtest/gtest.h>

class AddShaders : public testing::Test
{
  protected:
    Scratch scratch;

    void configure(const std::string &calls) const
    {
        scratch.write(
            "my game/CMakeLists.txt",
            "cmake_minimum_required(VERSION 3.21)\n"
            "project(game NONE)\n"
            "add_executable(spvkiln::command IMPORTED)\n"
            "set_target_properties(spvkiln::command PROPERTIES IMPORTED_LOCATION ${COMMAND})\n"
            "include(${MODULE})\n" +
                calls);
        scratch.write("my game/lit.frag", "#version 450\n"
                                          "layout(location = 0) out vec4 color;\n"
                                          "void main() { color = vec4(1); }\n");
        scratch.write("my game/mesh.vert", "#version 450\n"
                                           "layout(location = 0) out vec4 unread;\n"
                                           "void main() { unread = gl_Position = vec4(1); }\n");
        Process run =
            run_program({SPVKILN_CMAKE, "-GNinja", "-S", scratch.path("my game"), "-B",
                         scratch.path("build"), "-DCOMMAND=" + build_path("spvkiln"),
                         "-DMODULE=" + source_path("plugin/cmake/spvkilnAddShaders.cmake"),
                         std::string("-DSPVKILN_GLSLANG=") + SPVKILN_GLSLANG});
        ASSERT_EQ(run.status, 0) << run.err;
    }

    void build() const
    {
        Process run = run_program({SPVKILN_CMAKE, "--build", scratch.path("build")});
        ASSERT_EQ(run.status, 0) << run.out;
    }

    std::string assembly(const std::string &cooked) const
    {
        return spvkiln_command({scratch.path("build/" + cooked), "--format=assembly", "-o", "-"})
            .out;
    }
};

TEST_F(AddShaders, TakesEachKindOfEnvironment)
{
    configure("spvkiln_add_shaders(a SOURCES lit.frag TARGET_ENV vulkan1.0)\n"
              "spvkiln_add_shaders(b SOURCES lit.frag TARGET_ENV vulkan1.1spv1.4)\n"
              "spvkiln_add_shaders(c SOURCES lit.frag TARGET_ENV spv1.5)\n"
              "spvkiln_add_shaders(d SOURCES lit.frag TARGET_ENV opengl4.5)\n");
    build();
    EXPECT_HOLDS(assembly("a/lit.frag.spv"), "Version: 1.0");
    EXPECT_HOLDS(assembly("b/lit.frag.spv"), "Version: 1.4");
    EXPECT_HOLDS(assembly("c/lit.frag.spv"), "Version: 1.5");
    EXPECT_HOLDS(assembly("d/lit.frag.spv"), "OriginLowerLeft");
}

TEST_F(AddShaders, FollowsTheFilesThatFlagsName)
{
    std::string flags = scratch.write("my game/flags.txt", "-O\n");
    configure("spvkiln_add_shaders(v SOURCES mesh.vert FLAGS --next-stage f/lit.frag.spv)\n"
              "spvkiln_add_shaders(f SOURCES lit.frag FLAGS -Oconfig=flags.txt)\n");
    build();
    EXPECT_HOLDS(assembly("f/lit.frag.spv"), "OpName %color");
    EXPECT_HOLDS(assembly("v/mesh.vert.spv"), "BuiltIn Position");
    EXPECT_FALSE(contains(assembly("v/mesh.vert.spv"), "Location 0"));

    write_file(flags, "--strip-debug\n");
    std::filesystem::last_write_time(flags, std::filesystem::last_write_time(flags) +
                                                std::chrono::seconds(2));
    build();
    EXPECT_FALSE(contains(assembly("f/lit.frag.spv"), "OpName"));
}
