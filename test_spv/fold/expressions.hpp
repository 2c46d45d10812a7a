// Random expressions, dense in the shapes that the folding rules look for.
#pragma once

#include "test_spv/fold/program.hpp"

#include <map>
#include <random>

using std::string;
using std::to_string;

enum Floats {
    NO_FLOATS,
    EXACT_FLOATS,
    FAST_FLOATS
};

class Expressions
{
  public:
    Program program;

    // With fast floats, nothing jumps on a computed float, so that a rounding stays a small error.
    Expressions(unsigned seed, Floats floats, bool is_1_4)
        : random(seed), has_logical_copies(is_1_4), has_floats(floats != NO_FLOATS),
          is_exact(floats != FAST_FLOATS)
    {
    }

    void add_root()
    {
        unsigned width = pick<unsigned>({32, 32, 32, 64, 16, 8});
        char kind = has_floats && below(4) ? 'f' : pick<char>({'u', 'u', 'i', 'b'});
        recent.clear();
        usual_width = width;
        program.output(any(valid({kind, width, pick<unsigned>({1, 1, 1, 2, 3, 4})}), 2 + below(3)));
    }

    uint64_t edge(Type type)
    {
        if (type.kind == 'f')
            return float_bits(pick<double>({0, -0.0, 1, 1, -1, 2, 0.5, -0.25, 4, 3}), type.width);
        return type.kind == 'b' ? below(2) : pick(integer_edges(type.width));
    }

  private:
    std::mt19937 random;
    bool has_logical_copies, has_floats, is_exact;
    unsigned usual_width = 32;
    std::map<string, std::vector<Id>> inputs, recent;

    unsigned below(size_t limit)
    {
        return random() % limit;
    }

    template <typename T> T pick(const std::vector<T> &choices)
    {
        return choices[below(choices.size())];
    }

    string one_of(const string &names)
    {
        return pick(split_words(names));
    }

    // Halves lose too much to compare within a tolerance.
    Type valid(Type type) const
    {
        if (type.kind == 'b' || (type.kind == 'f' && type.width < (is_exact ? 16 : 32)))
            type.width = 32;
        return type;
    }

    Type either_sign(Type type)
    {
        return below(5) ? type : type.with_kind(pick<char>({'u', 'i'}));
    }

    Id constant(Type type)
    {
        Slots lanes(type.lanes, edge(type));
        for (size_t i = 1; i < lanes.size() && below(3) == 0; i++)
            lanes[i] = edge(type);
        return program.constant(type, lanes);
    }

    // A vector passes through an operation, or the rules would see only its scalars.
    Id variable(Type type)
    {
        std::vector<Id> &made = inputs[type.name()];
        if (made.size() < 2) {
            made.push_back(program.input(type));
            if (type.lanes > 1)
                made.back() = program.add(type,
                                          type.kind == 'f'   ? "GLSLFSign"
                                          : type.kind == 'b' ? "LogicalNot"
                                                             : "GLSLSAbs",
                                          {made.back()});
        }
        return pick(made);
    }

    Id any(Type type, unsigned depth)
    {
        std::vector<Id> earlier = recent[type.name()];
        if (!earlier.empty() && below(6) == 0)
            return pick(earlier);
        if (depth == 0 || below(5) == 0)
            return below(2) ? constant(type) : variable(type);
        depth--;
        Id made = below(24) == 0                       ? member(type, 3 + below(3))
                  : below(type.lanes > 1 ? 2 : 8) == 0 ? moved(type, depth)
                  : type.kind == 'b'                   ? boolean(type, depth)
                  : type.kind == 'f'                   ? real(type, depth)
                                                       : integer(type, depth);
        recent[type.name()].push_back(made);
        return made;
    }

    Id binary(Type type, const string &operation, Type left, Type right, unsigned depth)
    {
        Id x = any(left, depth);
        return program.add(type, operation, {x, below(3) ? any(right, depth) : constant(right)});
    }

    string path(unsigned length)
    {
        string indices;
        while (length--)
            indices += one_of("0 1") + " ";
        return indices;
    }

    Id member(Type type, unsigned depth)
    {
        unsigned length = 1 + below(2);
        return program.add(type, "CompositeExtract",
                           {nested(type.with_pairs(type.pairs + length), depth)}, path(length));
    }

    // A member of it is read, and a select is all that keeps it from folding to that member.
    Id nested(Type type, unsigned depth)
    {
        if (type.pairs == 0)
            return any(type, 0);
        Type part = type.with_pairs(type.pairs - 1), twin = type;
        twin.is_twin = !type.is_twin;
        if (depth-- == 0)
            return below(2) ? program.zero(type)
                            : program.add(type, "CompositeConstruct",
                                          {nested(part, 0), nested(part, 0)});
        unsigned length = 1 + below(type.pairs);
        switch (below(has_logical_copies ? 8 : 5)) {
        case 0:
            return type.pairs < 3 ? member(type, depth) : nested(type, depth);
        case 1:
            return program.add(type, "CompositeConstruct",
                               {nested(part, depth), nested(part, depth)});
        case 2:
            return rebuilt(type, nested(below(2) ? twin : type, depth));
        case 5:
            return program.add(type, "CopyLogical", {nested(twin, depth)});
        case 6:
        case 7:
            return program.add(type, "Select",
                               {variable({'b', 32}), nested(type, depth), nested(type, depth / 2)});
        default:
            return program.add(
                type, "CompositeInsert",
                {nested(type.with_pairs(type.pairs - length), depth / 2), nested(type, depth)},
                path(length));
        }
    }

    // Member by member, and now and then with the wrong one.
    Id rebuilt(Type type, const Id &source)
    {
        if (type.pairs == 0)
            return source;
        std::vector<Id> parts;
        for (const char *index : {"0", "1"})
            parts.push_back(
                rebuilt(type.with_pairs(type.pairs - 1),
                        program.add(source.type.with_pairs(type.pairs - 1), "CompositeExtract",
                                    {source}, below(8) ? index : "0")));
        return program.add(type, "CompositeConstruct", parts);
    }

    Id moved(Type type, unsigned depth)
    {
        Type other = type.with_lanes(2 + below(3)), condition = {'b', 32, type.lanes};
        if (below(type.lanes > 1 ? 5 : 2) == 0)
            return program.add(type, "Select",
                               {any(condition, depth), any(type, depth / 2), any(type, depth / 2)});
        if (type.lanes == 1)
            return program.add(type, "CompositeExtract", {any(other, depth + 1)},
                               to_string(below(other.lanes)));
        if (below(3) == 0)
            return program.add(type, "CompositeInsert",
                               {any(type.scalar(), depth), any(type, depth + below(2))},
                               to_string(below(type.lanes)));
        if (below(2))
            return constructed(type, depth);
        Type second = type.with_lanes(2 + below(3));
        string picks;
        for (unsigned i = 0; i < type.lanes; i++)
            picks += " " + to_string(below(other.lanes + below(2) * second.lanes));
        return program.add(type, "VectorShuffle", {any(other, depth), any(second, depth)}, picks);
    }

    Id constructed(Type type, unsigned depth)
    {
        Type part = type.scalar();
        if (below(4) == 0)
            return program.add(type, "CompositeConstruct",
                               std::vector<Id>(type.lanes, any(part, depth)));
        std::vector<Id> parts;
        Id source = any(type.with_lanes(2 + below(3)), depth);
        for (unsigned filled = 0; filled < type.lanes; filled += parts.back().type.lanes) {
            unsigned room = type.lanes - std::max(filled, 1U);
            if (below(2))
                parts.push_back(
                    program.add(part, "CompositeExtract", {source},
                                to_string((below(2) ? filled : below(4)) % source.type.lanes)));
            else
                parts.push_back(any(type.with_lanes(1 + below(room)), depth));
        }
        return program.add(type, "CompositeConstruct", parts);
    }

    Id boolean(Type type, unsigned depth)
    {
        Type number = {pick<char>({'u', 'i'}), usual_width, type.lanes};
        switch (below(6) + (has_floats ? below(2) : 1)) {
        case 1:
            return program.add(type, "LogicalNot", {any(type, depth)});
        case 0:
            number = valid(number.with_kind('f'));
            return binary(type, one_of("FOrd FUnord") + relation(), number, number,
                          is_exact ? depth : 0);
        case 2:
            if (type.lanes == 1)
                return program.add(type, one_of("Any All"),
                                   {any(type.with_lanes(2 + below(2)), depth)});
            [[fallthrough]];
        case 3:
        case 4:
            return binary(
                type,
                one_of("LogicalAnd LogicalOr LogicalAnd LogicalOr LogicalEqual LogicalNotEqual"),
                type, type, depth + below(2));
        default:
            string name = relation();
            return binary(type, (contains(name, "Than") ? one_of("U S") : "I") + name, number,
                          number, depth);
        }
    }

    string relation()
    {
        return one_of("Equal NotEqual LessThan LessThanEqual GreaterThan GreaterThanEqual");
    }

    Id converted(Type type, unsigned depth)
    {
        Type from = {pick<char>({'u', 'i'}), pick<unsigned>({8, 16, 32, 64}), type.lanes};
        if (has_floats && below(4) == 0)
            return program.add(type, type.kind == 'u' ? "ConvertFToU" : "ConvertFToS",
                               {any(valid(from.with_kind('f')), is_exact ? depth : 0)});
        if (below(2) || from.width == type.width)
            return program.add(type, "Bitcast",
                               {any(type.with_kind(type.kind == 'u' ? 'i' : 'u'), depth)});
        return program.add(type, type.kind == 'u' && below(2) ? "UConvert" : "SConvert",
                           {any(from, depth)});
    }

    Id integer(Type type, unsigned depth)
    {
        Type left = either_sign(type), right = either_sign(type);
        switch (below(12)) {
        case 0:
            return program.add(type, one_of("SNegate SNegate Not Not GLSLSAbs"),
                               {any(left, depth)});
        case 1:
            return converted(type, depth);
        case 2:
            return binary(type, one_of(type.kind == 'u' ? "UDiv UMod" : "SDiv SRem SMod"), type,
                          type, depth);
        case 3:
            return binary(type, one_of("GLSLUMin GLSLUMax GLSLSMin GLSLSMax"), type, type, depth);
        case 4:
        case 5:
            return binary(type, one_of("ShiftLeftLogical ShiftRightLogical ShiftRightArithmetic"),
                          left, right, depth);
        case 6:
        case 7:
            return binary(type, one_of("BitwiseAnd BitwiseAnd BitwiseOr BitwiseXor"), left, right,
                          depth);
        case 8:
            if (type.width == 32 && below(2))
                return program.add(
                    type, one_of("BitFieldUExtract BitFieldSExtract"),
                    {any(type, depth), constant(type.scalar()), constant(type.scalar())});
            return program.add(type, one_of("GLSLUClamp GLSLSClamp"),
                               {any(type, depth), constant(type), constant(type)});
        default:
            return binary(type, one_of("IAdd IAdd ISub ISub IMul"), left, right, depth);
        }
    }

    Id real(Type type, unsigned depth)
    {
        Type vector = type.with_lanes(2 + below(2)), from = {'i', 32, type.lanes};
        switch (below(12)) {
        case 0:
        case 1:
            return program.add(type,
                               one_of(is_exact ? "FNegate FNegate GLSLFAbs GLSLFloor"
                                               : "FNegate FNegate GLSLFAbs"),
                               {any(type, depth)});
        case 2:
            return binary(type, one_of("GLSLFMin GLSLFMax"), type, type, depth);
        case 3:
            return program.add(type, one_of("GLSLFMix GLSLFma GLSLFClamp"),
                               {any(type, depth), any(type, depth / 2), any(type, depth / 2)});
        case 4:
        case 5:
            if (type.lanes == 1)
                return binary(type, "Dot", vector, vector, depth);
            return binary(type, "VectorTimesScalar", type, type.scalar(), depth);
        case 6:
            if (is_exact && below(2))
                return program.add(type, one_of("ConvertSToF ConvertUToF"), {any(from, depth)});
            from = valid({'f', pick<unsigned>({16, 32, 64}), type.lanes});
            if (from.width != type.width)
                return program.add(type, "FConvert", {any(from, depth)});
            [[fallthrough]];
        default:
            return binary(type, one_of("FAdd FAdd FSub FSub FMul FMul FMul FDiv"), type, type,
                          depth);
        }
    }
};
