/* The Vulkan instance, the validation layer's messages, and the choice of a physical device. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "vk_runner/device/device.h"

enum {
    MAX_DEVICES = 64,
    MAX_QUEUE_FAMILIES = 16
};

static VKAPI_ATTR VkBool32 VKAPI_CALL keep_first_message(
    VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT types,
    const VkDebugUtilsMessengerCallbackDataEXT *data, void *user)
{
    (void)severity;
    (void)types;
    Device *device = user;
    if (!device->layer_message[0])
        snprintf(device->layer_message, TEXT_SIZE, "%s: %s",
                 data->pMessageIdName ? data->pMessageIdName : "layer", data->pMessage);
    return VK_FALSE;
}

static void listen_to_layer(Device *device)
{
    VkDebugUtilsMessengerCreateInfoEXT info = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT |
                           VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = keep_first_message,
        .pUserData = device,
    };
    PFN_vkCreateDebugUtilsMessengerEXT create_messenger =
        (PFN_vkCreateDebugUtilsMessengerEXT)vkGetInstanceProcAddr(device->instance,
                                                                  "vkCreateDebugUtilsMessengerEXT");
    VkDebugUtilsMessengerEXT messenger;
    VK(create_messenger, device->instance, &info, NULL, &messenger);
}

void instance_create(Device *device, bool validation_layer)
{
    const char *layer = "VK_LAYER_KHRONOS_validation";
    const char *extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    VkApplicationInfo application = {
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
        .pApplicationName = "spvkiln-run",
        .apiVersion = VK_API_VERSION_1_3,
    };
    VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pApplicationInfo = &application,
        .enabledLayerCount = validation_layer,
        .ppEnabledLayerNames = &layer,
        .enabledExtensionCount = validation_layer,
        .ppEnabledExtensionNames = &extension,
    };
    /* By default the layer falls silent about a fault after ten reports, and one process serves
     * many modules. */
    setenv("VK_KHRONOS_VALIDATION_DUPLICATE_MESSAGE_LIMIT", "0", 1);
    setenv("VK_LAYER_DUPLICATE_MESSAGE_LIMIT", "0", 1); /* its name in older layers */
    VkResult result = vkCreateInstance(&info, NULL, &device->instance);
    if (result == VK_ERROR_LAYER_NOT_PRESENT)
        device_fail(REPLY_REJECTED, "%s is not installed", layer);
    if (result != VK_SUCCESS)
        device_fail(REPLY_NO_DEVICE, "no Vulkan driver was found (VkResult %d)", result);
    if (validation_layer)
        listen_to_layer(device);
}

static uint32_t enumerate_devices(const Device *device, VkPhysicalDevice devices[MAX_DEVICES])
{
    uint32_t count = MAX_DEVICES;
    return vkEnumeratePhysicalDevices(device->instance, &count, devices) < 0 ? 0 : count;
}

static const struct {
    const char *name;
    int preference;
} device_types[] = {
    [VK_PHYSICAL_DEVICE_TYPE_OTHER] = {"other", 1},
    [VK_PHYSICAL_DEVICE_TYPE_CPU] = {"CPU", 2},
    [VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU] = {"virtual GPU", 3},
    [VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU] = {"integrated GPU", 4},
    [VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU] = {"discrete GPU", 5},
};

void instance_list_devices(const Device *device, char *text)
{
    VkPhysicalDevice devices[MAX_DEVICES];
    uint32_t count = enumerate_devices(device, devices);
    if (count == 0)
        device_fail(REPLY_NO_DEVICE, "no Vulkan device was found");
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties p;
        vkGetPhysicalDeviceProperties(devices[i], &p);
        text_append(text, TEXT_SIZE, "%u: %s, %s, Vulkan %u.%u\n", i, p.deviceName,
                    device_types[p.deviceType].name, VK_API_VERSION_MAJOR(p.apiVersion),
                    VK_API_VERSION_MINOR(p.apiVersion));
    }
}

static bool is_wanted(const char *wanted, uint32_t index, const char *name)
{
    char *end;
    unsigned long number = strtoul(wanted, &end, 10);
    return end != wanted && !*end ? number == index : strcasestr(name, wanted) != NULL;
}

static void choose_queue_family(Device *device)
{
    const VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    VkQueueFamilyProperties families[MAX_QUEUE_FAMILIES];
    uint32_t count = MAX_QUEUE_FAMILIES;
    vkGetPhysicalDeviceQueueFamilyProperties(device->physical, &count, families);
    for (uint32_t i = 0; i < count; i++) {
        if ((families[i].queueFlags & needed) == needed) {
            device->queue_family = i;
            device->timestamp_bits = families[i].timestampValidBits;
            return;
        }
    }
    device_fail(REPLY_NO_DEVICE, "%s has no graphics queue", device->properties.deviceName);
}

/* Of two of a kind, such as the system's lavapipe and a newer one, the later Vulkan wins, so that
 * the order in which the loader finds them does not decide. */
static uint64_t rank_of(const VkPhysicalDeviceProperties *p)
{
    return (uint64_t)device_types[p->deviceType].preference << 32 | p->apiVersion;
}

void instance_select_device(Device *device, const char *wanted)
{
    VkPhysicalDevice devices[MAX_DEVICES];
    uint32_t count = enumerate_devices(device, devices);
    uint64_t best = 0;
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties p;
        vkGetPhysicalDeviceProperties(devices[i], &p);
        if (p.apiVersion < VK_API_VERSION_1_3 || rank_of(&p) <= best ||
            (wanted && !is_wanted(wanted, i, p.deviceName)))
            continue;
        best = rank_of(&p);
        device->physical = devices[i];
        device->properties = p;
    }
    if (!best && wanted)
        device_fail(REPLY_REJECTED, "no Vulkan 1.3 device matches '%s'; see --list-devices",
                    wanted);
    if (!best)
        device_fail(REPLY_NO_DEVICE, "no Vulkan 1.3 device was found");

    vkGetPhysicalDeviceFeatures(device->physical, &device->features);
    choose_queue_family(device);
    VK(vkEnumerateDeviceExtensionProperties, device->physical, NULL, &device->available_count,
       NULL);
    device->available =
        arena_alloc(&device->context.arena, device->available_count * sizeof *device->available);
    VK(vkEnumerateDeviceExtensionProperties, device->physical, NULL, &device->available_count,
       device->available);
}

bool device_has_extension(const Device *device, const char *name)
{
    for (uint32_t i = 0; i < device->available_count; i++)
        if (strcmp(device->available[i].extensionName, name) == 0)
            return true;
    return false;
}
