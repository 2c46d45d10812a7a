/* The layer's place in the loader's call chains, by version 2 of its interface. A dispatchable
 * handle starts with a pointer that its children share, which is the key to what we keep. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vk_layer.h>

#include "plugin/layer/layer.h"

typedef struct Instance {
    VkInstance handle;
    Rewriter rewriter;
    PFN_vkGetInstanceProcAddr GetInstanceProcAddr;
    PFN_vkDestroyInstance DestroyInstance;
} Instance;

typedef struct Record {
    struct Record *next;
    const void *key;
    union {
        Instance instance;
        Device device;
    };
} Record;

static pthread_mutex_t records_lock = PTHREAD_MUTEX_INITIALIZER;
static Record *records;

static const void *key_of(const void *handle)
{
    return *(const void *const *)handle;
}

static void add_record(Record *record, const void *handle)
{
    record->key = key_of(handle);
    pthread_mutex_lock(&records_lock);
    record->next = records;
    records = record;
    pthread_mutex_unlock(&records_lock);
}

static Record *find_record(const void *handle, bool remove)
{
    pthread_mutex_lock(&records_lock);
    Record **link = &records;
    while (*link && (*link)->key != key_of(handle))
        link = &(*link)->next;
    Record *record = *link;
    if (record && remove)
        *link = record->next;
    pthread_mutex_unlock(&records_lock);
    return record;
}

const Device *device_of(VkDevice handle)
{
    return &find_record(handle, false)->device;
}

/* The loader's two kinds of create info start alike. Each layer advances the link in place. */
static void *find_link(const void *chain, VkStructureType type)
{
    const VkLayerDeviceCreateInfo *info = chain;
    while (info && (info->sType != type || info->function != VK_LAYER_LINK_INFO))
        info = info->pNext;
    return (void *)info;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_instance(const VkInstanceCreateInfo *info,
                                                      const VkAllocationCallbacks *allocator,
                                                      VkInstance *handle)
{
    VkLayerInstanceCreateInfo *link =
        find_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
    Record *record = calloc(1, sizeof *record);
    if (!record)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    Instance *instance = &record->instance;
    VkResult result = VK_ERROR_INITIALIZATION_FAILED;
    if (link && rewriter_init(&instance->rewriter)) {
        instance->GetInstanceProcAddr = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
        link->u.pLayerInfo = link->u.pLayerInfo->pNext;
        PFN_vkVoidFunction create = instance->GetInstanceProcAddr(NULL, "vkCreateInstance");
        result = ((PFN_vkCreateInstance)create)(info, allocator, handle);
    }
    if (result != VK_SUCCESS) {
        rewriter_destroy(&instance->rewriter);
        free(record);
        return result;
    }
    instance->handle = *handle;
    instance->DestroyInstance =
        (PFN_vkDestroyInstance)instance->GetInstanceProcAddr(*handle, "vkDestroyInstance");
    add_record(record, *handle);
    return VK_SUCCESS;
}

static VKAPI_ATTR void VKAPI_CALL destroy_instance(VkInstance handle,
                                                   const VkAllocationCallbacks *allocator)
{
    if (!handle)
        return;
    Record *record = find_record(handle, true);
    record->instance.DestroyInstance(handle, allocator);
    rewriter_destroy(&record->instance.rewriter);
    free(record);
}

static void load_next_functions(Device *device, VkDevice handle)
{
#define LOAD(name) device->next.name = (PFN_vk##name)device->GetDeviceProcAddr(handle, "vk" #name);
    SHADER_FUNCTIONS(LOAD)
    device->DestroyDevice =
        (PFN_vkDestroyDevice)device->GetDeviceProcAddr(handle, "vkDestroyDevice");
}

static VKAPI_ATTR VkResult VKAPI_CALL create_device(VkPhysicalDevice physical,
                                                    const VkDeviceCreateInfo *info,
                                                    const VkAllocationCallbacks *allocator,
                                                    VkDevice *handle)
{
    VkLayerDeviceCreateInfo *link =
        find_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
    const Record *parent = find_record(physical, false);
    if (!link || !parent)
        return VK_ERROR_INITIALIZATION_FAILED;
    Record *record = calloc(1, sizeof *record);
    if (!record)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    const VkLayerDeviceLink *beneath = link->u.pLayerInfo;
    record->device.rewriter = &parent->instance.rewriter;
    record->device.GetDeviceProcAddr = beneath->pfnNextGetDeviceProcAddr;
    link->u.pLayerInfo = beneath->pNext;
    PFN_vkVoidFunction create =
        beneath->pfnNextGetInstanceProcAddr(parent->instance.handle, "vkCreateDevice");
    VkResult result = ((PFN_vkCreateDevice)create)(physical, info, allocator, handle);
    if (result != VK_SUCCESS) {
        free(record);
        return result;
    }
    load_next_functions(&record->device, *handle);
    add_record(record, *handle);
    return VK_SUCCESS;
}

static VKAPI_ATTR void VKAPI_CALL destroy_device(VkDevice handle,
                                                 const VkAllocationCallbacks *allocator)
{
    if (!handle)
        return;
    Record *record = find_record(handle, true);
    record->device.DestroyDevice(handle, allocator);
    free(record);
}

#define OFFER(vulkan_name, function) \
    if (strcmp(name, vulkan_name) == 0) \
        return (PFN_vkVoidFunction)(function);
#define OFFER_REWRITING(field) OFFER("vk" #field, rewriting_functions.field)

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL device_function(VkDevice handle, const char *name);

/* A function that the driver lacks stays missing: applications test for it. */
static PFN_vkVoidFunction ours_in_place_of(const char *name, PFN_vkVoidFunction beneath)
{
    if (!beneath)
        return NULL;
    OFFER("vkGetDeviceProcAddr", device_function)
    OFFER("vkDestroyDevice", destroy_device)
    SHADER_FUNCTIONS(OFFER_REWRITING)
    return beneath;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL device_function(VkDevice handle, const char *name)
{
    return ours_in_place_of(name, device_of(handle)->GetDeviceProcAddr(handle, name));
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL instance_function(VkInstance handle,
                                                                  const char *name)
{
    OFFER("vkGetInstanceProcAddr", instance_function)
    OFFER("vkCreateInstance", create_instance)
    OFFER("vkDestroyInstance", destroy_instance)
    OFFER("vkCreateDevice", create_device)
    const Record *record = handle ? find_record(handle, false) : NULL;
    return record ? ours_in_place_of(name, record->instance.GetInstanceProcAddr(handle, name))
                  : NULL;
}

__attribute__((visibility("default"))) VKAPI_ATTR VkResult VKAPI_CALL
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *pVersionStruct)
{
    if (pVersionStruct->sType != LAYER_NEGOTIATE_INTERFACE_STRUCT ||
        pVersionStruct->loaderLayerInterfaceVersion < 2)
        return VK_ERROR_INITIALIZATION_FAILED;
    pVersionStruct->loaderLayerInterfaceVersion = 2;
    pVersionStruct->pfnGetInstanceProcAddr = instance_function;
    pVersionStruct->pfnGetDeviceProcAddr = device_function;
    pVersionStruct->pfnGetPhysicalDeviceProcAddr = NULL;
    return VK_SUCCESS;
}
