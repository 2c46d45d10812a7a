// Files and child processes, for tests. Failures throw, which fails the test that met them.
#pragma once

#include <string>
#include <vector>

using Strings = std::vector<std::string>;

Strings split_words(const std::string &text);
Strings split_lines(const std::string &text);
Strings operator+(Strings first, const Strings &second);
bool contains(const std::string &text, const std::string &part);
Strings flags_in_help(const std::string &help); // those that start a line of a --help text

std::string read_file(const std::string &path);
void write_file(const std::string &path, const std::string &bytes); // makes its folders too
bool file_exists(const std::string &path);
Strings files_under(const std::string &folder); // relative to it, sorted

std::string source_path(const std::string &relative);
std::string build_path(const std::string &relative);

// An empty folder, removed with all that it holds.
class Scratch
{
  public:
    Scratch();
    ~Scratch();
    Scratch(const Scratch &) = delete;
    Scratch &operator=(const Scratch &) = delete;

    std::string path(const std::string &name = "") const;
    std::string write(const std::string &name, const std::string &bytes) const; // its path

  private:
    std::string folder;
};

struct Process {
    int status; // the exit code, or 128 plus the signal
    std::string out;
    std::string err;
};

// Each path to a value in a JSON text, with its type, sorted: ".modules[].ok:bool".
Strings json_outline(const std::string &json);

// What a shared library or an archive offers to the linker, sorted.
Strings exported_symbols(const std::string &library);

// Runs a program found on the PATH, with no shell; `env NAME=VALUE ...` sets variables.
Process run_program(const Strings &command, const std::string &input = "");
