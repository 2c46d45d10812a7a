// Vulkan layers of the build, for tests.
#pragma once

#include "test_spv/support/host.hpp"

// Lets the loader find the layer whose manifest is in that folder of the build, here and in child
// processes.
inline void offer_layer(const std::string &folder)
{
    // The loader ignores the second variable once the first is set.
    const char *name = getenv("VK_LAYER_PATH") ? "VK_LAYER_PATH" : "VK_ADD_LAYER_PATH";
    std::string path = getenv(name) ? getenv(name) : "";
    if (!contains(path, build_path(folder)))
        setenv(name, (build_path(folder) + (path.empty() ? "" : ":") + path).c_str(), 1);
}
