#include "test_spv/support/spirv.hpp"

#include <spvkiln/spvkiln.h>
#include <stdexcept>
#include <unistd.h>

extern "C" {
#include "test_spv/support/relaxed_rule.h"
#include "validate/load_bridge.h"
}

namespace
{

const Bridge &tools()
{
    if (!load_bridge())
        throw std::runtime_error(load_bridge_error());
    return *load_bridge();
}

std::string take(BridgeReply reply)
{
    std::string data(static_cast<char *>(reply.data), static_cast<char *>(reply.data) + reply.size);
    free(reply.data);
    return data;
}

std::string take_product(BridgeReply reply)
{
    if (!reply.ok)
        throw std::runtime_error(take(reply));
    return take(reply);
}

bool ends_with(const std::string &text, const std::string &end)
{
    return text.size() >= end.size() &&
           text.compare(text.size() - end.size(), end.size(), end) == 0;
}

Strings glslang_command(const std::string &path, const std::string &env)
{
    Strings command = {SPVKILN_GLSLANG, "-V", path, "--target-env"};
    if (env == "vulkan1.1spv1.4")
        command = command + Strings{"vulkan1.1", "--target-env", "spirv1.4"};
    else
        command.push_back(env.compare(0, 3, "spv") == 0 ? "spirv" + env.substr(3) : env);
    if (ends_with(path, ".hlsl"))
        command = command + Strings{"-D", "-Od", "-e", "main"};
    return command;
}

template <typename Run> Rewrite run_pipeline(const Strings &flags, Run run)
{
    Rewrite done;
    spvkiln_pipeline *pipeline = spvkiln_pipeline_create();
    for (const std::string &flag : flags)
        if (done.messages.empty() && spvkiln_pipeline_add_flag(pipeline, flag.c_str()) != 0)
            done.messages = spvkiln_pipeline_error(pipeline);
    spvkiln_result *result = done.messages.empty() ? run(pipeline) : nullptr;
    spvkiln_pipeline_destroy(pipeline);
    if (!result)
        return done;

    done.ok = spvkiln_result_status(result) == 0;
    done.messages = spvkiln_result_messages(result);
    done.log = spvkiln_result_log(result);
    if (done.ok) {
        const uint32_t *words = spvkiln_result_words(result);
        done.words.assign(words, words + spvkiln_result_word_count(result));
        done.report = spvkiln_result_report(result);
    }
    spvkiln_result_destroy(result);
    return done;
}

} // namespace

Words words_of(const std::string &bytes)
{
    Words words(bytes.size() / sizeof(uint32_t));
    bytes.copy(reinterpret_cast<char *>(words.data()), words.size() * sizeof(uint32_t));
    return words;
}

std::string bytes_of(const Words &words)
{
    const char *bytes = reinterpret_cast<const char *>(words.data());
    return {bytes, bytes + words.size() * sizeof(uint32_t)};
}

Words assemble(const std::string &text, const std::string &env)
{
    return words_of(take_product(tools().assemble(env.c_str(), text.data(), text.size())));
}

std::string disassemble(const Words &module)
{
    return take_product(tools().disassemble(module.data(), module.size()));
}

Words compile_file(const std::string &path, const std::string &env, const Strings &options)
{
    std::string source = read_file(path);
    if (ends_with(path, ".spvasm"))
        return assemble(source, env);

    Strings command = glslang_command(path, env) + options;
    std::string key = source;
    for (const std::string &argument : command)
        key += '\n' + (argument == path ? path.substr(path.rfind('/') + 1) : argument);
    std::string cached = build_path("compiled/" + std::to_string(std::hash<std::string>{}(key)));
    if (!file_exists(cached) || contains(source, "#include")) {
        std::string fresh = cached + "." + std::to_string(getpid());
        write_file(fresh, "");
        Process glslang = run_program(command + Strings{"-o", fresh});
        if (glslang.status != 0 || rename(fresh.c_str(), cached.c_str()) != 0)
            throw std::runtime_error("glslang failed: " + glslang.out + glslang.err);
    }
    return words_of(read_file(cached));
}

std::string validation_error(const Words &module, const std::string &env, const Strings &flags)
{
    unsigned relaxed = 0;
    for (const std::string &flag : flags)
        relaxed |= relaxed_rule(flag.c_str());
    return take(tools().validate(env.c_str(), relaxed, module.data(), module.size()));
}

bool tools_are_old()
{
    const char *version = tools().version(); // "2026.4" or "v2023.1"
    return std::stoi(version + (*version == 'v')) < 2026;
}

Rewrite rewrite(const Words &module, const Strings &flags)
{
    return run_pipeline(flags, [&](const spvkiln_pipeline *pipeline) {
        return spvkiln_run(pipeline, module.data(), module.size());
    });
}

Rewrite rewrite_bytes(const std::string &file, const Strings &flags)
{
    return run_pipeline(flags, [&](const spvkiln_pipeline *pipeline) {
        return spvkiln_run_bytes(pipeline, file.data(), file.size());
    });
}
