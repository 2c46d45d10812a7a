#include "test_spv/support/host.hpp"

#include <algorithm>
#include <fcntl.h>
#include <filesystem>
#include <fstream>
#include <spawn.h>
#include <sstream>
#include <sys/wait.h>
#include <unistd.h>

namespace fs = std::filesystem;

Strings split_words(const std::string &text)
{
    Strings words;
    std::istringstream stream(text);
    for (std::string word; stream >> word;)
        words.push_back(word);
    return words;
}

Strings split_lines(const std::string &text)
{
    Strings lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);)
        lines.push_back(line);
    return lines;
}

Strings operator+(Strings first, const Strings &second)
{
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

bool contains(const std::string &text, const std::string &part)
{
    return text.find(part) != std::string::npos;
}

std::string read_file(const std::string &path)
{
    std::ifstream file(path, std::ios::binary);
    if (!file)
        throw std::runtime_error("cannot read " + path);
    std::ostringstream bytes;
    bytes << file.rdbuf();
    return bytes.str();
}

void write_file(const std::string &path, const std::string &bytes)
{
    fs::create_directories(fs::path(path).parent_path());
    if (!(std::ofstream(path, std::ios::binary) << bytes))
        throw std::runtime_error("cannot write " + path);
}

bool file_exists(const std::string &path)
{
    return fs::exists(path);
}

Strings files_under(const std::string &folder)
{
    Strings files;
    for (const fs::directory_entry &entry : fs::recursive_directory_iterator(folder))
        if (entry.is_regular_file())
            files.push_back(entry.path().lexically_relative(folder));
    std::sort(files.begin(), files.end());
    return files;
}

std::string source_path(const std::string &relative)
{
    return SPVKILN_SOURCE_DIR "/" + relative;
}

std::string build_path(const std::string &relative)
{
    return SPVKILN_BUILD_DIR "/" + relative;
}

Scratch::Scratch() : folder(fs::temp_directory_path() / "spvkiln-test-XXXXXX")
{
    if (!mkdtemp(folder.data()))
        throw std::runtime_error("cannot make " + folder);
}

Scratch::~Scratch()
{
    std::error_code ignored;
    fs::remove_all(folder, ignored);
}

std::string Scratch::path(const std::string &name) const
{
    return name.empty() ? folder : folder + "/" + name;
}

std::string Scratch::write(const std::string &name, const std::string &bytes) const
{
    write_file(path(name), bytes);
    return path(name);
}

Process run_program(const Strings &command, const std::string &input)
{
    Scratch streams;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 0, streams.write("in", input).c_str(), O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, 1, streams.write("out", "").c_str(), O_WRONLY, 0);
    posix_spawn_file_actions_addopen(&actions, 2, streams.write("err", "").c_str(), O_WRONLY, 0);

    std::vector<char *> arguments;
    for (const std::string &argument : command)
        arguments.push_back(const_cast<char *>(argument.c_str()));
    arguments.push_back(nullptr);

    pid_t child = 0;
    int error = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    int status = 0;
    if (error || waitpid(child, &status, 0) != child)
        throw std::runtime_error("cannot run " + command[0]);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
            read_file(streams.path("out")), read_file(streams.path("err"))};
}

Strings flags_in_help(const std::string &help)
{
    Strings flags;
    for (const std::string &line : split_lines(help))
        if (line.compare(0, 3, "  -") == 0)
            flags.push_back(line.substr(2, line.find_first_of(" =[,", 2) - 2));
    return flags;
}

Strings json_outline(const std::string &json)
{
    const char *program = R"(
import json, sys
def paths(at, value):
    if isinstance(value, dict):
        return {path for key in value for path in paths(f"{at}.{key}", value[key])}
    if isinstance(value, list):
        return {path for item in value for path in paths(at + "[]", item)}
    return {f"{at}:{type(value).__name__}"}
print(*sorted(paths("", json.load(sys.stdin.buffer))), sep="\n"))";
    return split_lines(run_program({"python3", "-c", program}, json).out);
}

Strings exported_symbols(const std::string &library)
{
    Strings nm = {"env", "LC_ALL=C", "nm", "--defined-only", "--format=just-symbols"};
    bool is_archive = library.substr(library.size() - 2) == ".a";
    Strings names;
    for (const std::string &name :
         split_words(run_program(nm + Strings{is_archive ? "-g" : "-D", library}).out))
        if (name.compare(0, 2, "__") != 0) // a sanitizer's
            names.push_back(name);
    return names;
}
