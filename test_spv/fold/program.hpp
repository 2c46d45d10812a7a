// Straight-line compute shaders that both a device and the constant evaluator can run. Each
// workgroup reads its own row of 64-bit slots at binding 0 and writes one at binding 1.
#pragma once

#include "test_spv/support/spirv.hpp"

#include <set>

using Slots = std::vector<uint64_t>;

struct Type {
    char kind; // 'u', 'i', 'f' or 'b'
    unsigned width, lanes = 1, columns = 1;
    unsigned pairs = 0;   // how many structs of two such members enclose it
    bool is_twin = false; // the structs are a second, logically matching set

    Type scalar() const;
    Type with_kind(char other) const;
    Type with_lanes(unsigned count) const;
    Type with_pairs(unsigned count) const;
    std::string name() const;
};

struct Id {
    std::string name;
    Type type;
};

struct Results {
    Slots values;
    std::vector<bool> known;
};

class Program
{
  public:
    std::vector<Type> inputs, outputs; // the scalar type of each slot

    Id input(Type type);
    void output(const Id &value);
    Id constant(Type type, const Slots &lanes);
    Id zero(Type type);
    // `operation` is an opcode without "Op", or "GLSL" and a function's name.
    Id add(Type type, const std::string &operation, const std::vector<Id> &arguments,
           const std::string &literals = "");

    std::string text(bool lists_buffers = false) const; // as SPIR-V 1.4 and later want
    Results evaluate(const Words &module, const Slots &rows) const;

  private:
    std::string declare(Type type);
    Id slot_pointer(const std::string &buffer, size_t slot);

    std::set<std::string> declared;
    std::string globals, body;
    unsigned next_id = 0;
};

uint64_t float_bits(double value, unsigned width);
double float_from_bits(uint64_t bits, unsigned width);
// Zero, one, the extremes, the shift counts around the width, and their neighbours.
Slots integer_edges(unsigned width);
