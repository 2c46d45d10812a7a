/* A layer that takes from the device what Vulkan does not promise and lavapipe has: filtering of
 * 32-bit floats, and robust access beside update-after-bind. It serves one instance at a time. */
#include <string.h>
#include <vulkan/vk_layer.h>

static PFN_vkGetInstanceProcAddr next_function;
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
    return next_function ? next_function(handle, name) : NULL;
}

__attribute__((visibility("default"))) VkResult
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *pVersionStruct)
{
    pVersionStruct->loaderLayerInterfaceVersion = 2;
    pVersionStruct->pfnGetInstanceProcAddr = instance_function;
    return VK_SUCCESS;
}
