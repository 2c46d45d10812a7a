// A small Vulkan application that runs one shader on one buffer, with Khronos' validation layer
// beneath ours.
#pragma once

#include "test_spv/support/spirv.hpp"

#include <functional>
#include <vulkan/vulkan.h>

// A Vulkan structure with its type set and all else zero.
#define INFO(Type, name, TYPE) \
    Type name = {}; \
    name.sType = VK_STRUCTURE_TYPE_##TYPE

#define DEVICE_FUNCTION(app, name) \
    reinterpret_cast<PFN_##name>(vkGetDeviceProcAddr((app).device, #name))

class Application
{
  public:
    VkResult instance_result;
    VkDevice device = VK_NULL_HANDLE; // null where there is no Vulkan 1.3 device
    VkDescriptorSetLayout set_layout = VK_NULL_HANDLE;
    VkPipelineLayout layout = VK_NULL_HANDLE;
    uint32_t *words = nullptr; // the buffer at set 0, binding 0
    VkDeviceAddress address = 0;
    std::string validation_messages;

    explicit Application(bool with_our_layer);
    ~Application();
    Application(const Application &) = delete;
    Application &operator=(const Application &) = delete;

    bool has(const std::string &extension) const;

    // Binds the buffer, then runs what `record` adds to the commands, and waits.
    void run(VkPipelineBindPoint point, const std::function<void(VkCommandBuffer)> &record);

  private:
    VkInstance instance = VK_NULL_HANDLE;
    VkDebugUtilsMessengerEXT messenger = VK_NULL_HANDLE;
    VkPhysicalDevice physical = VK_NULL_HANDLE;
    Strings extensions;
    VkBuffer buffer = VK_NULL_HANDLE;
    VkDeviceMemory memory = VK_NULL_HANDLE;
    VkDescriptorPool descriptor_pool = VK_NULL_HANDLE;
    VkDescriptorSet set = VK_NULL_HANDLE;

    void create_instance(bool with_our_layer);
    void create_device();
    void create_buffer();
    void create_set();
};
