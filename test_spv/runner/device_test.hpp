// A fixture for tests that run spvkiln-run, always with Khronos' validation layer on.
#pragma once

#include "test_spv/support/spirv.hpp"

#include <cstring>
#include <gtest/gtest.h>

enum Status {
    SAME = 0,
    DIFFERENT = 1,
    ERROR = 2,
    NOT_JUDGED = 77
};

class DeviceTest : public testing::Test
{
  protected:
    Scratch scratch;

    void SetUp() override; // skips where there is no device

    // These return the path of a binary. `stage` is "comp", "vert", ...; the source has no
    // #version.
    std::string glsl(const std::string &stage, const std::string &source,
                     const std::string &env = "vulkan1.1");
    std::string spvasm(const std::string &text);
    std::string rewritten(const std::string &path, const Strings &flags);

    static Process run(const std::string &command, const Strings &arguments);
    // Compares the shader with its word VARIANT replaced by each of the two texts.
    Process diff_variants(const std::string &stage, const std::string &source,
                          const std::string &first, const std::string &second,
                          const Strings &options = {}, const std::string &env = "vulkan1.1");

    // Runs a module; `dumped` then reads what it left.
    void exec(const std::string &path, const Strings &options = {});

    template <class T> std::vector<T> dumped(const std::string &name) const
    {
        std::string bytes = read_file(scratch.path("dump/" + name));
        std::vector<T> values(bytes.size() / sizeof(T));
        memcpy(values.data(), bytes.data(), values.size() * sizeof(T));
        return values;
    }

    // The option that gives these values to "SET:BINDING".
    template <class T> std::string buffer(const std::string &binding, const std::vector<T> &values)
    {
        std::string bytes(reinterpret_cast<const char *>(values.data()), values.size() * sizeof(T));
        return "--buffer=" + binding + "=" + save(bytes, ".bin");
    }

  private:
    int files = 0;
    std::string save(const std::string &bytes, const std::string &suffix);
};

// Whether the process ended so, and printed each of the parts.
testing::AssertionResult ended(const Process &process, int status, const Strings &parts = {});

#define SKIP_IF_LACKING(process) \
    if (contains((process).out, "(missing feature)")) \
    GTEST_SKIP() << (process).out
