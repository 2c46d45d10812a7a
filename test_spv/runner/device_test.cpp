#include "test_spv/runner/device_test.hpp"

#include <regex>

void DeviceTest::SetUp()
{
    static const Process listing = run_program({build_path("spvkiln-run"), "--list-devices"});
    if (listing.status == NOT_JUDGED)
        GTEST_SKIP() << listing.err;
    // lavapipe runs commands one by one, so only Khronos' layer can see a missing barrier.
    setenv("VK_KHRONOS_VALIDATION_VALIDATE_SYNC", "1", 1);
    setenv("VK_KHRONOS_VALIDATION_SYNCVAL_SHADER_ACCESSES_HEURISTIC", "1", 1);
}

std::string DeviceTest::save(const std::string &bytes, const std::string &suffix)
{
    return scratch.write("file" + std::to_string(files++) + suffix, bytes);
}

std::string DeviceTest::glsl(const std::string &stage, const std::string &source,
                             const std::string &env)
{
    return save(bytes_of(compile_file(save("#version 460\n" + source, "." + stage), env)), ".spv");
}

std::string DeviceTest::spvasm(const std::string &text)
{
    return save(bytes_of(assemble(text)), ".spv");
}

std::string DeviceTest::rewritten(const std::string &path, const Strings &flags)
{
    Rewrite result = rewrite_bytes(read_file(path), flags);
    if (!result.ok)
        throw std::runtime_error(result.messages);
    return save(bytes_of(result.words), ".spv");
}

Process DeviceTest::run(const std::string &command, const Strings &arguments)
{
    return run_program(Strings{build_path("spvkiln-run"), command, "--validation-layer"} +
                       arguments);
}

Process DeviceTest::diff_variants(const std::string &stage, const std::string &source,
                                  const std::string &first, const std::string &second,
                                  const Strings &options, const std::string &env)
{
    Strings paths;
    for (const std::string &variant : {first, second})
        paths.push_back(
            glsl(stage, std::regex_replace(source, std::regex("VARIANT"), variant), env));
    return run("diff", options + paths);
}

void DeviceTest::exec(const std::string &path, const Strings &options)
{
    Process process = run("exec", options + Strings{"--dump", scratch.path("dump"), path});
    if (process.status != SAME)
        throw std::runtime_error(process.out + process.err);
}

testing::AssertionResult ended(const Process &process, int status, const Strings &parts)
{
    std::string text = process.out + process.err;
    if (process.status != status)
        return testing::AssertionFailure() << "exit " << process.status << ": " << text;
    for (const std::string &part : parts)
        if (!contains(text, part))
            return testing::AssertionFailure() << "no '" << part << "' in: " << text;
    return testing::AssertionSuccess();
}
