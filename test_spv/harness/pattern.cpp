// A backtracking search. Only a match that captures a word opens alternatives: without one, the
// earliest line is always the best choice, unless the next check is tied to it.
#include "test_spv/harness/pattern.hpp"

#include <cstring>
#include <functional>
#include <map>
#include <regex.h>
#include <stdexcept>

namespace
{

using Captures = std::map<std::string, std::string>;
using OnMatch = std::function<bool(const Captures &)>;

std::string regex_for(const std::string &word)
{
    std::string regex = "^";
    for (size_t at = 0; at < word.size(); at++) {
        if (word.compare(at, 2, "{{") != 0) {
            regex += strchr(".[()*+?{|^$\\", word[at]) ? "\\" : "";
            regex += word[at];
            continue;
        }
        size_t end = word.find("}}", at);
        if (end == std::string::npos)
            throw std::runtime_error("no }} in " + word + "; a regular expression holds no spaces");
        while (word.compare(end + 1, 2, "}}") == 0)
            end++;
        regex += "(" + word.substr(at + 2, end - at - 2) + ")";
        at = end + 1;
    }
    return regex + "$";
}

class Regex
{
  public:
    explicit Regex(const std::string &pattern)
    {
        if (regcomp(&regex, regex_for(pattern).c_str(), REG_EXTENDED | REG_NOSUB) != 0)
            throw std::runtime_error("bad regular expression in " + pattern);
    }
    Regex(const Regex &) = delete;
    Regex &operator=(const Regex &) = delete;

    ~Regex()
    {
        regfree(&regex);
    }

    bool matches(const std::string &word) const
    {
        return regexec(&regex, word.c_str(), 0, nullptr, 0) == 0;
    }

  private:
    regex_t regex;
};

bool word_matches(const std::string &pattern, const std::string &word)
{
    if (!contains(pattern, "{{"))
        return pattern == "_" || pattern == word;
    static std::map<std::string, Regex> compiled;
    return compiled.try_emplace(pattern, pattern).first->second.matches(word);
}

// Offers each way in which pattern[p...] matches at line[w] until `accept` takes one.
bool match_at(const Strings &pattern, size_t p, const Strings &line, size_t w,
              const Captures &captures, const OnMatch &accept)
{
    if (p == pattern.size())
        return accept(captures);
    const std::string &word = pattern[p];
    if (word == "$")
        return w == line.size() && accept(captures);
    if (word == "...")
        return match_at(pattern, p + 1, line, w, captures, accept) ||
               (w < line.size() && match_at(pattern, p, line, w + 1, captures, accept));
    if (w == line.size())
        return false;
    if (word.compare(0, 2, "[[") != 0)
        return word_matches(word, line[w]) &&
               match_at(pattern, p + 1, line, w + 1, captures, accept);
    Captures more = captures;
    return more.emplace(word, line[w]).first->second == line[w] &&
           match_at(pattern, p + 1, line, w + 1, more, accept);
}

class Search
{
  public:
    Search(const std::vector<Check> &all, const std::string &text) : checks(all)
    {
        for (const std::string &line : split_lines(text))
            lines.push_back(split_words(line));
        for (const Check &check : checks)
            patterns.push_back(Strings{"..."} + split_words(check.pattern));
    }

    std::string first_unmet()
    {
        return satisfy(0, 0, {}) ? "" : checks[furthest].source + detail;
    }

  private:
    const std::vector<Check> &checks;
    std::vector<Strings> lines;
    std::vector<Strings> patterns;
    size_t furthest = 0;
    std::string detail;

    int count(size_t check, size_t from, size_t to, const Captures &captures) const
    {
        int found = 0;
        for (size_t line = from; line < to; line++)
            found += match_at(patterns[check], 0, lines[line], 0, captures,
                              [](const Captures &) { return true; });
        return found;
    }

    bool fail(size_t check, const std::string &why)
    {
        if (check >= furthest) {
            furthest = check;
            detail = " (" + why + ")";
        }
        return false;
    }

    bool is_positioned(size_t check) const
    {
        return checks[check].kind == Check::ORDERED || checks[check].kind == Check::NEXT;
    }

    // The CHECK-NOTs between `check` and the positioned check before it, over those lines.
    bool gap_is_clear(size_t check, size_t from, size_t to, const Captures &captures)
    {
        for (size_t i = check; i-- > 0 && !is_positioned(i);)
            if (checks[i].kind == Check::NOT_BETWEEN && count(i, from, to, captures) > 0) {
                furthest = i;
                return fail(i, "a line matches");
            }
        return true;
    }

    bool place(size_t check, size_t cursor, const Captures &captures)
    {
        bool ordered = is_positioned(check);
        bool is_tied = check + 1 < checks.size() && checks[check + 1].kind == Check::NEXT;
        size_t end = checks[check].kind == Check::NEXT ? cursor + 1 : lines.size();
        bool satisfied = false;
        bool matched = false;
        for (size_t line = ordered ? cursor : 0; line < std::min(end, lines.size()); line++) {
            auto accept = [&](const Captures &more) {
                matched = true;
                satisfied = (!ordered || gap_is_clear(check, cursor, line, more)) &&
                            satisfy(check + 1, ordered ? line + 1 : cursor, more);
                return satisfied || (more.size() == captures.size() && !is_tied);
            };
            if (match_at(patterns[check], 0, lines[line], 0, captures, accept))
                return satisfied;
        }
        return !matched && fail(check, "no line matches");
    }

    bool satisfy(size_t check, size_t cursor, const Captures &captures)
    {
        if (check == checks.size())
            return gap_is_clear(check, cursor, lines.size(), captures);
        if (checks[check].kind == Check::NOT_BETWEEN)
            return satisfy(check + 1, cursor, captures);
        if (checks[check].kind != Check::COUNT)
            return place(check, cursor, captures);
        int found = count(check, 0, lines.size(), captures);
        if (found != checks[check].count)
            return fail(check, std::to_string(found) + " lines match");
        return satisfy(check + 1, cursor, captures);
    }
};

} // namespace

std::string first_unmet(const std::vector<Check> &checks, const std::string &text)
{
    return Search(checks, text).first_unmet();
}
