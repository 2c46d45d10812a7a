// The flags that --help lists, so that a new pass is tested without being named here.
#pragma once

#include "test_spv/support/spirv.hpp"

// Those in the sections whose title starts with `title`, but for any that needs an argument.
Strings flags_under(const std::string &title);

Strings single_optimizer_flags(); // without -O and -Os
