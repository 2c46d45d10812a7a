/* The logical device and the job's memory.
 *
 * Every Vulkan 1.3 feature that a shader may need is on, and robust access for a job that runs.
 * Extensions can exclude one another, so a device enables only those that one job's capabilities
 * call for, and serves later jobs until one needs more. */

#include "vk_runner/device/device.h"
#include "vk_runner/device/requirements.h"
#include "vk_runner/util.h"

enum {
    MIN_CAPACITY = 1 << 20
};

static void *find_link(VkBaseOutStructure *chain, VkStructureType type)
{
    while (chain && chain->sType != type)
        chain = chain->pNext;
    return chain;
}

static VkBaseOutStructure *prepend(VkBaseOutStructure *chain, Arena *arena, VkStructureType type,
                                   size_t size)
{
    if (find_link(chain, type))
        return chain;
    VkBaseOutStructure *head = arena_alloc(arena, size);
    *head = (VkBaseOutStructure){.sType = type, .pNext = chain};
    return head;
}

static VkBaseOutStructure *feature_chain(Arena *arena, const ExtensionSet *extensions)
{
    VkBaseOutStructure *chain = NULL;
    chain = prepend(chain, arena, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
                    sizeof(VkPhysicalDeviceVulkan11Features));
    chain = prepend(chain, arena, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                    sizeof(VkPhysicalDeviceVulkan12Features));
    chain = prepend(chain, arena, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                    sizeof(VkPhysicalDeviceVulkan13Features));
    for (uint32_t i = 0; i < extensions->count; i++) {
        const VulkanExtension *extension = &vulkan_extensions[extensions->items[i]];
        if (extension->features_size)
            chain = prepend(chain, arena, extension->features_type, extension->features_size);
    }
    return chain;
}

/* Some devices forbid these beside robust buffer access, and no job needs them. */
static void disable_update_after_bind(VkBaseOutStructure *chain)
{
    VkPhysicalDeviceVulkan12Features *features =
        find_link(chain, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
    features->descriptorBindingUniformBufferUpdateAfterBind = VK_FALSE;
    features->descriptorBindingStorageBufferUpdateAfterBind = VK_FALSE;
    features->descriptorBindingUniformTexelBufferUpdateAfterBind = VK_FALSE;
    features->descriptorBindingStorageTexelBufferUpdateAfterBind = VK_FALSE;
}

/* Bounds checks would be counted as the shader's code, and most applications leave them off. */
static void disable_robust_access(VkPhysicalDeviceFeatures2 *features)
{
    VkPhysicalDeviceVulkan13Features *newest =
        find_link(features->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES);
    newest->robustImageAccess = VK_FALSE;
    features->features.robustBufferAccess = VK_FALSE;
}

static void create_handle(Device *device)
{
    VkPhysicalDeviceFeatures2 features = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                          .pNext = feature_chain(device->arena, &device->enabled)};
    vkGetPhysicalDeviceFeatures2(device->physical, &features);
    disable_update_after_bind(features.pNext);
    if (device->is_for_statistics)
        disable_robust_access(&features);
    const char *names[MAX_DEVICE_EXTENSIONS];
    for (uint32_t i = 0; i < device->enabled.count; i++)
        names[i] = vulkan_extensions[device->enabled.items[i]].name;
    VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueFamilyIndex = device->queue_family,
        .queueCount = 1,
        .pQueuePriorities = &(float){1.0f},
    };
    VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &features,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
        .enabledExtensionCount = device->enabled.count,
        .ppEnabledExtensionNames = names,
    };
    VK(vkCreateDevice, device->physical, &info, NULL, &device->handle);
    vkGetDeviceQueue(device->handle, device->queue_family, 0, &device->queue);
}

static void create_command_objects(Device *device)
{
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .queueFamilyIndex = device->queue_family};
    VK(vkCreateCommandPool, device->handle, &pool, NULL, &device->command_pool);
    VkCommandBufferAllocateInfo buffer = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                          .commandPool = device->command_pool,
                                          .commandBufferCount = 1};
    VK(vkAllocateCommandBuffers, device->handle, &buffer, &device->commands);
    VkQueryPoolCreateInfo queries = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                     .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                     .queryCount = 2};
    VK(vkCreateQueryPool, device->handle, &queries, NULL, &device->timestamps);
}

/* The device's own memory is tried first, so that --time does not measure the bus. */
VkDeviceMemory device_allocate(const Device *device, VkMemoryRequirements requirements,
                               VkMemoryPropertyFlags required, const void *next)
{
    VkPhysicalDeviceMemoryProperties types;
    vkGetPhysicalDeviceMemoryProperties(device->physical, &types);
    const VkMemoryPropertyFlags choices[] = {required | VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
                                             required};
    for (size_t choice = 0; choice < COUNT_OF(choices); choice++) {
        for (uint32_t type = 0; type < types.memoryTypeCount; type++) {
            VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, next,
                                         requirements.size, type};
            VkDeviceMemory memory;
            if ((requirements.memoryTypeBits >> type & 1) &&
                (types.memoryTypes[type].propertyFlags & choices[choice]) == choices[choice] &&
                vkAllocateMemory(device->handle, &info, NULL, &memory) == VK_SUCCESS)
                return memory;
        }
    }
    device_fail(REPLY_UNSUPPORTED, "the device lacks %zu bytes of memory",
                (size_t)requirements.size);
}

VkDeviceAddress device_mapped_buffer(const Device *device, const VkBufferCreateInfo *info,
                                     VkBuffer *buffer, VkDeviceMemory *memory, void **mapped)
{
    VK(vkCreateBuffer, device->handle, info, NULL, buffer);
    VkMemoryRequirements requirements;
    vkGetBufferMemoryRequirements(device->handle, *buffer, &requirements);
    VkMemoryAllocateFlagsInfo flags = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                       .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    *memory = device_allocate(
        device, requirements,
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT, &flags);
    VK(vkBindBufferMemory, device->handle, *buffer, *memory, 0);
    VK(vkMapMemory, device->handle, *memory, 0, VK_WHOLE_SIZE, 0, mapped);
    VkBufferDeviceAddressInfo address = {.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                         .buffer = *buffer};
    return vkGetBufferDeviceAddress(device->handle, &address);
}

static void create_memory(Device *device, size_t size)
{
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = size,
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                 VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT |
                 VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                 VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                 VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT,
    };
    device->address =
        device_mapped_buffer(device, &info, &device->buffer, &device->memory, &device->mapped);
    device->capacity = size;
}

static void destroy_memory(Device *device)
{
    vkDestroyBuffer(device->handle, device->buffer, NULL);
    vkFreeMemory(device->handle, device->memory, NULL);
    device->capacity = 0;
}

static void destroy_handle(Device *device)
{
    if (!device->is_for_statistics) {
        destroy_memory(device);
        samples_destroy(device);
        vkDestroyQueryPool(device->handle, device->timestamps, NULL);
        vkDestroyCommandPool(device->handle, device->command_pool, NULL);
    }
    vkDestroyDevice(device->handle, NULL);
    device->handle = VK_NULL_HANDLE;
}

static bool includes(const ExtensionSet *set, const ExtensionSet *subset)
{
    uint32_t found = 0;
    for (uint32_t i = 0; i < subset->count; i++)
        for (uint32_t j = 0; j < set->count; j++)
            found += subset->items[i] == set->items[j];
    return found == subset->count;
}

void device_prepare(Device *device, const ExtensionSet *needed, const Job *job)
{
    if (device->handle && (!includes(&device->enabled, needed) ||
                           device->is_for_statistics != job->is_for_statistics))
        destroy_handle(device);
    if (!device->handle) {
        device->enabled = *needed;
        device->is_for_statistics = job->is_for_statistics;
        create_handle(device);
        if (!job->is_for_statistics)
            create_command_objects(device);
    }
    if (job->is_for_statistics)
        return;
    if (device->capacity && device->capacity < job->memory_size)
        destroy_memory(device);
    if (!device->capacity)
        create_memory(device, MAX(job->memory_size, MIN_CAPACITY));
}

VkShaderModule device_shader(const Device *device, Span code)
{
    VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = code.size,
                                     .pCode = code.data};
    VkShaderModule shader;
    VK(vkCreateShaderModule, device->handle, &info, NULL, &shader);
    return shader;
}
