// Patterns over the words of a disassembly. test_spv/README.md gives the syntax.
#pragma once

#include "test_spv/support/host.hpp"

struct Check {
    enum Kind {
        ORDERED,
        NEXT,
        NOT_BETWEEN,
        ANYWHERE,
        COUNT,
    };
    Kind kind;
    std::string pattern;
    int count = 0;
    std::string source; // the line of the case that asked for it
};

// "" if some choice of captures satisfies every check; else the furthest check that failed.
std::string first_unmet(const std::vector<Check> &checks, const std::string &text);
