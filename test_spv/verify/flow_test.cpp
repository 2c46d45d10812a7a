// Dominance, nesting and calls.
#include "test_spv/verify/snippets.hpp"

#include <gtest/gtest.h>

#include <random>

namespace
{

// "H: loop M C > A B" is a block H with OpLoopMerge %M %C that branches to %A or %B. The other
// headers are "if M" and "switch M"; "." returns. The first block is the entry's successor.
std::string blocks(const std::string &sketch)
{
    std::string text = "OpBranch %" + sketch.substr(0, 1) + "\n";
    Strings words = split_words(sketch);
    auto is_target = [&](size_t i) { return i < words.size() && words[i].size() == 1; };
    bool is_switch = false;
    for (size_t i = 0; i < words.size(); i++) {
        const std::string &word = words[i];
        if (word.back() == ':') {
            text += "%" + word.substr(0, 1) + " = OpLabel\n";
            is_switch = false;
        } else if (word == "loop") {
            text += "OpLoopMerge %" + words[i + 1] + " %" + words[i + 2] + " None\n";
            i += 2;
        } else if (word == "if" || word == "switch") {
            is_switch = word == "switch";
            text += "OpSelectionMerge %" + words[++i] + " None\n";
        } else if (word == ".") {
            text += "OpReturn\n";
        } else {
            text += is_switch          ? "OpSwitch %u"
                    : is_target(i + 2) ? "OpBranchConditional %b"
                                       : "OpBranch";
            for (size_t n = 0; is_target(i + 1); n++)
                text += (is_switch && n ? " " + std::to_string(n) : "") + " %" + words[++i];
            text += "\n";
        }
    }
    return text + "%unreached = OpLabel\n";
}

// clang-format off
TEST(Verifier, Nesting)
{
    const Snippet sketches[] = {
        {"H: if M > A B  A: > M  B: .  M: .", ""},
        {"H: loop M H > H M  M: .", ""},
        {"H: loop M C > A  A: if N > M B  B: > C N  N: > C  C: > H M  M: .", ""},
        {"H: loop M C > S  S: switch N > N A B  A: > B  B: if K > N M  K: > C  N: > C  C: > H  M: .", ""},
        {"H: loop M C > M  C: > H  M: .", ""},
        {"H: loop M C > C  C: if N > A N  A: > N  N: > H M  M: .", ""},
        {"A: .  U: > V W  V: > W  W: .", ""},
        {"A: > B  B: > A", "nesting"},
        {"H: if M > A M  A: if N > M N  N: > M  M: .", "nesting"},
        {"H: if M > A B  A: if N > B N  B: > N  N: > M  M: .", "nesting"},
        {"H: switch M > S  S: switch N > A  A: > M  N: > M  M: .", "nesting"},
        {"H: loop M C > G  G: loop N D > M D  D: > G  N: > C  C: > H  M: .", "nesting"},
        {"H: loop M C > G  G: loop N D > C D  D: > G  N: > C  C: > H  M: .", "nesting"},
        {"H: loop M C > A  A: > H C  C: > H  M: .", "two back edges"},
        {"H: loop M C > A  A: > H  C: > M  M: .", "nesting"},
        {"H: loop M C > C  C: > M  M: .", "no back edge"},
        {"H: loop M C > C  C: > D M  D: > H  M: .", "nesting"},
        {"H: loop M C > C  C: if N > A N  A: .  N: > H  M: .", "leaves a continue"},
        {"H: loop M C > C  C: > G  G: loop N D > A D  A: .  D: > G N  N: > H M  M: .",
         "leaves a continue"},
        {"H: loop M C > A  A: if C > B C  B: > C  C: > H  M: .", "does not close"},
        {"H: if H > A B  A: .  B: .", "nesting"},
        {"H: loop M M > M  M: .", "its continue target"},
        {"H: loop M H > A  A: > H M  M: .", "loop of one block"},
        {"H: > A B  A: > B  B: .", "selection has no merge"},
        {"H: loop M C > A B  A: > C  B: > C  C: > H  M: .", "selection has no merge"},
        {"H: switch M > M A C  A: > B C  B: > M  C: > M  M: .", ""},
        {"H: if M > M  M: .", "selection's header"},
    };
    for (const Snippet &sketch : sketches) {
        SCOPED_TRACE(sketch.code);
        expect_verdict({"", blocks(sketch.code), "", ""}, sketch.cause);
    }
}

TEST(Verifier, Dominance)
{
    expect_verdicts(&Parts::body, {
        {"%x = OpIAdd %uint %x %u", "not defined yet"},
        {"%x = OpIAdd %uint %y %u %y = OpIAdd %uint %u %u", "not defined yet"},
        {"%x = OpIAdd %uint %foreign %u", "belongs to another function"},
        {"%x = OpIAdd %uint %parameter %u", "belongs to another function"},
        {"OpSelectionMerge %M None OpBranchConditional %b %A %M "
         "%A = OpLabel %x = OpIAdd %uint %u %u OpBranch %M "
         "%M = OpLabel %y = OpIAdd %uint %x %u", "does not dominate"},
        {"OpSelectionMerge %M None OpBranchConditional %b %A %M "
         "%A = OpLabel %x = OpIAdd %uint %u %u OpBranch %M "
         "%M = OpLabel %y = OpPhi %uint %x %A %u %entry", ""},
        {"OpSelectionMerge %M None OpBranchConditional %b %A %M "
         "%A = OpLabel %x = OpIAdd %uint %u %u OpBranch %M "
         "%M = OpLabel %y = OpPhi %uint %u %A %x %entry", "does not dominate"},
        {"OpBranch %A %A = OpLabel %y = OpPhi %uint %i %entry", "differs"},
        {"OpBranch %A %B = OpLabel OpReturn %A = OpLabel OpBranch %B %C = OpLabel", "before its dominator"},
        {"OpBranch %entry %A = OpLabel", "entry block"},
        {"OpSwitch %u %A %A = OpLabel", "no merge block"},
        {"OpSelectionMerge %A None OpBranchConditional %u %B %A %B = OpLabel OpReturn %A = OpLabel",
         "wrong type"},
    });
}
// clang-format on

TEST(Verifier, Recursion)
{
    expect_verdict({"", "%x = OpFunctionCall %void %again",
                    "%again = OpFunction %void None %fn %start = OpLabel "
                    "%y = OpFunctionCall %void %again OpReturn OpFunctionEnd",
                    ""},
                   "recursion");
}

// Blocks that mostly branch a little way ahead, so that a fair share of the graphs is valid.
std::string random_sketch(std::mt19937 &random)
{
    const unsigned count = 3 + random() % 6;
    std::string sketch;
    for (unsigned i = 0; i < count; i++) {
        auto target = [&] {
            bool ahead = i + 1 < count && random() % 8;
            unsigned to = ahead ? i + 1 + random() % (count - i - 1) : random() % (i + 1);
            return " " + std::string(1, static_cast<char>('A' + to));
        };
        sketch += std::string(1, static_cast<char>('A' + i)) + ":";
        const Strings forms[] = {{" ."},
                                 {" >", ""},
                                 {" >", ""},
                                 {" >", "", ""},
                                 {" if", "", " >", "", ""},
                                 {" switch", "", " >", "", ""},
                                 {" loop", "", "", " >", ""},
                                 {" loop", "", "", " >", "", ""}};
        for (const std::string &part : forms[i + 1 < count ? random() % 8 : 0])
            sketch += part.empty() ? target() : part;
        sketch += " ";
    }
    return sketch;
}

TEST(Verifier, AcceptsEveryRandomGraphThatTheValidatorDoes)
{
    if (tools_are_old())
        GTEST_SKIP() << "these older tools have older rules of nesting";
    std::mt19937 random(1);
    int valid = 0;
    for (int i = 0; i < 4000; i++) {
        std::string sketch = random_sketch(random);
        Words module = shader_of({"", blocks(sketch), "", ""});
        if (!validation_error(module, "vulkan1.2").empty())
            continue;
        valid++;
        // In unreachable code the validator lets two loops share a continue target.
        std::string refusal = rewrite(module, {}).messages;
        EXPECT_TRUE(refusal.empty() || contains(refusal, "another header")) << sketch << refusal;
    }
    EXPECT_GT(valid, 400);
}

} // namespace

// Khronos' validator does not look at the uses in unreachable blocks.
TEST(Verifier, RefusesAnotherFunctionsValueInUnreachableCode)
{
    Words module =
        shader_of({"", "OpReturn %dead = OpLabel %x = OpIAdd %uint %foreign %u", "", ""});
    EXPECT_TRUE(contains(rewrite(module, {}).messages, "belongs to another function"));
}

// Nor at the continue target of a loop whose back edge is unreachable.
TEST(Verifier, RefusesAContinueTargetBeforeItsLoop)
{
    const char *body = "OpBranch %loop %loop = OpLabel OpLoopMerge %end %entry None OpBranch %end "
                       "%dead = OpLabel OpBranch %loop %end = OpLabel";
    EXPECT_TRUE(contains(rewrite(shader_of({"", body, "", ""}), {}).messages,
                         "is not directly inside the loop"));
}
