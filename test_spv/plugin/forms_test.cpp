// Files as tools really save them give what the clean binary gives.
#include "test_spv/plugin/samples.hpp"

#include <gtest/gtest.h>

static const std::string shader = source_path("examples/glsl/culling.comp");

static void expect_same_as_binary(const std::string &file)
{
    Rewrite done = rewrite_bytes(file, {"-O"});
    ASSERT_TRUE(done.ok) << done.messages;
    EXPECT_TRUE(done.words == rewrite(compile_file(shader), {"-O"}).words);
}

static std::string with_crlf(const std::string &text)
{
    std::string converted;
    for (const std::string &line : split_lines(text))
        converted += line + "\r\n";
    return converted;
}

static std::string error_for(const std::string &file)
{
    Rewrite done = rewrite_bytes(file, {});
    EXPECT_EQ(split_lines(done.messages).size(), 1U) << done.messages;
    return done.ok ? "" : done.messages;
}

TEST(Forms, EitherByteOrderWithAnyPadding)
{
    Words words = compile_file(shader), swapped = words;
    for (uint32_t &word : swapped)
        word = __builtin_bswap32(word);
    for (size_t padding : {0, 1, 4, 4099}) {
        expect_same_as_binary(bytes_of(words) + std::string(padding, '\0'));
        expect_same_as_binary(bytes_of(swapped) + std::string(padding, '\0'));
    }
    swapped.resize(swapped.size() + 3);
    EXPECT_TRUE(rewrite(swapped, {"--validate"}).words == rewrite(words, {}).words);
}

TEST(Forms, AssemblyKeepsItsVersionAndGenerator)
{
    std::string text = disassemble(compile_file(shader));
    expect_same_as_binary(text);
    expect_same_as_binary("\xEF\xBB\xBF" + with_crlf(text));
    expect_same_as_binary(text + std::string(3, '\0'));

    for (uint32_t generator : {0U, 14U << 16, 40U << 16 | 3, 0xFFF0U << 16 | 9}) {
        Words module = sample();
        module[2] = generator;
        EXPECT_EQ(rewrite_bytes(disassemble(module), {}).words, rewrite(module, {}).words);
    }
}

TEST(Forms, AssemblyWithoutAVersionTakesTheTargets)
{
    std::string bare = replaced(sample_text, "; Version: 1.3", "");
    EXPECT_EQ(rewrite_bytes(sample_text, {"--target-env=vulkan1.3"}).words.at(1), 0x10300U);
    EXPECT_EQ(rewrite_bytes(bare, {"--target-env=vulkan1.2"}).words.at(1), 0x10500U);
    EXPECT_EQ(rewrite_bytes(bare, {}).words.at(1), 0x10600U);
    EXPECT_HOLDS(rewrite_bytes("; Version: new" + bare, {}).messages, "warning: '; Version: new'");
    EXPECT_HOLDS(rewrite_bytes(";\u00A0Version:\u00A01.3" + bare, {}).messages, "warning: ");
}

TEST(Forms, HexLists)
{
    for (const Strings &options : {Strings{"-x"}, Strings{"--vn", "shader"}}) {
        Scratch scratch;
        Strings glslang = {SPVKILN_GLSLANG, "-V", "--target-env", "vulkan1.1", shader};
        ASSERT_EQ(run_program(glslang + options + Strings{"-o", scratch.path("list")}).status, 0);
        expect_same_as_binary(read_file(scratch.path("list")));
        expect_same_as_binary("\xEF\xBB\xBF" + with_crlf(read_file(scratch.path("list"))));
    }
    std::string numbers; // as glslc writes them
    for (uint32_t word : compile_file(shader)) {
        char text[16];
        snprintf(text, sizeof text, "%s0x%08x", numbers.empty() ? "" : ",\n", word);
        numbers += text;
    }
    expect_same_as_binary(numbers + "\n");
    expect_same_as_binary("{" + numbers + "}\n");
    EXPECT_HOLDS(error_for("0x07230203,\n0x00010000,\noops"), "line 3");
    EXPECT_HOLDS(error_for("{" + numbers + "}\n{" + numbers + "}"), "one module");
}

template <typename Numbers> static std::string printed(const char *format, const Numbers &numbers)
{
    std::string all;
    for (unsigned number : numbers) {
        char text[32];
        snprintf(text, sizeof text, format, number);
        all += text;
    }
    return all;
}

TEST(Forms, HexWordsAndBytesInAnySpelling)
{
    Words words = compile_file(shader);
    std::string binary = bytes_of(words);
    std::vector<uint8_t> bytes(binary.begin(), binary.end());
    for (const char *format :
         {"%08x ", "%08X\n", "%08x", "0X%08X,", "x%x ", "0x%xu, ", "0x%08xUL,"})
        expect_same_as_binary(printed(format, words));
    for (const char *format : {"0x%02x, ", "0x%x,", "%02x ", "%02x"})
        expect_same_as_binary(printed(format, bytes));

    std::string xxd = "unsigned char a_spv[] = {\n  " + printed("0x%02x, ", bytes) +
                      "\n};\nunsigned int a_spv_len = " + std::to_string(bytes.size()) + ";\n";
    expect_same_as_binary(xxd);
    expect_same_as_binary("namespace shaders {\nconst uint32_t a[] = {" + printed("0x%xu,", words) +
                          "};\n}\n");
    EXPECT_HOLDS(error_for(xxd + xxd), "line 6: expected only");
    EXPECT_HOLDS(error_for("0x03, 0x02, 0x23, 0x07,\n0x00010000"), "line 2: expected only");
    EXPECT_HOLDS(error_for("07230203\n00010000\n0100\n"), "line 3: expected only");
    EXPECT_HOLDS(error_for("0x07230203, 0x00010000,\n16"), "line 2: expected only");
}

TEST(Forms, TrailingBytesAreToldFromTruncation)
{
    std::string binary = bytes_of(sample());
    std::string place = "byte " + std::to_string(binary.size()) + ": the module ends here";
    for (const char *tail : {"\n", "\r\n", "junk", "-- signed by the build farm --\n"})
        EXPECT_HOLDS(error_for(binary + tail), place);
    EXPECT_HOLDS(error_for(binary + "\r\n"), "2 trailing bytes");
    std::string start_of_function("\x36\0\5", 3);
    EXPECT_HOLDS(error_for(binary + start_of_function), "truncated");
}

TEST(Forms, AnErrorInTheNextStageGivesThatFilesLine)
{
    Scratch scratch;
    std::string unread = replaced(sample_text, "%again %five", "%again %six");
    std::string unverified = replaced(sample_text, "%again %five", "%again %word");
    for (const std::string &text : {unread, unverified}) {
        Strings flags = {"--next-stage=" + scratch.write("next", "; one\n; two\n" + text)};
        EXPECT_HOLDS(rewrite_bytes(sample_text, flags).messages, "next stage: line 33, word ");
        EXPECT_HOLDS(rewrite(sample(), flags).messages, "next stage: line 33, word ");
        flags = {"--next-stage=" + scratch.write("next", bytes_of(assemble(text)))};
        EXPECT_HOLDS(rewrite_bytes(sample_text, flags).messages, "next stage: word ");
    }
}

TEST(Forms, OurOwnOutputsReadBack)
{
    std::string binary = bytes_of(compile_file(shader));
    for (const char *format : {"--format=assembly", "--format=c"})
        expect_same_as_binary(spvkiln_command({format, "-", "-o", "-"}, binary).out);
}

TEST(Forms, OtherThingsAreNamed)
{
    EXPECT_HOLDS(error_for(""), "empty");
    EXPECT_HOLDS(error_for(" \r\n"), "empty");
    EXPECT_HOLDS(error_for(read_file(shader)), "GLSL source");
    EXPECT_HOLDS(error_for(read_file(source_path("examples/hlsl/gemm.comp.hlsl"))), "HLSL source");
    EXPECT_HOLDS(error_for(std::string("DXBC\1\0\0\0", 8)), "DXIL");
    EXPECT_HOLDS(error_for(";\n; Input signature:\n;\ntarget triple = \"dxil-ms-dx\"\n"), "DXIL");
    EXPECT_HOLDS(error_for(std::string("\xFF\xFE;\0", 4)), "UTF-16");
    EXPECT_HOLDS(
        error_for("version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12\n"),
        "Git LFS pointer");
    EXPECT_HOLDS(error_for("\x89PNG\r\n"), "not SPIR-V");
}

TEST(Forms, SpoiltTextIsNamed)
{
    std::string text = sample_text;
    EXPECT_HOLDS(error_for("shader.comp\n" + text), "other text before it");
    EXPECT_HOLDS(error_for("\x1b[1;30m" + text), "colour codes");
    EXPECT_HOLDS(error_for(replaced(text, "%main", "\x1b[33m%main\x1b[0m")), "--no-color");
    EXPECT_TRUE(rewrite_bytes(replaced(text, "\"local", "\"\x1b[0m"), {}).ok);
    EXPECT_HOLDS(error_for(text + std::string("\0\n", 2)), "a zero byte");
    EXPECT_HOLDS(error_for("// 16.0\r0x07230203,\r0x00010000"), "CR alone");
}

TEST(Forms, DamageIsPlaced)
{
    std::string binary = bytes_of(sample());
    EXPECT_HOLDS(error_for(binary.substr(0, 12)), "byte 12: truncated");
    EXPECT_HOLDS(error_for(binary.substr(0, 22)), "byte 22: truncated inside word 5");
    EXPECT_HOLDS(error_for(binary.substr(0, 24)), "word 5");
    EXPECT_HOLDS(error_for(replaced(sample_text, "OpIAdd", "OpPlus")), "line 31, column 8");
    EXPECT_HOLDS(error_for(replaced(sample_text, "%again %five", "%again %six")), "line 31, word ");
}
