// optimize-cpp < IN > OUT: code written for spvtools::Optimizer, with the include and the namespace
// changed.
#include <spvkiln/optimizer.hpp>

#include <iostream>

int main()
{
    std::vector<uint32_t> words;
    for (uint32_t word; std::cin.read(reinterpret_cast<char *>(&word), sizeof word);)
        words.push_back(word);

    spvkiln::Optimizer optimizer(SPV_ENV_VULKAN_1_1);
    optimizer.SetMessageConsumer([](spv_message_level_t, const char *, const spv_position_t &,
                                    const char *message) { std::cerr << message << '\n'; });
    optimizer.RegisterPerformancePasses();
    spvkiln::OptimizerOptions options;
    options.set_preserve_bindings(true);
    if (!optimizer.Run(words.data(), words.size(), &words, options))
        return 1;
    std::cout.write(reinterpret_cast<const char *>(words.data()), 4 * words.size());
}
