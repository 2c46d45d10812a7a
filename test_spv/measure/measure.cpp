// spvkiln-measure ours|peer|threads SWEEPS OUT_DIR FLAG... < lines of "ENV PATH"
//
// Times one optimizer in this process, with Khronos' validation off. Both are set up anew for each
// module, inside the clock, since spirv-opt's object serves one run. A sweep takes every module in
// turn, so that none finds the caches and branch predictors trained on itself.
//
// It prints "INDEX SECONDS" after each run, with -1 for a failure, so that the caller can tell
// which module a crash was on. `threads` prints the wall seconds of one thread, then of two.
#include <cstdio>
#include <fstream>
#include <iostream>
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

bool run_ours(const Module &module, const Flags &flags, Words &output)
{
    spvkiln_pipeline *pipeline = pipeline_for(flags);
    spvkiln_result *result = spvkiln_run(pipeline, module.words.data(), module.words.size());
    const uint32_t *words = spvkiln_result_words(result);
    output.assign(words, words + spvkiln_result_word_count(result));
    spvkiln_result_destroy(result);
    spvkiln_pipeline_destroy(pipeline);
    return !output.empty();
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

void time_sweeps(const std::vector<Module> &modules, const Flags &flags, bool is_ours, int sweeps,
                 const std::string &out_dir)
{
    Words output;
    for (int sweep = 0; sweep < sweeps; sweep++) {
        for (size_t i = 0; i < modules.size(); i++) {
            double start = seconds_on(CLOCK_THREAD_CPUTIME_ID);
            bool ok = (is_ours ? run_ours : run_peer)(modules[i], flags, output);
            printf("%zu %.9f\n", i, ok ? seconds_on(CLOCK_THREAD_CPUTIME_ID) - start : -1);
            if (sweep > 0)
                continue;
            fflush(stdout);
            std::ofstream(out_dir + "/" + std::to_string(i), std::ios::binary)
                .write(reinterpret_cast<const char *>(output.data()), ok ? 4 * output.size() : 0);
        }
    }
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
    if (mode == "threads")
        time_threads(read_modules(), flags, sweeps);
    else
        time_sweeps(read_modules(), flags, mode == "ours", sweeps, arguments[3]);
}
