#include "test_spv/optimize/flags.hpp"

#include <stdexcept>

Strings flags_under(const std::string &title)
{
    Strings flags;
    bool is_wanted = false;
    for (const std::string &line :
         split_lines(run_program({build_path("spvkiln"), "--help"}).out)) {
        if (line.rfind("  -", 0) != 0) {
            is_wanted = line.rfind(' ', 0) == 0 ? is_wanted : line.rfind(title, 0) == 0;
            continue;
        }
        std::string flag = split_words(line)[0];
        flag = flag.substr(0, flag.find('['));
        if (is_wanted && !contains(flag, "="))
            flags.push_back(flag);
    }
    if (flags.empty())
        throw std::runtime_error("--help has no flags under " + title);
    return flags;
}

Strings single_optimizer_flags()
{
    Strings flags;
    for (const std::string &flag : flags_under("Optimization")) {
        if (flag.rfind("--", 0) == 0)
            flags.push_back(flag);
    }
    return flags;
}
