// Making, rewriting and judging modules, for tests. An `env` is spelled as --target-env spells it.
#pragma once

#include "test_spv/support/host.hpp"

#include <cstdint>

using Words = std::vector<uint32_t>;

Words words_of(const std::string &bytes);
std::string bytes_of(const Words &words);

// These throw when the source is wrong.
Words assemble(const std::string &text, const std::string &env = "vulkan1.1");
std::string disassemble(const Words &module);

// Assembles a .spvasm file. Any other goes to glslang with `options`, and the result is cached.
Words compile_file(const std::string &path, const std::string &env = "vulkan1.1",
                   const Strings &options = {});

// What Khronos' validator objects to; "" if nothing. It heeds the validator's flags among `flags`.
std::string validation_error(const Words &module, const std::string &env = "vulkan1.1",
                             const Strings &flags = {});

// Whether SPIRV-Tools predates the rules and extensions that some tests rely on.
bool tools_are_old();

// One run of the library. A refused flag fails it too.
struct Rewrite {
    bool ok = false;
    Words words;
    std::string messages;
    std::string log;
    std::string report;
};
Rewrite rewrite(const Words &module, const Strings &flags);
Rewrite rewrite_bytes(const std::string &file, const Strings &flags);
