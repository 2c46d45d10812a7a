#include "test_spv/optimize/interpreter.hpp"

#include <spirv/unified1/spirv.h>

#include <algorithm>
#include <stdexcept>

namespace
{

// A value is its scalars in order, and a pointer is a place in one memory.
using Value = Words;

constexpr uint32_t HEADER_WORDS = 5;
constexpr uint32_t GARBAGE = 0xBAD0BAD1;

struct Inst {
    const uint32_t *words;

    uint32_t opcode() const
    {
        return words[0] & SpvOpCodeMask;
    }
    uint32_t size() const
    {
        return words[0] >> SpvWordCountShift;
    }
    uint32_t operator[](uint32_t i) const
    {
        return words[i];
    }
    Inst next() const
    {
        return {words + size()};
    }
};

// clang-format off
uint32_t compute(uint32_t opcode, uint32_t a, uint32_t b)
{
    switch (opcode) {
    case SpvOpIAdd: return a + b;
    case SpvOpISub: return a - b;
    case SpvOpIMul: return a * b;
    case SpvOpSNegate: return -a;
    case SpvOpNot: return ~a;
    case SpvOpBitcast: return a;
    case SpvOpShiftLeftLogical: return a << b % 32;
    case SpvOpShiftRightLogical: return a >> b % 32;
    case SpvOpBitwiseXor: return a ^ b;
    case SpvOpBitwiseAnd: case SpvOpLogicalAnd: return a & b;
    case SpvOpBitwiseOr: case SpvOpLogicalOr: return a | b;
    case SpvOpIEqual: case SpvOpLogicalEqual: return a == b;
    case SpvOpINotEqual: case SpvOpLogicalNotEqual: return a != b;
    case SpvOpLogicalNot: return !a;
    case SpvOpULessThan: return a < b;
    case SpvOpULessThanEqual: return a <= b;
    case SpvOpUGreaterThan: return a > b;
    case SpvOpUGreaterThanEqual: return a >= b;
    default: throw std::runtime_error("the interpreter lacks opcode " + std::to_string(opcode));
    }
}
// clang-format on

class Interpreter
{
  public:
    Interpreter(const Words &module, Words buffer, uint32_t steps)
        : definitions(module[3]), values(module[3]), types(module[3]), memory(std::move(buffer)),
          steps_left(steps)
    {
        bool in_functions = false;
        for (Inst inst{&module[HEADER_WORDS]}; inst.words <= &module.back(); inst = inst.next()) {
            in_functions |= inst.opcode() == SpvOpFunction;
            declare(inst, in_functions);
        }
    }

    Execution run()
    {
        Ending ending = Ending::RETURNED;
        try {
            call(entry, nullptr);
        } catch (Ending early) {
            ending = early;
        }
        return {ending, memory};
    }

  private:
    std::vector<Inst> definitions; // of types, labels and functions
    std::vector<Value> values;
    Words types, memory;
    uint32_t entry = 0, steps_left;

    void declare(Inst inst, bool in_functions)
    {
        uint32_t opcode = inst.opcode();
        bool is_constant = opcode >= SpvOpConstantTrue && opcode <= SpvOpConstantNull;
        if (opcode == SpvOpEntryPoint && !entry)
            entry = inst[2];
        else if (opcode == SpvOpLabel || (opcode >= SpvOpTypeVoid && opcode <= SpvOpTypeFunction))
            definitions[inst[1]] = inst;
        else if (opcode == SpvOpFunction)
            definitions[inst[2]] = inst;
        else if (!in_functions && (is_constant || opcode == SpvOpVariable || opcode == SpvOpUndef))
            define(inst, evaluate(inst));
    }

    void define(Inst inst, Value value)
    {
        types[inst[2]] = inst[1];
        values[inst[2]] = std::move(value);
    }

    uint32_t scalar(uint32_t id) const
    {
        return values[id].at(0);
    }

    uint32_t size_of(uint32_t type_id) const
    {
        Inst type = definitions[type_id];
        if (type.opcode() == SpvOpTypeVector)
            return type[3];
        if (type.opcode() == SpvOpTypeArray)
            return scalar(type[3]) * size_of(type[2]);
        if (type.opcode() != SpvOpTypeStruct)
            return 1;
        uint32_t size = 0;
        for (uint32_t i = 2; i < type.size(); i++)
            size += size_of(type[i]);
        return size;
    }

    uint32_t pointee(uint32_t pointer) const
    {
        return definitions[types[pointer]][3];
    }

    // Where the part starts that the operands from `first` on select.
    uint32_t offset_in(uint32_t type_id, Inst inst, uint32_t first, bool by_ids) const
    {
        uint32_t offset = 0;
        for (uint32_t i = first; i < inst.size(); i++) {
            uint32_t index = by_ids ? scalar(inst[i]) : inst[i];
            Inst type = definitions[type_id];
            bool is_struct = type.opcode() == SpvOpTypeStruct;
            for (uint32_t member = 0; is_struct && member < index; member++)
                offset += size_of(type[2 + member]);
            type_id = type[is_struct ? 2 + index : 2];
            offset += is_struct ? 0 : index * size_of(type_id);
        }
        return offset;
    }

    static Value slice(const Words &whole, uint32_t offset, uint32_t size)
    {
        Value part(size);
        for (uint32_t i = 0; i < size; i++)
            part[i] = whole.at(offset + i);
        return part;
    }

    static void overwrite(Words &whole, uint32_t offset, const Value &part)
    {
        for (uint32_t word : part)
            whole.at(offset++) = word;
    }

    Value load(uint32_t pointer) const
    {
        return slice(memory, scalar(pointer), size_of(pointee(pointer)));
    }

    Value joined(Inst inst, uint32_t end) const
    {
        Value all;
        for (uint32_t i = 3; i < end; i++)
            all.insert(all.end(), values[inst[i]].begin(), values[inst[i]].end());
        return all;
    }

    Value allocate(Inst variable)
    {
        if (variable[3] == SpvStorageClassStorageBuffer)
            return {0};
        auto address = static_cast<uint32_t>(memory.size());
        memory.resize(address + size_of(definitions[variable[1]][3]), GARBAGE);
        if (variable.size() > 4)
            overwrite(memory, address, values[variable[4]]);
        return {address};
    }

    Value shuffle(Inst inst) const
    {
        Value lanes = joined(inst, 5), result;
        for (uint32_t i = 5; i < inst.size(); i++)
            result.push_back(inst[i] < lanes.size() ? lanes[inst[i]] : GARBAGE);
        return result;
    }

    Value lanewise(Inst inst) const
    {
        Value result = values[inst[inst.size() - 1]];
        const Value &first = values[inst[3]];
        for (size_t i = 0; i < result.size(); i++) {
            if (inst.opcode() != SpvOpSelect)
                result[i] = compute(inst.opcode(), first.at(i), result[i]);
            else if (first.at(first.size() > 1 ? i : 0))
                result[i] = values[inst[4]].at(i);
        }
        return result;
    }

    Value inserted(uint32_t whole, uint32_t offset, uint32_t part) const
    {
        Value result = values[whole];
        overwrite(result, offset, values[part]);
        return result;
    }

    Value evaluate(Inst inst)
    {
        switch (inst.opcode()) {
        case SpvOpConstant:
            return {inst[3]};
        case SpvOpConstantTrue:
        case SpvOpConstantFalse:
        case SpvOpConstantNull:
            return Value(size_of(inst[1]), inst.opcode() == SpvOpConstantTrue);
        case SpvOpUndef:
            return Value(size_of(inst[1]), GARBAGE);
        case SpvOpConstantComposite:
        case SpvOpCompositeConstruct:
        case SpvOpCopyObject:
            return joined(inst, inst.size());
        case SpvOpCompositeExtract:
            return slice(values[inst[3]], offset_in(types[inst[3]], inst, 4, false),
                         size_of(inst[1]));
        case SpvOpCompositeInsert:
            return inserted(inst[4], offset_in(inst[1], inst, 5, false), inst[3]);
        case SpvOpVectorExtractDynamic:
            return slice(values[inst[3]], scalar(inst[4]), 1);
        case SpvOpVectorInsertDynamic:
            return inserted(inst[3], scalar(inst[5]), inst[4]);
        case SpvOpVectorShuffle:
            return shuffle(inst);
        case SpvOpVariable:
            return allocate(inst);
        case SpvOpAccessChain:
            return {scalar(inst[3]) + offset_in(pointee(inst[3]), inst, 4, true)};
        case SpvOpLoad:
            return load(inst[3]);
        case SpvOpFunctionCall:
            return call(inst[3], inst.words + 4);
        default:
            return lanewise(inst);
        }
    }

    uint32_t target(Inst branch) const
    {
        if (branch.opcode() == SpvOpBranch)
            return branch[1];
        if (branch.opcode() == SpvOpBranchConditional)
            return branch[scalar(branch[1]) ? 2 : 3];
        for (uint32_t i = 3; i < branch.size(); i += 2) {
            if (branch[i] == scalar(branch[1]))
                return branch[i + 1];
        }
        return branch[2];
    }

    // Sets the phis of block `to`, all at once, and gives the last of them or the label.
    Inst enter(uint32_t from, uint32_t to)
    {
        std::vector<std::pair<Inst, Value>> phis;
        Inst inst = definitions[to];
        while (inst.next().opcode() == SpvOpPhi) {
            inst = inst.next();
            for (uint32_t i = 3; i < inst.size(); i += 2) {
                if (inst[i + 1] == from)
                    phis.emplace_back(inst, values[inst[i]]);
            }
        }
        for (auto &[phi, value] : phis)
            define(phi, std::move(value));
        return inst;
    }

    Value call(uint32_t function, const uint32_t *arguments)
    {
        uint32_t block = 0;
        for (Inst inst = definitions[function].next(); steps_left; inst = inst.next()) {
            steps_left--;
            switch (inst.opcode()) {
            case SpvOpFunctionParameter:
                define(inst, arguments ? values[*arguments++] : Value{});
                break;
            case SpvOpLabel:
                block = inst[1];
                break;
            case SpvOpBranch:
            case SpvOpBranchConditional:
            case SpvOpSwitch: {
                uint32_t from = block;
                block = target(inst);
                inst = enter(from, block);
                break;
            }
            case SpvOpSelectionMerge:
            case SpvOpLoopMerge:
                break;
            case SpvOpStore:
                overwrite(memory, scalar(inst[1]), values[inst[2]]);
                break;
            case SpvOpCopyMemory:
                overwrite(memory, scalar(inst[1]), load(inst[2]));
                break;
            case SpvOpReturn:
                return {};
            case SpvOpReturnValue:
                return values[inst[1]];
            case SpvOpKill:
                throw Ending::KILLED;
            case SpvOpUnreachable:
                throw Ending::UNREACHABLE;
            default:
                define(inst, evaluate(inst));
            }
        }
        throw Ending::OUT_OF_STEPS;
    }
};

} // namespace

Execution interpret(const Words &module, const Words &buffer, uint32_t steps)
{
    Execution execution = Interpreter(module, buffer, steps).run();
    execution.buffer.resize(buffer.size());
    return execution;
}
