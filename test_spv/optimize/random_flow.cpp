#include "test_spv/optimize/random_flow.hpp"

namespace
{

// Where a block may jump to.
struct Scope {
    int loop = NO_BLOCK;
    std::vector<int> loop_exits; // the merge block, then the continue target
    int switch_merge = NO_BLOCK;
    std::vector<int> nearby;  // not from nested constructs: an if's merge, a later arm or case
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
                dice.pick<Kind>({SELECTION, SELECTION, LOOP, LOOP, SWITCH, WRAPPER, EARLY_EXIT}));
        int last = sequence(open(create(), {}), {});
        while (constructs_left)
            last = sequence(last, {});
        flow.blocks[last].end = FlowBlock::RETURN;
        while (dice.one_in(5))
            add_orphan();
    }

    Flow flow;

  private:
    enum Kind {
        SELECTION,
        LOOP,
        SWITCH,
        WRAPPER,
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

    // A block outside every construct, which nothing reaches and which may jump into any.
    void add_orphan()
    {
        uint32_t place = 1 + dice.below(flow.order.size());
        int orphan = create();
        flow.order.insert(flow.order.begin() + place, orphan);
        std::vector<int> later(flow.order.begin() + place + 1, flow.order.end());
        for (uint32_t count = later.empty() ? 0 : dice.below(3); count; count--)
            flow.blocks[orphan].targets.push_back(dice.pick(later));
        if (flow.blocks[orphan].targets.empty())
            flow.blocks[orphan].end = FlowBlock::RETURN;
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
                block = loop(block == 0 || dice.one_in(3) ? go_on(block, scope) : block, scope);
            else if (kind == SWITCH)
                block = switch_on(block, scope);
            else if (kind == WRAPPER)
                block = wrapper(go_on(block, scope), scope);
            else
                block = early_exit(block, scope);
        }
        return block;
    }

    int early_exit(int block, const Scope &scope)
    {
        std::vector<int> exits = scope.exits();
        exits.insert(exits.end(), scope.nearby.begin(), scope.nearby.end());
        int next = go_on(block, scope, exits.empty() ? NO_BLOCK : dice.pick(exits));
        if (dice.one_in(10))
            jump(block, {next, next});
        return next;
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
            jump(block, {dice.pick(exits), dice.one_in(4) ? dice.pick(exits) : next});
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

    // One arm runs into the other, or both into a block that is no merge block.
    void joining_arms(int header, const Scope &scope, int merge)
    {
        int join = create();
        bool is_arm = dice.one_in(2);
        Scope before = scope;
        if (is_arm)
            before.nearby.push_back(join);
        int first = arm(before, join);
        jump(header, {first, is_arm ? join : arm(scope, join)});
        body(join, scope, merge);
    }

    int selection(int header, const Scope &outer)
    {
        Scope inner = outer;
        int merge = flow.blocks[header].merge = create();
        inner.nearby = {merge};
        if (dice.one_in(6)) {
            joining_arms(header, inner, merge);
        } else {
            int first = arm(inner, merge);
            jump(header, {first, dice.one_in(20) ? first : arm(inner, merge)});
        }
        return open(merge, outer);
    }

    // The default is named first, wherever it stands among the cases that fall through.
    void choose_default(std::vector<int> &targets)
    {
        auto chosen = targets.begin() + (dice.one_in(2) ? 0 : dice.below(targets.size()));
        int target = *chosen;
        if (!dice.one_in(4))
            targets.erase(chosen);
        targets.insert(targets.begin(), target);
    }

    int switch_on(int header, const Scope &outer)
    {
        Scope inner = outer;
        int merge = inner.switch_merge = create();
        std::vector<int> cases(dice.one_in(16) ? 0 : 1 + dice.below(3)), targets;
        for (int &block : cases)
            block = create();
        for (size_t i = 0; i < cases.size(); i++) {
            targets.insert(targets.end(), dice.one_in(6) ? 2 : 1, cases[i]);
            inner.nearby = {i + 1 < cases.size() && dice.one_in(2) ? cases[i + 1] : merge};
            body(cases[i], inner, dice.one_in(4) ? merge : inner.nearby[0]);
        }
        if (cases.empty() || dice.one_in(3))
            targets.insert(dice.one_in(2) ? targets.begin() : targets.end(), merge);
        choose_default(targets);
        flow.blocks[header].end = FlowBlock::SWITCH;
        flow.blocks[header].targets = targets;
        flow.blocks[header].merge = merge;
        return open(merge, outer);
    }

    // A loop that never repeats, around a switch or an if that may break from it, and more code.
    int wrapper(int header, const Scope &outer)
    {
        int merge = flow.blocks[header].merge = create();
        int stub = flow.blocks[header].continue_target = create();
        flow.blocks[header].loop = header;
        Scope inner = {header, {merge, merge}, NO_BLOCK, {}, outer.in_continue};
        int first = go_on(header, inner);
        int rest = create();
        jump(dice.one_in(2) ? switch_on(first, inner) : selection(first, inner), {rest});
        body(rest, inner, merge);
        jump(open(stub, inner), {header});
        return open(merge, outer);
    }

    void loop_body(int header, const Scope &scope)
    {
        int merge = scope.loop_exits[0], continue_target = scope.loop_exits[1];
        int first =
            dice.one_in(6) ? dice.pick<int>({continue_target, continue_target, merge}) : create();
        if (first != continue_target && first != merge)
            body(first, scope, continue_target);
        uint32_t way = dice.below(12);
        if (way < 5)
            jump(header, {first});
        else
            jump(header, {first, way < 10 ? merge : continue_target});
    }

    int loop(int header, const Scope &outer)
    {
        int merge = create();
        int continue_target = dice.one_in(4) ? header : create();
        flow.blocks[header].merge = merge;
        flow.blocks[header].continue_target = continue_target;
        flow.blocks[header].loop = header;
        int latch = header;
        if (continue_target != header) {
            loop_body(header, {header, {merge, continue_target}, NO_BLOCK, {}, outer.in_continue});
            Scope continuing = {header, {}, NO_BLOCK, {}, true};
            latch = open(continue_target, continuing);
            if (dice.one_in(3))
                latch = sequence(latch, continuing);
        }
        bool can_end = continue_target == header ? !dice.one_in(16) : dice.one_in(2);
        if (can_end || dice.one_in(12))
            jump(latch, {header, can_end ? merge : header});
        else
            jump(latch, {header});
        return open(merge, outer);
    }
};

} // namespace

Flow random_flow(Dice &dice, uint32_t constructs)
{
    return Builder(dice, constructs).flow;
}
