#include "test_spv/layer/application.hpp"

#include "test_spv/support/layers.hpp"

#include <algorithm>

#define INSTANCE_FUNCTION(name) reinterpret_cast<PFN_##name>(vkGetInstanceProcAddr(instance, #name))

constexpr VkDeviceSize BUFFER_SIZE = 1024;

static VKAPI_ATTR VkBool32 VKAPI_CALL keep_message(VkDebugUtilsMessageSeverityFlagBitsEXT,
                                                   VkDebugUtilsMessageTypeFlagsEXT,
                                                   const VkDebugUtilsMessengerCallbackDataEXT *data,
                                                   void *messages)
{
    *static_cast<std::string *>(messages) += std::string(data->pMessage) + "\n";
    return VK_FALSE;
}

void Application::create_instance(bool with_our_layer)
{
    offer_layer("layer");
    const char *layers[] = {"VK_LAYER_SPVKILN_optimizer", "VK_LAYER_KHRONOS_validation"};
    const char *debug_utils = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    INFO(VkApplicationInfo, application, APPLICATION_INFO);
    application.apiVersion = VK_API_VERSION_1_3;
    INFO(VkInstanceCreateInfo, info, INSTANCE_CREATE_INFO);
    info.pApplicationInfo = &application;
    info.enabledLayerCount = with_our_layer ? 2 : 1;
    info.ppEnabledLayerNames = with_our_layer ? layers : layers + 1;
    info.enabledExtensionCount = 1;
    info.ppEnabledExtensionNames = &debug_utils;
    instance_result = vkCreateInstance(&info, nullptr, &instance);
    if (instance_result != VK_SUCCESS) {
        instance = VK_NULL_HANDLE;
        return;
    }
    INFO(VkDebugUtilsMessengerCreateInfoEXT, listen, DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT);
    listen.messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                             VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT;
    listen.messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT;
    listen.pfnUserCallback = keep_message;
    listen.pUserData = &validation_messages;
    INSTANCE_FUNCTION(vkCreateDebugUtilsMessengerEXT)(instance, &listen, nullptr, &messenger);
}

bool Application::has(const std::string &extension) const
{
    return std::find(extensions.begin(), extensions.end(), extension) != extensions.end();
}

// Every feature that the device has, of those structures, is switched on.
void Application::create_device()
{
    uint32_t count = 1024;
    std::vector<VkExtensionProperties> offered(count);
    vkEnumerateDeviceExtensionProperties(physical, nullptr, &count, offered.data());
    for (uint32_t i = 0; i < count; i++)
        extensions.emplace_back(offered[i].extensionName);

    INFO(VkPhysicalDeviceVulkan13Features, core13, PHYSICAL_DEVICE_VULKAN_1_3_FEATURES);
    INFO(VkPhysicalDeviceVulkan12Features, core12, PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
    INFO(VkPhysicalDeviceFeatures2, features, PHYSICAL_DEVICE_FEATURES_2);
    core12.pNext = &core13;
    features.pNext = &core12;
    std::vector<const char *> enabled;
    auto want = [&](const std::vector<const char *> &names, auto &feature) {
        if (!has(names[0]))
            return;
        enabled.insert(enabled.end(), names.begin(), names.end());
        feature.pNext = features.pNext;
        features.pNext = &feature;
    };
    INFO(VkPhysicalDeviceGraphicsPipelineLibraryFeaturesEXT, libraries,
         PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT);
    want({"VK_EXT_graphics_pipeline_library", "VK_KHR_pipeline_library"}, libraries);
    INFO(VkPhysicalDeviceShaderModuleIdentifierFeaturesEXT, identifiers,
         PHYSICAL_DEVICE_SHADER_MODULE_IDENTIFIER_FEATURES_EXT);
    want({"VK_EXT_shader_module_identifier"}, identifiers);
    INFO(VkPhysicalDeviceRayTracingPipelineFeaturesKHR, rays,
         PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_FEATURES_KHR);
    want({"VK_KHR_ray_tracing_pipeline", "VK_KHR_acceleration_structure",
          "VK_KHR_deferred_host_operations"},
         rays);
#ifdef VK_EXT_shader_object
    INFO(VkPhysicalDeviceShaderObjectFeaturesEXT, objects,
         PHYSICAL_DEVICE_SHADER_OBJECT_FEATURES_EXT);
    want({"VK_EXT_shader_object"}, objects);
#endif
    vkGetPhysicalDeviceFeatures2(physical, &features);

    float priority = 1;
    INFO(VkDeviceQueueCreateInfo, queue, DEVICE_QUEUE_CREATE_INFO);
    queue.queueCount = 1;
    queue.pQueuePriorities = &priority;
    INFO(VkDeviceCreateInfo, info, DEVICE_CREATE_INFO);
    info.pNext = &features;
    info.queueCreateInfoCount = 1;
    info.pQueueCreateInfos = &queue;
    info.enabledExtensionCount = static_cast<uint32_t>(enabled.size());
    info.ppEnabledExtensionNames = enabled.data();
    vkCreateDevice(physical, &info, nullptr, &device);
}

void Application::create_buffer()
{
    INFO(VkBufferCreateInfo, info, BUFFER_CREATE_INFO);
    info.size = BUFFER_SIZE;
    info.usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    if (has("VK_KHR_ray_tracing_pipeline"))
        info.usage |= VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR;
    vkCreateBuffer(device, &info, nullptr, &buffer);

    VkPhysicalDeviceMemoryProperties types;
    vkGetPhysicalDeviceMemoryProperties(physical, &types);
    INFO(VkMemoryAllocateFlagsInfo, flags, MEMORY_ALLOCATE_FLAGS_INFO);
    flags.flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT;
    INFO(VkMemoryAllocateInfo, allocation, MEMORY_ALLOCATE_INFO);
    allocation.pNext = &flags;
    allocation.allocationSize = BUFFER_SIZE;
    while (!(types.memoryTypes[allocation.memoryTypeIndex].propertyFlags &
             VK_MEMORY_PROPERTY_HOST_COHERENT_BIT))
        allocation.memoryTypeIndex++;
    vkAllocateMemory(device, &allocation, nullptr, &memory);
    vkBindBufferMemory(device, buffer, memory, 0);
    vkMapMemory(device, memory, 0, BUFFER_SIZE, 0, reinterpret_cast<void **>(&words));
    std::fill_n(words, BUFFER_SIZE / 4, 0);

    INFO(VkBufferDeviceAddressInfo, whose, BUFFER_DEVICE_ADDRESS_INFO);
    whose.buffer = buffer;
    address = vkGetBufferDeviceAddress(device, &whose);
}

void Application::create_set()
{
    VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                            VK_SHADER_STAGE_ALL, nullptr};
    INFO(VkDescriptorSetLayoutCreateInfo, set_info, DESCRIPTOR_SET_LAYOUT_CREATE_INFO);
    set_info.bindingCount = 1;
    set_info.pBindings = &binding;
    vkCreateDescriptorSetLayout(device, &set_info, nullptr, &set_layout);
    INFO(VkPipelineLayoutCreateInfo, layout_info, PIPELINE_LAYOUT_CREATE_INFO);
    layout_info.setLayoutCount = 1;
    layout_info.pSetLayouts = &set_layout;
    vkCreatePipelineLayout(device, &layout_info, nullptr, &layout);

    VkDescriptorPoolSize size = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1};
    INFO(VkDescriptorPoolCreateInfo, pool_info, DESCRIPTOR_POOL_CREATE_INFO);
    pool_info.maxSets = pool_info.poolSizeCount = 1;
    pool_info.pPoolSizes = &size;
    vkCreateDescriptorPool(device, &pool_info, nullptr, &descriptor_pool);
    INFO(VkDescriptorSetAllocateInfo, allocation, DESCRIPTOR_SET_ALLOCATE_INFO);
    allocation.descriptorPool = descriptor_pool;
    allocation.descriptorSetCount = 1;
    allocation.pSetLayouts = &set_layout;
    vkAllocateDescriptorSets(device, &allocation, &set);

    VkDescriptorBufferInfo whole = {buffer, 0, BUFFER_SIZE};
    INFO(VkWriteDescriptorSet, write, WRITE_DESCRIPTOR_SET);
    write.dstSet = set;
    write.descriptorCount = 1;
    write.descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    write.pBufferInfo = &whole;
    vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
}

Application::Application(bool with_our_layer)
{
    create_instance(with_our_layer);
    uint32_t count = 1;
    if (!instance || vkEnumeratePhysicalDevices(instance, &count, &physical) < 0 || count == 0)
        return;
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(physical, &properties);
    if (properties.apiVersion >= VK_API_VERSION_1_3)
        create_device();
    if (!device)
        return;
    create_buffer();
    create_set();
}

Application::~Application()
{
    if (device) {
        vkDestroyDescriptorPool(device, descriptor_pool, nullptr);
        vkDestroyPipelineLayout(device, layout, nullptr);
        vkDestroyDescriptorSetLayout(device, set_layout, nullptr);
        vkDestroyBuffer(device, buffer, nullptr);
        vkFreeMemory(device, memory, nullptr);
        vkDestroyDevice(device, nullptr);
    }
    if (instance) {
        INSTANCE_FUNCTION(vkDestroyDebugUtilsMessengerEXT)(instance, messenger, nullptr);
        vkDestroyInstance(instance, nullptr);
    }
}

void Application::run(VkPipelineBindPoint point, const std::function<void(VkCommandBuffer)> &record)
{
    VkCommandPool pool;
    INFO(VkCommandPoolCreateInfo, pool_info, COMMAND_POOL_CREATE_INFO);
    vkCreateCommandPool(device, &pool_info, nullptr, &pool);
    VkCommandBuffer commands;
    INFO(VkCommandBufferAllocateInfo, allocation, COMMAND_BUFFER_ALLOCATE_INFO);
    allocation.commandPool = pool;
    allocation.commandBufferCount = 1;
    vkAllocateCommandBuffers(device, &allocation, &commands);

    INFO(VkCommandBufferBeginInfo, begin, COMMAND_BUFFER_BEGIN_INFO);
    vkBeginCommandBuffer(commands, &begin);
    vkCmdBindDescriptorSets(commands, point, layout, 0, 1, &set, 0, nullptr);
    record(commands);
    INFO(VkMemoryBarrier, to_host, MEMORY_BARRIER);
    to_host.srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT;
    to_host.dstAccessMask = VK_ACCESS_HOST_READ_BIT;
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_HOST_BIT,
                         0, 1, &to_host, 0, nullptr, 0, nullptr);
    vkEndCommandBuffer(commands);

    VkQueue queue;
    vkGetDeviceQueue(device, 0, 0, &queue);
    INFO(VkSubmitInfo, submit, SUBMIT_INFO);
    submit.commandBufferCount = 1;
    submit.pCommandBuffers = &commands;
    vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE);
    vkQueueWaitIdle(queue);
    vkDestroyCommandPool(device, pool, nullptr);
}
