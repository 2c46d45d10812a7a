/* A layer that takes from the device what Vulkan does not promise and lavapipe has: filtering of
 * 32-bit floats, robust access beside update-after-bind, and timestamps of 64 bits. It serves one
 * instance and one device at a time. */
#include <string.h>
#include <vulkan/vk_layer.h>

enum {
    TIMESTAMP_BITS = 36
};

static PFN_vkGetInstanceProcAddr next_function;
static PFN_vkGetDeviceProcAddr next_device_function;
static PFN_vkCreateDevice next_create_device;
static PFN_vkGetPhysicalDeviceQueueFamilyProperties next_queue_properties;
static PFN_vkGetPhysicalDeviceFormatProperties next_format_properties;
static PFN_vkGetPhysicalDeviceProperties2 next_properties;

#define NEXT(instance, name) ((PFN_##name)next_function(instance, #name))

static VkResult create_instance(const VkInstanceCreateInfo *info,
                                const VkAllocationCallbacks *allocator, VkInstance *handle)
{
    VkLayerInstanceCreateInfo *link = (void *)info->pNext;
    while (link->sType != VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO ||
           link->function != VK_LAYER_LINK_INFO)
        link = (void *)link->pNext;
    next_function = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    VkResult result = NEXT(NULL, vkCreateInstance)(info, allocator, handle);
    if (result != VK_SUCCESS)
        return result;
    next_format_properties = NEXT(*handle, vkGetPhysicalDeviceFormatProperties);
    next_create_device = NEXT(*handle, vkCreateDevice);
    next_queue_properties = NEXT(*handle, vkGetPhysicalDeviceQueueFamilyProperties);
    next_properties = NEXT(*handle, vkGetPhysicalDeviceProperties2);
    return result;
}

static void get_format_properties(VkPhysicalDevice device, VkFormat format,
                                  VkFormatProperties *properties)
{
    next_format_properties(device, format, properties);
    if (format == VK_FORMAT_R32G32B32A32_SFLOAT)
        properties->optimalTilingFeatures &= ~VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
}

static void get_properties(VkPhysicalDevice device, VkPhysicalDeviceProperties2 *properties)
{
    next_properties(device, properties);
    for (VkBaseOutStructure *link = properties->pNext; link; link = link->pNext) {
        if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES)
            ((VkPhysicalDeviceVulkan12Properties *)link)->robustBufferAccessUpdateAfterBind =
                VK_FALSE;
        if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_INDEXING_PROPERTIES)
            ((VkPhysicalDeviceDescriptorIndexingProperties *)link)
                ->robustBufferAccessUpdateAfterBind = VK_FALSE;
    }
}

static void get_queue_properties(VkPhysicalDevice device, uint32_t *count,
                                 VkQueueFamilyProperties *families)
{
    next_queue_properties(device, count, families);
    for (uint32_t i = 0; families && i < *count; i++)
        families[i].timestampValidBits = TIMESTAMP_BITS;
}

static VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkDevice *handle)
{
    VkLayerDeviceCreateInfo *link = (void *)info->pNext;
    while (link->sType != VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO ||
           link->function != VK_LAYER_LINK_INFO)
        link = (void *)link->pNext;
    next_device_function = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    return next_create_device(physical, info, allocator, handle);
}

/* Every run takes three million ticks, and the clock wraps around during it. */
static VkResult get_timestamps(VkDevice device, VkQueryPool pool, uint32_t first, uint32_t count,
                               size_t size, void *data, VkDeviceSize stride,
                               VkQueryResultFlags flags)
{
    (void)device, (void)pool, (void)first, (void)count, (void)stride, (void)flags;
    const uint64_t ticks[] = {(1ULL << TIMESTAMP_BITS) - 1000000, 2000000};
    memcpy(data, ticks, size < sizeof ticks ? size : sizeof ticks);
    return VK_SUCCESS;
}

static PFN_vkVoidFunction device_function(VkDevice handle, const char *name)
{
    if (strcmp(name, "vkGetDeviceProcAddr") == 0)
        return (PFN_vkVoidFunction)device_function;
    if (strcmp(name, "vkGetQueryPoolResults") == 0)
        return (PFN_vkVoidFunction)get_timestamps;
    return next_device_function(handle, name);
}

static PFN_vkVoidFunction instance_function(VkInstance handle, const char *name)
{
    if (strcmp(name, "vkGetInstanceProcAddr") == 0)
        return (PFN_vkVoidFunction)instance_function;
    if (strcmp(name, "vkCreateInstance") == 0)
        return (PFN_vkVoidFunction)create_instance;
    if (strcmp(name, "vkGetPhysicalDeviceFormatProperties") == 0)
        return (PFN_vkVoidFunction)get_format_properties;
    if (strcmp(name, "vkGetPhysicalDeviceProperties2") == 0)
        return (PFN_vkVoidFunction)get_properties;
    if (strcmp(name, "vkGetPhysicalDeviceQueueFamilyProperties") == 0)
        return (PFN_vkVoidFunction)get_queue_properties;
    if (strcmp(name, "vkCreateDevice") == 0)
        return (PFN_vkVoidFunction)create_device;
    return next_function ? next_function(handle, name) : NULL;
}

__attribute__((visibility("default"))) VkResult
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *pVersionStruct)
{
    pVersionStruct->loaderLayerInterfaceVersion = 2;
    pVersionStruct->pfnGetInstanceProcAddr = instance_function;
    pVersionStruct->pfnGetDeviceProcAddr = device_function;
    return VK_SUCCESS;
}
