// The stand-in defines all that the installed SPIRV-Tools promises, and shows nothing else.
#include "test_spv/support/host.hpp"

#include <gtest/gtest.h>
#include <map>
#include <regex>
#include <set>

namespace
{

const char *const shared = "compat/libSPIRV-Tools-opt.so";
const char *const archive = "compat/libSPIRV-Tools-opt.a";

using Overloads = std::map<std::string, int>;

// How often each name of the pattern's first group occurs.
Overloads count_names(const std::string &text, const std::string &pattern)
{
    Overloads names;
    std::regex regex(pattern);
    for (std::sregex_iterator match(text.begin(), text.end(), regex), end; match != end; ++match)
        names[(*match)[1]]++;
    return names;
}

// Without comments, and without what is deleted.
std::string declarations_in(const std::string &header)
{
    std::string code;
    for (const std::string &line :
         split_lines(read_file(SPVKILN_TOOLS_INCLUDE "/spirv-tools/" + header)))
        if (!contains(line, "= delete"))
            code += line.substr(0, line.find("//")) + '\n';
    return code;
}

// Demangled, so that a constructor's two symbols are one.
std::set<std::string> signatures_in(const std::string &library)
{
    Strings lines = split_lines(run_program(Strings{"c++filt"} + exported_symbols(library)).out);
    return {lines.begin(), lines.end()};
}

// The public symbols, as they are mangled.
bool is_of_the_optimizer(const std::string &symbol)
{
    static const std::regex pattern("^(_ZNK?8spvtools(9Optimizer(?!4Impl|9PassToken4Impl)|"
                                    "[0-9]+Create\\w+PassE)|spvOptimizer)");
    return std::regex_search(symbol, pattern);
}

TEST(Symbols, AllThatTheHeadersDeclareIsDefined)
{
    Overloads declared = count_names(declarations_in("optimizer.hpp"), R"((~?\b[A-Za-z]\w*=?)\()");
    ASSERT_GT(declared.size(), 80U);
    declared.merge(count_names(declarations_in("libspirv.h"), R"((spvOptimizer(?!Options)\w+)\()"));
    for (const char *library : {shared, archive}) {
        std::string signatures;
        for (const std::string &signature : signatures_in(build_path(library)))
            signatures += '\n' + signature;
        Overloads defined = count_names(
            signatures, R"(\n(?:spvtools::(?:Optimizer::(?:PassToken::)?)?|(?=spvOpt))(~?\w+=?))");
        for (const auto &[name, overloads] : declared)
            EXPECT_GE(defined[name], overloads) << name << " in " << library;
    }
}

TEST(Symbols, EachHasTheSignatureOfKhronos)
{
    Strings exported = exported_symbols(build_path(shared));
    std::set<std::string> ours(exported.begin(), exported.end());
    int compared = 0;
    for (const std::string &symbol : exported_symbols(SPVKILN_PEER_LIBRARY)) {
        if (is_of_the_optimizer(symbol)) {
            EXPECT_TRUE(ours.count(symbol)) << symbol;
            compared++;
        }
    }
    EXPECT_GT(compared, 100);
}

TEST(Symbols, NothingElseIsExported)
{
    for (const std::string &symbol : exported_symbols(build_path(shared)))
        EXPECT_TRUE(is_of_the_optimizer(symbol)) << symbol;
}

TEST(Symbols, SpirvToolsIsLeftToTheClient)
{
    std::string dynamic = run_program({"readelf", "-d", build_path(shared)}).out;
    EXPECT_EQ(count_names(dynamic, R"(\[(libSPIRV.*)\])"),
              (Overloads{{"libSPIRV-Tools-opt.so", 1}})); // its own soname
    EXPECT_FALSE(contains(dynamic, "PATH")) << dynamic;
}

} // namespace
