// The shaders of examples/, compiled: realistic inputs for the tests that need any.
#pragma once

#include "test_spv/support/spirv.hpp"

std::vector<Words> example_modules(const Strings &glslang_options = {});
