// Random structured control flow, with the forms that SPIR-V allows and glslang never writes: merge
// blocks that head loops, exits without a selection, constructs inside a continue construct,
// arms and cases that run into each other, and code that nothing reaches.
#pragma once

#include <cstdint>
#include <random>
#include <vector>

class Dice
{
  public:
    explicit Dice(uint32_t seed) : engine(seed)
    {
    }
    uint32_t below(size_t end) // the same with every standard library
    {
        return static_cast<uint32_t>(engine() % end);
    }
    bool one_in(uint32_t n)
    {
        return !below(n);
    }
    template <typename T> T pick(const std::vector<T> &choices)
    {
        return choices[below(choices.size())];
    }
    template <typename T> T take(std::vector<T> &choices)
    {
        std::swap(choices[below(choices.size())], choices.back());
        T taken = choices.back();
        choices.pop_back();
        return taken;
    }

  private:
    std::mt19937 engine;
};

constexpr int NO_BLOCK = -1;

struct FlowBlock {
    enum End {
        BRANCH, // conditional if it has two targets
        SWITCH,
        RETURN,
        KILL,
        UNREACHABLE,
    };
    End end = BRANCH;
    std::vector<int> targets;
    int merge = NO_BLOCK, continue_target = NO_BLOCK;
    int loop = NO_BLOCK; // the header of the innermost loop that holds it, or that it heads
};

struct Flow {
    std::vector<FlowBlock> blocks;
    std::vector<int> order; // starts with the entry block; only back edges go back
};

Flow random_flow(Dice &dice, uint32_t constructs);
