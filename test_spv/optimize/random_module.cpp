#include "test_spv/optimize/random_module.hpp"

#include "test_spv/optimize/random_flow.hpp"
#include "test_spv/support/host.hpp"

#include <set>

namespace
{

const char *const declarations = R"(OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %f0 "main"
OpExecutionMode %f0 OriginUpperLeft
OpDecorate %Words ArrayStride 4 OpDecorate %Buffer Block OpMemberDecorate %Buffer 0 Offset 0
OpDecorate %one DescriptorSet 0 OpDecorate %one Binding 0 OpDecorate %one Aliased
OpDecorate %other DescriptorSet 0 OpDecorate %other Binding 1 OpDecorate %other Aliased
%void = OpTypeVoid %bool = OpTypeBool %uint = OpTypeInt 32 0 %uvec2 = OpTypeVector %uint 2
%true = OpConstantTrue %bool %false = OpConstantFalse %bool
%c0 = OpConstant %uint 0 %c1 = OpConstant %uint 1 %c2 = OpConstant %uint 2
%c3 = OpConstant %uint 3 %c4 = OpConstant %uint 4 %c5 = OpConstant %uint 5
%c6 = OpConstant %uint 6 %c7 = OpConstant %uint 7 %c8 = OpConstant %uint 8
%Words = OpTypeArray %uint %c8 %Buffer = OpTypeStruct %Words
%Array = OpTypeArray %uint %c2 %Struct = OpTypeStruct %uvec2 %Array
%table = OpConstantComposite %Array %c5 %c3 %zeros = OpConstantNull %Struct
%to_Buffer = OpTypePointer StorageBuffer %Buffer %to_word = OpTypePointer StorageBuffer %uint
%to_private = OpTypePointer Private %uint %to_uint = OpTypePointer Function %uint
%to_uvec2 = OpTypePointer Function %uvec2 %to_Array = OpTypePointer Function %Array
%to_Struct = OpTypePointer Function %Struct %to_bool = OpTypePointer Function %bool
%one = OpVariable %to_Buffer StorageBuffer %other = OpVariable %to_Buffer StorageBuffer
%to_privates = OpTypePointer Private %Struct
%privates = OpVariable %to_privates Private %zeros
%private = OpVariable %to_private Private %c2
%Main = OpTypeFunction %void %Helper = OpTypeFunction %uint %uint %to_uint
)";

std::string numbered(const std::string &stem, size_t number)
{
    return stem + std::to_string(number);
}

// What a block may use.
struct Pool {
    Strings numbers, conditions;
};

struct Phi {
    enum Kind {
        NUMBER,
        CONDITION,
        INVARIANT, // the latest number on each way in, and itself around the loop
    };
    std::string id;
    Kind kind;
};

class FunctionWriter
{
  public:
    FunctionWriter(Dice &seeded, uint32_t own_number, uint32_t functions)
        : dice(seeded), number(own_number), function_count(functions),
          prefix(numbered("%f", number)), flow(random_flow(dice, 1 + dice.below(number ? 6 : 10))),
          code(flow.blocks.size()), pools(flow.blocks.size()), phis(flow.blocks.size()),
          preds(flow.blocks.size()), dominators(flow.blocks.size()), parents(flow.blocks.size())
    {
        find_dominators();
        for (int block : flow.order)
            fill(block);
    }

    std::string text()
    {
        std::string all = prefix + " = OpFunction ";
        if (number)
            all += std::string(dice.one_in(5) ? "%uint DontInline" : "%uint None") + " %Helper\n" +
                   prefix + "_in = OpFunctionParameter %uint\n" + prefix +
                   "_y = OpFunctionParameter %to_uint\n";
        else
            all += "%void None %Main\n";
        for (int block : dice.one_in(3) ? shuffled_order() : flow.order)
            all += label(block) + " = OpLabel\n" + phi_text(block) + code[block];
        return all + "OpFunctionEnd\n";
    }

  private:
    Dice &dice;
    uint32_t number, function_count, value_count = 0;
    std::string prefix;
    Flow flow;
    Strings code;
    std::vector<Pool> pools;
    std::vector<std::vector<Phi>> phis;
    std::vector<std::set<int>> preds, dominators; // an unreachable block has no dominators
    uint32_t emptiness = dice.below(5);           // the sixths of all blocks that get no statement
    uint32_t certainty = 1 + dice.below(5);       // the tenths of all conditions that are constant
    std::vector<int> parents;                     // the block whose pool each starts from
    int here = 0;

    // One pass is enough: in this order, only back edges go back.
    void find_dominators()
    {
        dominators[0] = {0};
        for (int block : flow.order) {
            std::set<int> &own = dominators[block];
            for (int pred : preds[block]) {
                if (own.empty())
                    own = dominators[pred];
                for (int candidate : std::set<int>(own)) {
                    if (!dominators[pred].empty() && !dominators[pred].count(candidate))
                        own.erase(candidate);
                }
            }
            if (!own.empty())
                own.insert(block);
            for (int target : flow.blocks[block].targets)
                preds[target].insert(block);
        }
    }

    // SPIR-V asks only that a block follows its dominator.
    std::vector<int> shuffled_order()
    {
        std::vector<int> order, ready = {0};
        while (!ready.empty()) {
            order.push_back(dice.take(ready));
            for (int block : flow.order) {
                if (block && parents[block] == order.back())
                    ready.push_back(block);
            }
        }
        return order;
    }

    std::string label(int block) const
    {
        return numbered(prefix + "_b", block);
    }

    // The braces of `words` fix the order in which their parts throw the dice.
    void emit(const Strings &words)
    {
        for (const std::string &word : words)
            code[here] += word + (&word == &words.back() ? "\n" : " ");
    }

    std::string value(const Strings &words)
    {
        std::string id = numbered(prefix + "_", value_count++);
        emit(Strings{id, "="} + words);
        return id;
    }

    std::string constant(uint32_t end)
    {
        return numbered("%c", dice.below(end));
    }

    std::string operand()
    {
        const Strings &numbers = pools[here].numbers;
        if (numbers.empty() || dice.one_in(6))
            return constant(9);
        return dice.one_in(2) ? numbers.back() : dice.pick(numbers);
    }

    std::string index(uint32_t mask)
    {
        return dice.one_in(4) ? value({"OpBitwiseAnd %uint", operand(), numbered("%c", mask)})
                              : constant(mask + 1);
    }

    std::string scalar_variable()
    {
        return prefix + (dice.one_in(2) ? "_x" : "_y");
    }

    std::string buffer_word()
    {
        return value({"OpAccessChain %to_word", dice.one_in(3) ? "%other" : "%one", "%c0",
                      index(dice.one_in(2) ? 1 : 7)});
    }

    std::string array()
    {
        return dice.one_in(2) ? prefix + "_a"
                              : value({"OpAccessChain %to_Array", prefix + "_s", "%c1"});
    }

    std::string pointer()
    {
        switch (dice.below(8)) {
        case 0:
            return dice.one_in(2)
                       ? "%private"
                       : value({"OpAccessChain %to_private %privates", constant(2), index(1)});
        case 1:
            return value({"OpAccessChain %to_uint", array(), index(1)});
        case 2:
            return value({"OpAccessChain %to_uint", prefix + "_s", constant(2), index(1)});
        case 3:
        case 4:
            return scalar_variable();
        default:
            return buffer_word();
        }
    }

    void aggregate_statement()
    {
        uint32_t kind = dice.below(7);
        if (kind == 0) {
            emit({"OpCopyMemory", array(), array()});
        } else if (kind == 1) {
            emit({"OpStore", array(),
                  dice.one_in(2) ? "%table" : value({"OpLoad %Array", array()})});
        } else if (kind == 2) {
            std::string whole = value({"OpLoad %Struct", prefix + "_s"});
            pools[here].numbers.push_back(
                value({"OpCompositeExtract %uint", whole, numbered("", dice.below(2)), "1"}));
        } else if (kind == 3) {
            std::string filled = array();
            for (const char *element : {"%c0", "%c1"})
                emit({"OpStore", value({"OpAccessChain %to_uint", filled, element}), operand()});
        } else if (kind == 4) {
            std::string old = value({"OpLoad %Struct", prefix + "_s"});
            emit({"OpStore", prefix + "_s",
                  value({"OpCompositeInsert %Struct", operand(), old, "1 0"})});
        } else if (kind == 5) {
            emit({"OpStore", prefix + "_s", value({"OpLoad %Struct %privates"})});
        } else {
            std::string place = value({"OpAccessChain %to_uvec2", prefix + "_s", "%c0"});
            std::string old = value({"OpLoad %uvec2", place});
            std::string added = value({"OpCompositeConstruct %uvec2", operand(), operand()});
            std::string sum = value({"OpIAdd %uvec2", old, added});
            emit({"OpStore", place,
                  value({"OpVectorShuffle %uvec2", old, sum, "3", numbered("", dice.below(4))})});
        }
    }

    // No later statement of this kind hides the value.
    void accumulate(const std::string &added)
    {
        std::string place = dice.one_in(3) ? scalar_variable() : buffer_word();
        std::string scaled = value({"OpIMul %uint", value({"OpLoad %uint", place}), "%c3"});
        emit({"OpStore", place, value({"OpIAdd %uint", scaled, added})});
    }

    std::string arithmetic()
    {
        return value({dice.pick<std::string>({"OpIAdd", "OpIMul", "OpBitwiseXor"}), "%uint",
                      operand(), operand()});
    }

    void statement()
    {
        uint32_t kind = dice.below(17);
        Strings &numbers = pools[here].numbers;
        if (kind == 16)
            emit({"OpStore", prefix + "_flag", known_condition()});
        else if (kind >= 14)
            accumulate(arithmetic());
        else if (kind < 4)
            emit({"OpStore", pointer(), operand()});
        else if (kind < 7)
            numbers.push_back(value({"OpLoad %uint", pointer()}));
        else if (kind < 9)
            aggregate_statement();
        else if (kind < 11 && number + 1 < function_count)
            numbers.push_back(
                value({"OpFunctionCall %uint",
                       numbered("%f", number + 1 + dice.below(function_count - number - 1)),
                       operand(), scalar_variable()}));
        else
            numbers.push_back(arithmetic());
    }

    std::string known_condition()
    {
        const Strings &known = pools[here].conditions;
        if (known.empty() || dice.one_in(2))
            return dice.one_in(2) ? "%true" : "%false";
        return dice.pick(known);
    }

    // Most of these are known only once something else has been folded, promoted or pruned.
    std::string constant_condition()
    {
        uint32_t kind = dice.below(4);
        if (kind == 0)
            return dice.one_in(2) ? "%true" : "%false";
        if (kind == 1)
            return value({"OpLoad %bool", prefix + "_flag"});
        std::string same = operand();
        return value({dice.one_in(2) ? "OpIEqual" : "OpINotEqual", "%bool", same,
                      kind == 2 ? same : stored_and_loaded(same)});
    }

    std::string stored_and_loaded(const std::string &stored)
    {
        std::string place = pointer();
        emit({"OpStore", place, stored});
        return value({"OpLoad %uint", place});
    }

    // A test of the loop's counter that, sooner or later, picks the target `way`.
    std::string counter_test(int loop, size_t way)
    {
        return value({way ? "OpULessThan %bool" : "OpUGreaterThanEqual %bool",
                      label(loop) + (dice.one_in(2) ? "_i" : "_next"), constant(5)});
    }

    std::string condition(const FlowBlock &block)
    {
        for (size_t way = 0; way < 2 && dominators[here].count(block.loop); way++) {
            if (block.targets[way] == flow.blocks[block.loop].merge && !dice.one_in(4))
                return counter_test(block.loop, way);
        }
        Strings &known = pools[here].conditions;
        if (dice.below(10) < certainty)
            return constant_condition();
        uint32_t kind = dice.below(8);
        if (kind < 2 && !known.empty())
            return kind ? dice.pick(known) : value({"OpLogicalNot %bool", dice.pick(known)});
        if (kind == 2 && dominators[here].count(block.loop))
            return counter_test(block.loop, dice.below(2));
        known.push_back(value(
            {"OpINotEqual %bool", value({"OpBitwiseAnd %uint", operand(), constant(8)}), "%c0"}));
        return known.back();
    }

    void branch(const FlowBlock &block)
    {
        bool is_switch = block.end == FlowBlock::SWITCH;
        Strings words = {"OpBranch"};
        if (is_switch)
            words = {"OpSwitch",
                     dice.below(10) < certainty
                         ? value({"OpSelect %uint", constant_condition(), constant(4), constant(4)})
                         : value({"OpBitwiseAnd %uint", operand(), "%c3"})};
        else if (block.targets.size() == 2)
            words = {"OpBranchConditional", condition(block)};
        for (size_t i = 0; i < block.targets.size(); i++)
            words.push_back((is_switch && i ? numbered("", i) + " " : "") +
                            label(block.targets[i]));
        if (block.continue_target != NO_BLOCK)
            emit({"OpLoopMerge", label(block.merge), label(block.continue_target),
                  dice.pick<std::string>(
                      {"Unroll", "Unroll", "Unroll", "None", "None", "DontUnroll"})});
        else if (block.merge != NO_BLOCK)
            emit({"OpSelectionMerge", label(block.merge),
                  dice.pick<std::string>(
                      {"None", "None", "None", "None", "Flatten", "DontFlatten"})});
        emit(words);
    }

    void finish(const FlowBlock &block)
    {
        if (!block.targets.empty())
            return branch(block);
        if (block.end != FlowBlock::RETURN)
            return emit({block.end == FlowBlock::KILL ? "OpKill" : "OpUnreachable"});
        if (number)
            return emit({"OpReturnValue", operand()});
        emit({"OpStore", buffer_word(), operand()});
        emit({"OpStore", buffer_word(), value({"OpLoad %uint", pointer()})});
        emit({"OpReturn"});
    }

    void start_function()
    {
        emit({prefix + "_x = OpVariable %to_uint Function %c1"});
        if (!number)
            emit({prefix + "_y = OpVariable %to_uint Function %c7"});
        emit({prefix + "_a = OpVariable %to_Array Function %table"});
        emit({prefix + "_s = OpVariable %to_Struct Function %zeros"});
        emit({prefix + "_flag = OpVariable %to_bool Function", known_condition()});
        pools[0].numbers = {number ? prefix + "_in" : value({"OpLoad %uint", buffer_word()})};
    }

    // Code that nothing reaches may use any value above it.
    int parent_of(int block) const
    {
        int parent = 0;
        for (size_t i = 0; flow.order[i] != block; i++) {
            if (dominators[block].empty() || dominators[block].count(flow.order[i]))
                parent = flow.order[i];
        }
        return parent;
    }

    std::string add_phi(Phi::Kind kind)
    {
        std::string id = numbered(prefix + "_", value_count++);
        phis[here].push_back({id, kind});
        (kind == Phi::CONDITION ? pools[here].conditions : pools[here].numbers).push_back(id);
        return id;
    }

    bool enters_loop(int block) const
    {
        for (int target : flow.blocks[block].targets) {
            if (flow.blocks[target].loop == target && !dominators[block].count(target))
                return true;
        }
        return false;
    }

    void fill(int block)
    {
        parents[block] = parent_of(block);
        Pool &pool = pools[here = block];
        pool = pools[parents[block]];
        if (!block)
            start_function();
        for (uint32_t n = preds[block].empty() ? 0 : dice.below(6) / 2; n; n--)
            add_phi(dice.one_in(5) ? Phi::CONDITION : Phi::NUMBER);
        if (flow.blocks[block].loop == block && !dominators[block].empty()) {
            emit({label(block) + "_next = OpIAdd %uint", label(block) + "_i", "%c1"});
            pool.numbers.insert(dice.one_in(2) ? pool.numbers.begin() : pool.numbers.end(),
                                label(block) + "_i");
            if (dice.one_in(2))
                accumulate(value({"OpIMul %uint", add_phi(Phi::INVARIANT), operand()}));
        }
        for (uint32_t n = dice.below(6) < emptiness ? 0 : dice.below(4); n; n--)
            statement();
        if (enters_loop(block) && dice.one_in(2))
            pool.numbers.push_back(value({"OpLoad %uint", buffer_word()}));
        finish(flow.blocks[block]);
    }

    std::string incoming(const Phi &phi, int block, int pred)
    {
        here = pred;
        if (dominators[pred].count(block) && (phi.kind == Phi::INVARIANT || dice.one_in(4)))
            return phi.id;
        if (phi.kind == Phi::INVARIANT)
            return pools[pred].numbers.back();
        return phi.kind == Phi::CONDITION ? known_condition() : operand();
    }

    std::string phi_text(int block)
    {
        std::string all;
        for (const Phi &phi : phis[block]) {
            all += phi.id + (phi.kind == Phi::CONDITION ? " = OpPhi %bool" : " = OpPhi %uint");
            for (int pred : preds[block])
                all += " " + incoming(phi, block, pred) + " " + label(pred);
            all += "\n";
        }
        if (flow.blocks[block].loop != block || dominators[block].empty())
            return all;
        all += label(block) + "_i = OpPhi %uint";
        for (int pred : preds[block])
            all += " " + (dominators[pred].count(block) ? label(block) + "_next" : "%c0") + " " +
                   label(pred);
        return all + "\n";
    }
};

} // namespace

std::string random_module(uint32_t seed)
{
    Dice dice(seed);
    std::string text = declarations;
    uint32_t functions = 1 + dice.below(3);
    for (uint32_t number = 0; number < functions; number++)
        text += FunctionWriter(dice, number, functions).text();
    return text;
}
