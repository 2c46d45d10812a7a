// What the comments of a case ask for. test_spv/README.md gives the syntax.
#pragma once

#include "test_spv/harness/pattern.hpp"

#include <cstdint>
#include <optional>

struct Value {
    enum Kind {
        EXACT,
        FLOAT,
        ANY,
    };
    Kind kind;
    uint32_t bits;
};

struct BufferWords {
    std::string name; // of a stage's outputs, in place of a set and a binding
    uint32_t set = 0;
    uint32_t binding = 0;
    uint32_t first = 0;
    std::vector<Value> values;
};

// The assertions that follow one or more `flags:` lines.
struct Expectations {
    std::vector<Strings> flag_lists;
    std::vector<Check> checks;
    std::vector<Check> log_checks;
    std::vector<Strings> same_as;
    Strings refusals;
    Strings warnings;
    Strings report_parts;
    std::vector<BufferWords> inputs;
    std::vector<BufferWords> outputs;
    std::optional<Strings> peer_flags;
    uint32_t groups = 1;
    bool differs = false;
    std::string not_judged; // the runner's name for why it cannot compare; empty if it can
    int assertions = 0;
    bool is_closed = false; // a line other than `flags:` was seen
};

struct CaseFile {
    std::string env = "vulkan1.1";
    Strings compile_options;
    bool input_is_valid = true;
    std::string older_tools; // why they cannot run it, if they cannot
    std::vector<Expectations> runs;
};

// Throws on a line that it does not understand, and on a run that asserts nothing.
CaseFile parse_case(const std::string &text);
