#include "test_spv/optimize/random_flow.hpp"

namespace
{

// Where a block may jump to.
struct Scope {
    int loop = NO_BLOCK;
    std::vector<int> loop_exits; // the merge block, then the continue target
    int switch_merge = NO_BLOCK, if_merge = NO_BLOCK;
    bool in_continue = false; // every path must then reach the back edge

    std::vector<int> exits() const
    {
        std::vector<int> all = loop_exits;
        if (switch_merge != NO_BLOCK)
            all.push_back(switch_merge);
        return all;
    }
};

class Builder
{
  public:
    Builder(Dice &seeded, uint32_t constructs) : dice(seeded), constructs_left(constructs)
    {
        while (kinds.size() < 6) // each function has its own taste
            kinds.push_back(
                dice.pick<Kind>({SELECTION, SELECTION, LOOP, LOOP, SWITCH, EARLY_EXIT}));
        int last = sequence(open(create(), {}), {});
        while (constructs_left)
            last = sequence(last, {});
        flow.blocks[last].end = FlowBlock::RETURN;
    }

    Flow flow;

  private:
    enum Kind {
        SELECTION,
        LOOP,
        SWITCH,
        EARLY_EXIT,
    };

    Dice &dice;
    uint32_t constructs_left;
    std::vector<Kind> kinds;

    int create()
    {
        flow.blocks.emplace_back();
        return static_cast<int>(flow.blocks.size()) - 1;
    }

    int open(int block, const Scope &scope)
    {
        flow.order.push_back(block);
        flow.blocks[block].loop = scope.loop;
        return block;
    }

    void jump(int block, std::vector<int> targets)
    {
        if (targets.size() == 2 && dice.one_in(2))
            std::swap(targets[0], targets[1]);
        flow.blocks[block].targets = targets;
    }

    int go_on(int block, const Scope &scope, int exit = NO_BLOCK)
    {
        int next = create();
        jump(block, exit == NO_BLOCK ? std::vector{next} : std::vector{next, exit});
        return open(next, scope);
    }

    // Each construct starts in an open block, and gives the open block that follows it.
    int sequence(int block, const Scope &scope)
    {
        for (uint32_t count = dice.below(3); count && constructs_left; count--) {
            constructs_left--;
            Kind kind = dice.pick(kinds);
            if (kind == SELECTION)
                block = selection(block, scope);
            else if (kind == LOOP)
                block = loop(block == 0 || dice.one_in(2) ? go_on(block, scope) : block, scope);
            else if (kind == SWITCH)
                block = switch_on(block, scope);
            else
                block = early_exit(block, scope);
        }
        return block;
    }

    int early_exit(int block, const Scope &scope)
    {
        std::vector<int> exits = scope.exits();
        if (scope.if_merge != NO_BLOCK)
            exits.push_back(scope.if_merge);
        return go_on(block, scope, exits.empty() ? NO_BLOCK : dice.pick(exits));
    }

    // Fills a block and those after it, which usually lead on to `next`.
    void body(int block, const Scope &scope, int next)
    {
        block = sequence(open(block, scope), scope);
        std::vector<int> exits = scope.exits();
        uint32_t way = dice.below(40);
        if (way < 8 && !exits.empty())
            jump(block, {dice.pick(exits)});
        else if (way < 12 && !exits.empty())
            jump(block, {dice.pick(exits), next});
        else if (way < 32 || scope.in_continue)
            jump(block, {next});
        else if (way < 38)
            flow.blocks[block].end = FlowBlock::RETURN;
        else
            flow.blocks[block].end = way == 38 ? FlowBlock::KILL : FlowBlock::UNREACHABLE;
    }

    int arm(const Scope &scope, int merge)
    {
        if (dice.one_in(3))
            return scope.exits().empty() || dice.one_in(2) ? merge : dice.pick(scope.exits());
        int block = create();
        body(block, scope, merge);
        return block;
    }

    int selection(int header, const Scope &outer)
    {
        Scope inner = outer;
        int merge = inner.if_merge = create();
        flow.blocks[header].merge = merge;
        int first = arm(inner, merge);
        jump(header, {first, dice.one_in(20) ? first : arm(inner, merge)});
        return open(merge, outer);
    }

    int switch_on(int header, const Scope &outer)
    {
        Scope inner = outer;
        int merge = inner.switch_merge = create();
        inner.if_merge = NO_BLOCK;
        std::vector<int> cases(1 + dice.below(3)), targets;
        for (int &block : cases)
            block = create();
        if (dice.one_in(3))
            targets.push_back(merge);
        for (size_t i = 0; i < cases.size(); i++) {
            targets.insert(targets.end(), dice.one_in(6) ? 2 : 1, cases[i]);
            body(cases[i], inner, i + 1 < cases.size() && dice.one_in(2) ? cases[i + 1] : merge);
        }
        flow.blocks[header].end = FlowBlock::SWITCH;
        flow.blocks[header].targets = targets;
        flow.blocks[header].merge = merge;
        return open(merge, outer);
    }

    void loop_body(int header, const Scope &scope)
    {
        int merge = scope.loop_exits[0], continue_target = scope.loop_exits[1];
        int first = dice.one_in(8) ? continue_target : create();
        if (first != continue_target)
            body(first, scope, continue_target);
        uint32_t way = dice.below(12);
        if (way < 5)
            jump(header, {first});
        else
            jump(header, {first, way < 11 ? merge : arm(scope, continue_target)});
    }

    int loop(int header, const Scope &outer)
    {
        int merge = create();
        int continue_target = dice.one_in(6) ? header : create();
        flow.blocks[header].merge = merge;
        flow.blocks[header].continue_target = continue_target;
        flow.blocks[header].loop = header;
        int latch = header;
        if (continue_target != header) {
            loop_body(header,
                      {header, {merge, continue_target}, NO_BLOCK, NO_BLOCK, outer.in_continue});
            Scope continuing = {header, {}, NO_BLOCK, NO_BLOCK, true};
            latch = open(continue_target, continuing);
            if (dice.one_in(3))
                latch = sequence(latch, continuing);
        }
        bool can_end = continue_target == header ? !dice.one_in(16) : dice.one_in(2);
        jump(latch, can_end ? std::vector{header, merge} : std::vector{header});
        return open(merge, outer);
    }
};

} // namespace

Flow random_flow(Dice &dice, uint32_t constructs)
{
    return Builder(dice, constructs).flow;
}
