// Each line of identities/*.txt is "GLSL expression => what -O leaves of it", over these inputs:
//
//   uint a, b, c    int i, j    float x, y, z    bool p, q    uvec4 m    vec4 u, v    vec3 w
//   vec2 s    mat4 M    uint64_t l    uint16_t h    float16_t g    double d
//
// "glsl:" lines declare helpers; "flags:" and "env:" lines hold for the lines below them.
#include "test_spv/support/spirv.hpp"

#include <gtest/gtest.h>

#include <map>

namespace
{

using std::string;

const string folder = "test_spv/fold/identities";
const Strings input_names = split_words("a b c i j x y z p q m u v w s M l h g d");

const char prelude[] = R"(#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_shader_subgroup_vote : require
struct Inputs {
    uint a, b, c; int i, j; float x, y, z; uint p, q; uvec4 m; vec4 u, v; vec3 w;
    vec2 s; mat4 M; uint64_t l; uint16_t h; float16_t g; double d;
};
layout(binding = 0) readonly buffer Src { Inputs src[]; };
#define SINK(T) layout(binding = 1) buffer Of_##T { T to_##T[]; }; void put(int n, T e) { to_##T[n] = e; }
SINK(uint) SINK(int) SINK(float) SINK(uvec4) SINK(vec2) SINK(vec3) SINK(vec4) SINK(mat4)
SINK(uint64_t) SINK(uint16_t) SINK(float16_t) SINK(double)
layout(binding = 1) buffer Of_bool { uint to_bool[]; };
void put(int n, bool e) { to_bool[n] = subgroupAny(e) ? 1u : 0u; }
// The front end folds constants itself, but not through a call.
#define HIDE(T) T k(T e) { return e; }
HIDE(uint) HIDE(int) HIDE(float) HIDE(bool) HIDE(vec4) HIDE(mat4)
#define ROW(n, e) { \
    uint a = src[n].a, b = src[n].b, c = src[n].c; int i = src[n].i, j = src[n].j; \
    float x = src[n].x, y = src[n].y, z = src[n].z; bool p = src[n].p == 77u, q = src[n].q == 77u; \
    uvec4 m = src[n].m; vec4 u = src[n].u, v = src[n].v; vec3 w = src[n].w; vec2 s = src[n].s; \
    mat4 M = src[n].M; uint64_t l = src[n].l; uint16_t h = src[n].h; float16_t g = src[n].g; \
    double d = src[n].d; put(n, e); }
)";

struct Section {
    string helpers, env = "vulkan1.1";
    Strings flags = {"-O"};
    std::vector<std::pair<string, string>> rows;
};

// The stored values of a disassembly, as nested calls.
class Listing
{
  public:
    std::map<size_t, string> stored;

    explicit Listing(const string &text)
    {
        for (const string &line : split_lines(text)) {
            Strings words = split_words(line.substr(0, line.find(';')));
            if (words.size() > 2 && words[1] == "=")
                definitions[words[0]] = Strings(words.begin() + 2, words.end());
            else if (!words.empty() && words[0] == "OpStore")
                stored[std::stoul(show(definitions.at(words[1]).back()))] = show(words[2]);
        }
    }

  private:
    std::map<string, Strings> definitions;

    string show_load(const Strings &chain) const
    {
        string name = input_names.at(std::stoul(show(chain.at(5))));
        for (size_t i = 6; i < chain.size(); i++)
            name += "[" + show(chain[i]) + "]";
        return name;
    }

    string show(const string &word) const
    {
        if (!definitions.count(word))
            return word;
        const Strings &words = definitions.at(word);
        if (words[0] == "OpConstant")
            return words[2];
        if (words[0] == "OpLoad")
            return show_load(definitions.at(words[2]));
        // A boolean is stored through a vote, so that no rule reaches across.
        if (words[0] == "OpSelect" && show(words[2]).rfind("GroupNonUniformAny", 0) == 0)
            return show(definitions.at(words[2]).back());
        bool is_glsl = words[0] == "OpExtInst";
        string name = is_glsl ? words[3] : words[0].substr(2), arguments;
        for (const char *prefix : {"Composite", "Constant", "Vector"})
            if (name.rfind(prefix, 0) == 0 && !contains(name, "Times"))
                name = name == "ConstantComposite" ? "" : name.substr(strlen(prefix));
        for (size_t i = is_glsl ? 4 : 2; i < words.size(); i++)
            arguments += (arguments.empty() ? "" : ", ") + show(words[i]);
        if (arguments == "p, 77" || arguments == "q, 77")
            return name == "IEqual" ? arguments.substr(0, 1) : "!" + arguments.substr(0, 1);
        return arguments.empty() ? name : name + "(" + arguments + ")";
    }
};

std::vector<Section> read_sections(const string &path)
{
    std::vector<Section> sections(1);
    for (const string &line : split_lines(read_file(path))) {
        Strings words = split_words(line);
        if (words.empty() || words[0] == "#")
            continue;
        if ((words[0] == "flags:" || words[0] == "env:") && !sections.back().rows.empty()) {
            sections.push_back(sections.back());
            sections.back().rows.clear();
        }
        Section &section = sections.back();
        size_t arrow = line.find(" => ");
        if (words[0] == "glsl:")
            section.helpers += line.substr(5) + "\n";
        else if (words[0] == "flags:")
            section.flags.assign(words.begin() + 1, words.end());
        else if (words[0] == "env:")
            section.env = words.at(1);
        else if (arrow == string::npos)
            ADD_FAILURE() << "no arrow in: " << line;
        else
            section.rows.emplace_back(line.substr(0, arrow), line.substr(arrow + 4));
    }
    return sections;
}

void check_section(const Section &section)
{
    string source = prelude + section.helpers + "void main() {\n";
    for (size_t n = 0; n < section.rows.size(); n++)
        source += "ROW(" + std::to_string(n) + ", (" + section.rows[n].first + "))\n";
    Scratch scratch;
    Words module = compile_file(scratch.write("rows.comp", source + "}\n"), section.env);
    Rewrite optimized = rewrite(module, section.flags);
    ASSERT_TRUE(optimized.ok) << optimized.messages;
    ASSERT_EQ(validation_error(optimized.words, section.env), "");
    Listing listing(disassemble(optimized.words));
    for (size_t n = 0; n < section.rows.size(); n++) {
        const auto &[expression, wanted] = section.rows[n];
        if (listing.stored[n] != wanted)
            ADD_FAILURE() << expression << " => " << listing.stored[n] << "    not " << wanted;
    }
}

using Identities = testing::TestWithParam<string>;

TEST_P(Identities, Hold)
{
    for (const Section &section : read_sections(source_path(folder + "/" + GetParam())))
        check_section(section);
}

INSTANTIATE_TEST_SUITE_P(Files, Identities, testing::ValuesIn(files_under(source_path(folder))),
                         [](const auto &test) {
                             return test.param.substr(0, test.param.find('.'));
                         });

} // namespace
