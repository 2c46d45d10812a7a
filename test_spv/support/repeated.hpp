// Long modules for tests of growth, written as one line many times.
#pragma once

#include <string>

// The text `count` times, with its number for each '#' and the next number for each '@'.
inline std::string repeated(const std::string &text, int count)
{
    std::string all;
    for (int i = 0; i < count; i++) {
        for (char c : text)
            all += c == '#' || c == '@' ? std::to_string(i + (c == '@')) : std::string(1, c);
        all += '\n';
    }
    return all;
}
