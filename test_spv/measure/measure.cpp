// spvkiln-measure ours|peer|variants|threads SWEEPS OUT_DIR FLAG... < lines of "ENV PATH"
//
// Times one optimizer in this process, with Khronos' validation off. Both are set up anew for each
// module, inside the clock, since spirv-opt's object serves one run. A sweep takes every module in
// turn, so that none finds the caches and branch predictors trained on itself.
//
// It prints "INDEX SECONDS" after each run, with -1 for a failure, so that the caller can tell
// which module a crash was on. `threads` prints the wall seconds of one thread, then of two.
// `variants` prepares each module outside the clock, and times freezing it at its defaults.
#include <cstdio>
#include <fstream>
#include <functional>
#include <iostream>
#include <map>
#include <spirv-tools/optimizer.hpp>
#include <spvkiln/spvkiln.h>
#include <thread>

namespace
{

using Words = std::vector<uint32_t>;
using Flags = std::vector<std::string>;

struct Module {
    std::string env;
    Words words;
};

double seconds_on(clockid_t clock)
{
    timespec now = {};
    clock_gettime(clock, &now);
    return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9;
}

std::vector<Module> read_modules()
{
    std::vector<Module> modules;
    for (std::string env, path; std::cin >> env >> std::ws && std::getline(std::cin, path);) {
        std::ifstream file(path, std::ios::binary | std::ios::ate);
        Words words(static_cast<size_t>(file.tellg()) / 4);
        file.seekg(0).read(reinterpret_cast<char *>(words.data()), 4 * words.size());
        modules.push_back({env, std::move(words)});
    }
    return modules;
}

spvkiln_pipeline *pipeline_for(const Flags &flags)
{
    spvkiln_pipeline *pipeline = spvkiln_pipeline_create();
    for (const std::string &flag : flags) {
        if (spvkiln_pipeline_add_flag(pipeline, flag.c_str()) != 0) {
            fprintf(stderr, "%s\n", spvkiln_pipeline_error(pipeline));
            exit(2);
        }
    }
    return pipeline;
}

bool take_output(spvkiln_result *result, Words &output)
{
    const uint32_t *words = spvkiln_result_words(result);
    output.assign(words, words + spvkiln_result_word_count(result));
    spvkiln_result_destroy(result);
    return !output.empty();
}

bool run_ours(const Module &module, const Flags &flags, Words &output)
{
    spvkiln_pipeline *pipeline = pipeline_for(flags);
    bool ok = take_output(spvkiln_run(pipeline, module.words.data(), module.words.size()), output);
    spvkiln_pipeline_destroy(pipeline);
    return ok;
}

bool run_peer(const Module &module, const Flags &flags, Words &output)
{
    spv_target_env env = SPV_ENV_UNIVERSAL_1_6;
    spvParseTargetEnv(module.env.c_str(), &env);
    spvtools::Optimizer optimizer(env);
    optimizer.SetMessageConsumer([](auto, auto, auto, auto) {});
    spvtools::OptimizerOptions options;
    options.set_run_validator(false);
    return optimizer.RegisterPassesFromFlags(flags) &&
           optimizer.Run(module.words.data(), module.words.size(), &output, options);
}

// `run` takes a module's index.
void time_sweeps(const std::vector<Module> &modules, int sweeps, const std::string &out_dir,
                 const std::function<bool(size_t, Words &)> &run)
{
    Words output;
    for (int sweep = 0; sweep < sweeps; sweep++) {
        for (size_t i = 0; i < modules.size(); i++) {
            double start = seconds_on(CLOCK_THREAD_CPUTIME_ID);
            bool ok = run(i, output);
            printf("%zu %.9f\n", i, ok ? seconds_on(CLOCK_THREAD_CPUTIME_ID) - start : -1);
            if (sweep > 0)
                continue;
            fflush(stdout);
            std::ofstream(out_dir + "/" + std::to_string(i), std::ios::binary)
                .write(reinterpret_cast<const char *>(output.data()), ok ? 4 * output.size() : 0);
        }
    }
}

// Entries that give each specialization constant its default, with the module itself as the data.
std::vector<spvkiln_map_entry> default_entries(const Words &words)
{
    enum {
        TYPE_INT = 21,
        TYPE_FLOAT,
        SPEC_TRUE = 48,
        SPEC_FALSE,
        SPEC,
        DECORATE = 71,
        SPEC_ID = 1
    };
    const uint32_t nonzero_offset = 0, zero_offset = 16; // the magic number, and the schema
    std::map<uint32_t, uint32_t> spec_ids, sizes;
    std::map<uint32_t, spvkiln_map_entry> by_id;
    for (uint32_t at = 5; at < words.size(); at += words[at] >> 16) {
        const uint32_t *inst = &words[at];
        uint32_t opcode = inst[0] & 0xFFFF;
        if (opcode == DECORATE && inst[2] == SPEC_ID)
            spec_ids[inst[1]] = inst[3];
        if (opcode == TYPE_INT || opcode == TYPE_FLOAT)
            sizes[inst[1]] = inst[2] / 8;
        if (opcode < SPEC_TRUE || opcode > SPEC || !spec_ids.count(inst[2]))
            continue;
        uint32_t id = spec_ids[inst[2]];
        if (opcode == SPEC)
            by_id[id] = {id, 4 * (at + 3), sizes[inst[1]]};
        else
            by_id[id] = {id, opcode == SPEC_TRUE ? nonzero_offset : zero_offset, 4};
    }
    std::vector<spvkiln_map_entry> entries;
    entries.reserve(by_id.size());
    for (const auto &[id, entry] : by_id)
        entries.push_back(entry);
    return entries;
}

void time_variants(const std::vector<Module> &modules, const Flags &flags, int sweeps,
                   const std::string &out_dir)
{
    spvkiln_pipeline *pipeline = pipeline_for(flags);
    std::vector<spvkiln_module *> prepared;
    std::vector<std::vector<spvkiln_map_entry>> entries;
    for (const Module &module : modules) {
        prepared.push_back(
            spvkiln_module_create(pipeline, module.words.data(), module.words.size()));
        entries.push_back(default_entries(module.words));
    }
    time_sweeps(modules, sweeps, out_dir, [&](size_t i, Words &output) {
        const Words &data = modules[i].words;
        return take_output(spvkiln_module_specialize(prepared[i], entries[i].data(),
                                                     entries[i].size(), data.data(),
                                                     4 * data.size()),
                           output);
    });
    for (spvkiln_module *module : prepared)
        spvkiln_module_destroy(module);
    spvkiln_pipeline_destroy(pipeline);
}

// Each thread does the same work, on one pipeline.
void time_threads(const std::vector<Module> &modules, const Flags &flags, int sweeps)
{
    spvkiln_pipeline *pipeline = pipeline_for(flags);
    auto work = [&] {
        for (int sweep = 0; sweep < sweeps; sweep++)
            for (const Module &module : modules)
                spvkiln_result_destroy(
                    spvkiln_run(pipeline, module.words.data(), module.words.size()));
    };
    for (size_t count = 1; count <= 2; count++) {
        double start = seconds_on(CLOCK_MONOTONIC);
        std::vector<std::thread> threads(count);
        for (std::thread &thread : threads)
            thread = std::thread(work);
        for (std::thread &thread : threads)
            thread.join();
        printf("%.9f\n", seconds_on(CLOCK_MONOTONIC) - start);
    }
    spvkiln_pipeline_destroy(pipeline);
}

} // namespace

int main(int count, char **arguments)
{
    if (count < 4)
        return 2;
    std::string mode = arguments[1];
    int sweeps = std::stoi(arguments[2]);
    Flags flags(arguments + 4, arguments + count);
    std::vector<Module> modules = read_modules();
    auto *run = mode == "ours" ? run_ours : run_peer;
    if (mode == "threads")
        time_threads(modules, flags, sweeps);
    else if (mode == "variants")
        time_variants(modules, flags, sweeps, arguments[3]);
    else
        time_sweeps(modules, sweeps, arguments[3],
                    [&](size_t i, Words &output) { return run(modules[i], flags, output); });
}
