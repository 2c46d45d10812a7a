// The verifier's tests are lines of assembly set into one shader that declares the usual types.
// Khronos' validator must agree with each verdict, which keeps the lines honest.
#pragma once

#include "test_spv/support/spirv.hpp"

struct Snippet {
    const char *code;
    const char *cause; // part of the message; "" if the code is right
};

// The parts of the shader. `body` starts and ends in an open block of main.
struct Parts {
    std::string globals, body, functions, preamble;
};

Words shader_of(const Parts &parts);
void expect_verdict(const Parts &parts, const std::string &cause);
void expect_verdicts(std::string Parts::*place, const std::vector<Snippet> &snippets);
