#include "test_spv/safety/samples.hpp"

std::vector<Words> example_modules(const Strings &glslang_options)
{
    std::vector<Words> modules;
    for (const std::string &name : files_under(source_path("examples/glsl"))) {
        if (!contains(name, "/"))
            modules.push_back(
                compile_file(source_path("examples/glsl/" + name), "vulkan1.1", glslang_options));
    }
    return modules;
}
