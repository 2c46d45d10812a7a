// Modules of a chosen size, as assembly, for testing limits and budgets.
#pragma once

#include "test_spv/support/spirv.hpp"

// `pattern` for i from 1 to `count`, with i in place of each # and i - 1 in place of each @.
std::string repeat(size_t count, const std::string &pattern);

// A compute shader with %void, %bool, %uint, %one, the function type %fn, the pointer type %local,
// and a buffer word %out whose value %x and %condition come from. `body` ends in an open block.
std::string shader(const std::string &globals, const std::string &body,
                   const std::string &functions = "", const std::string &preamble = "");

std::string nested_selections(size_t depth);
std::string nested_loops(size_t depth, size_t trips);
std::string nested_arrays(size_t depth); // of types, counting the scalar and the pointer
std::string nested_calls(size_t depth, size_t calls_each); // counting main
std::string wide_struct(size_t members);
std::string doubling_structs(size_t depth);
std::string huge_array();
std::string long_chain(size_t instructions);
std::string decorated_by_group(size_t targets, size_t decorations);
std::string phis_after_switch(size_t cases, size_t phis); // every case leads to the merge block

// The presets, as lists of flags. The first is empty.
std::vector<Strings> whole_pipelines();
