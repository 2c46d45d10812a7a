// optimize-stand-in < IN > OUT: code written for Khronos' optimizer. Only its link line is changed.
#include <spirv-tools/optimizer.hpp>

#include <iostream>
#include <iterator>

int main()
{
    const std::string input(std::istreambuf_iterator<char>(std::cin), {});
    std::vector<uint32_t> words(input.size() / 4);
    input.copy(reinterpret_cast<char *>(words.data()), 4 * words.size());

    spvtools::OptimizerOptions options;
    options.set_preserve_bindings(true);
    spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_1);
    optimizer.RegisterPerformancePasses().RegisterPass(spvtools::CreateCompactIdsPass());
    if (!optimizer.Run(words.data(), words.size(), &words, options))
        return 1;
    std::cout.write(reinterpret_cast<const char *>(words.data()), 4 * words.size());
}
