#include "test_spv/harness/case_file.hpp"

#include <cstring>
#include <stdexcept>

namespace
{

Value parse_value(const std::string &text)
{
    if (text == "_")
        return {Value::ANY, 0};
    size_t used = 0;
    Value value = {contains(text, ".") ? Value::FLOAT : Value::EXACT, 0};
    if (value.kind == Value::FLOAT) {
        float number = std::stof(text, &used);
        memcpy(&value.bits, &number, sizeof number);
    } else {
        value.bits = static_cast<uint32_t>(std::stoll(text, &used, 0));
    }
    if (used != text.size())
        throw std::invalid_argument("not a number");
    return value;
}

BufferWords parse_buffer(const std::string &place, const std::string &text)
{
    BufferWords buffer;
    size_t plus = place.find('+');
    if (plus != std::string::npos)
        buffer.first = static_cast<uint32_t>(std::stoul(place.substr(plus + 1)));
    if (islower(place[0]))
        buffer.name = place.substr(0, plus);
    else if (sscanf(place.c_str(), "%u:%u", &buffer.set, &buffer.binding) < 2)
        throw std::invalid_argument("expected SET:BINDING");
    for (const std::string &word : split_words(text)) {
        size_t star = word.find('*');
        size_t times = star == std::string::npos ? 1 : std::stoul(word.substr(star + 1));
        buffer.values.insert(buffer.values.end(), times, parse_value(word.substr(0, star)));
    }
    return buffer;
}

bool add_check(Expectations &run, const std::string &key, const std::string &text)
{
    Check check = {Check::COUNT, text, 0, key + ": " + text};
    if (key == "CHECK")
        check.kind = Check::ORDERED;
    else if (key == "CHECK-NEXT")
        check.kind = Check::NEXT;
    else if (key == "CHECK-NOT")
        check.kind = Check::NOT_BETWEEN;
    else if (key == "HAS" || key == "LOG")
        check.kind = Check::ANYWHERE;
    else if (key != "ABSENT" && sscanf(key.c_str(), "COUNT-%d", &check.count) != 1)
        return false;
    (key == "LOG" ? run.log_checks : run.checks).push_back(check);
    return true;
}

void add_assertion(Expectations &run, const Strings &key, const std::string &text)
{
    const std::string &name = key[0];
    if (name == "UNCHANGED")
        run.same_as.emplace_back();
    else if (text.empty())
        throw std::invalid_argument("nothing follows the colon");
    else if (name == "SAME-AS")
        run.same_as.push_back(split_words(text));
    else if (name == "REFUSED")
        run.refusals.push_back(text);
    else if (name == "WARNING")
        run.warnings.push_back(text);
    else if (name == "REPORT")
        run.report_parts.push_back(text);
    else if (name == "PEER")
        run.peer_flags = split_words(text);
    else if (name == "WORDS")
        run.outputs.push_back(parse_buffer(key.back(), text));
    else if (!add_check(run, name, text))
        throw std::invalid_argument("unknown assertion");
    run.assertions++;
}

void add_to_run(CaseFile &file, const Strings &key, const std::string &text)
{
    if (file.runs.empty())
        throw std::invalid_argument("no `flags:` line comes before it");
    Expectations &run = file.runs.back();
    run.is_closed = true;
    if (key[0] == "BUFFER" && !isdigit(key.back()[0]))
        throw std::invalid_argument("expected SET:BINDING");
    if (key[0] == "BUFFER")
        run.inputs.push_back(parse_buffer(key.back(), text));
    else if (key[0] == "GROUPS")
        run.groups = static_cast<uint32_t>(std::stoul(text));
    else if (key[0] == "DIFFERS")
        run.differs = true;
    else if (key[0] == "NOT-JUDGED")
        run.not_judged = text.substr(0, text.find('.'));
    else
        add_assertion(run, key, text);
}

bool is_shouted(const Strings &key, bool has_colon)
{
    if (key[0] == "WORDS" || key[0] == "BUFFER")
        return true;
    if (!has_colon)
        return key.size() == 1 && key[0] == "UNCHANGED";
    return key.size() == 1 && key[0].size() > 2 && isupper(key[0][0]) &&
           key[0].find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ-0123456789") == std::string::npos;
}

void parse_comment(CaseFile &file, const std::string &comment)
{
    size_t colon = (comment + " ").find(": ");
    Strings key = split_words(comment.substr(0, colon));
    if (key.empty())
        return;
    std::string text = colon < comment.size() ? comment.substr(colon + 1) : "";
    text.erase(0, text.find_first_not_of(' '));

    if (key == Strings{"env"}) {
        file.env = split_words(text).at(0);
    } else if (key == Strings{"compile"}) {
        file.compile_options = split_words(text);
    } else if (key == Strings{"older-tools"}) {
        file.older_tools = text;
    } else if (key == Strings{"input"}) {
        file.input_is_valid = text.compare(0, 7, "invalid") != 0;
    } else if (key == Strings{"flags"}) {
        if (file.runs.empty() || file.runs.back().is_closed)
            file.runs.emplace_back();
        file.runs.back().flag_lists.push_back(split_words(text));
    } else if (is_shouted(key, colon != std::string::npos)) {
        add_to_run(file, key, text);
    }
}

} // namespace

CaseFile parse_case(const std::string &text)
{
    CaseFile file;
    for (std::string line : split_lines(text)) {
        line.erase(0, line.find_first_not_of(" \t"));
        try {
            if (line.compare(0, 1, ";") == 0 || line.compare(0, 2, "//") == 0)
                parse_comment(file, line.substr(line[0] == ';' ? 1 : 2));
        } catch (const std::logic_error &error) {
            throw std::runtime_error(line + ": " + error.what());
        }
    }
    if (file.runs.empty())
        throw std::runtime_error("the case has no `flags:` line");
    for (const Expectations &run : file.runs)
        if (run.assertions == 0)
            throw std::runtime_error("a `flags:` line has no assertion below it");
    return file;
}
