// The layer between a loader and a driver that this file plays, for the calls that lavapipe lacks
// and for the rules of the loader's interface. No device is needed.
#include "test_spv/layer/application.hpp"

#include <dlfcn.h>
#include <gtest/gtest.h>
#include <map>
#include <vulkan/vk_layer.h>

namespace
{

// What reached the driver in the last call.
struct {
    Words code;
    const void *info;
    VkDeferredOperationKHR deferred;
} received;

void receive(const VkShaderModuleCreateInfo *info)
{
    received.code.assign(info->pCode, info->pCode + info->codeSize / 4);
}

void receive(const VkPipelineShaderStageCreateInfo &stage)
{
    for (auto *link = static_cast<const VkBaseInStructure *>(stage.pNext); link; link = link->pNext)
        if (link->sType == VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO)
            receive(reinterpret_cast<const VkShaderModuleCreateInfo *>(link));
}

// A dispatchable handle points at the loader's table, which an instance's children share.
int instance_table, device_table;
void *instance_object = &instance_table, *physical_object = &instance_table;
void *device_object = &device_table;

VkResult create_instance(const void *, const void *, VkInstance *instance)
{
    *instance = reinterpret_cast<VkInstance>(&instance_object);
    return VK_SUCCESS;
}

VkResult create_device(VkPhysicalDevice, const void *, const void *, VkDevice *device)
{
    *device = reinterpret_cast<VkDevice>(&device_object);
    return VK_SUCCESS;
}

void destroy(void *, const void *)
{
}

void identify(VkDevice, const VkShaderModuleCreateInfo *info, void *)
{
    receive(info);
}

template <class Info>
VkResult create_pipelines(VkDevice, VkPipelineCache, uint32_t, const Info *info, const void *,
                          VkPipeline *)
{
    receive(info->pStages[0]);
    return VK_SUCCESS;
}

VkResult create_ray_pipelines(VkDevice, VkDeferredOperationKHR deferred, VkPipelineCache, uint32_t,
                              const VkRayTracingPipelineCreateInfoKHR *info, const void *,
                              VkPipeline *)
{
    received.info = info;
    received.deferred = deferred;
    return deferred ? VK_OPERATION_DEFERRED_KHR : VK_SUCCESS;
}

void measure_pipeline(VkDevice, const VkComputePipelineCreateInfo *info, void *)
{
    receive(info->stage);
}

#ifdef VK_KHR_pipeline_binary
VkResult get_key(VkDevice, const VkPipelineCreateInfoKHR *info, void *)
{
    received.info = info;
    if (info)
        receive(static_cast<const VkComputePipelineCreateInfo *>(info->pNext)->stage);
    return VK_SUCCESS;
}

VkResult create_binaries(VkDevice device, const VkPipelineBinaryCreateInfoKHR *info, const void *,
                         void *)
{
    return get_key(device, info->pPipelineCreateInfo, nullptr);
}
#endif

template <class Function> PFN_vkVoidFunction erased(Function *function)
{
    return reinterpret_cast<PFN_vkVoidFunction>(function);
}

template <class Handle> PFN_vkVoidFunction driver_function(Handle, const char *name)
{
    static const std::map<std::string, PFN_vkVoidFunction> functions = {
        {"vkCreateInstance", erased(create_instance)},
        {"vkCreateDevice", erased(create_device)},
        {"vkDestroyInstance", erased(destroy)},
        {"vkDestroyDevice", erased(destroy)},
        {"vkDestroyBuffer", erased(destroy)},
        {"vkGetShaderModuleCreateInfoIdentifierEXT", erased(identify)},
        {"vkCreateGraphicsPipelines", erased(create_pipelines<VkGraphicsPipelineCreateInfo>)},
        {"vkCreateRayTracingPipelinesNV",
         erased(create_pipelines<VkRayTracingPipelineCreateInfoNV>)},
        {"vkCreateRayTracingPipelinesKHR", erased(create_ray_pipelines)},
        {"vkGetPipelineIndirectMemoryRequirementsNV", erased(measure_pipeline)},
#ifdef VK_KHR_pipeline_binary
        {"vkGetPipelineKeyKHR", erased(get_key)},
        {"vkCreatePipelineBinariesKHR", erased(create_binaries)},
#endif
    };
    auto found = functions.find(name);
    return found == functions.end() ? nullptr : found->second;
}

#define THROUGH_LAYER(name) reinterpret_cast<PFN_##name>(layer.pfnGetDeviceProcAddr(device, #name))
#define ON_INSTANCE(name) \
    reinterpret_cast<PFN_##name>(layer.pfnGetInstanceProcAddr(instance, #name))

class FakeDriver : public testing::Test
{
  protected:
    VkNegotiateLayerInterface layer = {};
    VkInstance instance = VK_NULL_HANDLE;
    VkDevice device = VK_NULL_HANDLE;
    Words original, rewritten;
    VkShaderModuleCreateInfo module = {};
    VkPipelineShaderStageCreateInfo stage = {};
    VkPipeline pipeline = VK_NULL_HANDLE;

    void SetUp() override
    {
        setenv("SPVKILN_FLAGS", "--strip-debug", 1);
        unsetenv("SPVKILN_DUMP_DIR");
        unsetenv("SPVKILN_STRICT");
        original = compile_file(source_path("test_spv/layer/overrun.comp"));
        rewritten = rewrite(original, {"--strip-debug"}).words;
        ASSERT_NE(rewritten, original);
        module = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, 4 * original.size(),
                  original.data()};
        stage.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO;
        stage.pNext = &module;
        received = {};
        ASSERT_NO_FATAL_FAILURE(negotiate());
        ASSERT_NO_FATAL_FAILURE(start());
    }

    void TearDown() override
    {
        if (device)
            THROUGH_LAYER(vkDestroyDevice)(device, nullptr);
        if (instance)
            ON_INSTANCE(vkDestroyInstance)(instance, nullptr);
    }

    // A loader newer than the layer must be answered with the layer's version.
    void negotiate()
    {
        static void *library = dlopen(build_path("libVkLayer_spvkiln.so").c_str(), RTLD_NOW);
        ASSERT_TRUE(library) << dlerror();
        layer.sType = LAYER_NEGOTIATE_INTERFACE_STRUCT;
        layer.loaderLayerInterfaceVersion = 3;
        void *entry = dlsym(library, "vkNegotiateLoaderLayerInterfaceVersion");
        ASSERT_EQ(reinterpret_cast<PFN_vkNegotiateLoaderLayerInterfaceVersion>(entry)(&layer),
                  VK_SUCCESS);
        ASSERT_EQ(layer.loaderLayerInterfaceVersion, 2U);
    }

    // Each chain's link must be advanced for the next layer.
    void start()
    {
        VkLayerInstanceLink instance_link = {nullptr, driver_function<VkInstance>, nullptr};
        INFO(VkLayerInstanceCreateInfo, instance_chain, LOADER_INSTANCE_CREATE_INFO);
        instance_chain.u.pLayerInfo = &instance_link;
        INFO(VkInstanceCreateInfo, instance_info, INSTANCE_CREATE_INFO);
        instance_info.pNext = &instance_chain;
        ASSERT_EQ(ON_INSTANCE(vkCreateInstance)(&instance_info, nullptr, &instance), VK_SUCCESS);
        EXPECT_EQ(instance_chain.u.pLayerInfo, nullptr);

        VkLayerDeviceLink device_link = {nullptr, driver_function<VkInstance>,
                                         driver_function<VkDevice>};
        INFO(VkLayerDeviceCreateInfo, device_chain, LOADER_DEVICE_CREATE_INFO);
        device_chain.u.pLayerInfo = &device_link;
        INFO(VkDeviceCreateInfo, device_info, DEVICE_CREATE_INFO);
        device_info.pNext = &device_chain;
        auto physical = reinterpret_cast<VkPhysicalDevice>(&physical_object);
        ASSERT_EQ(ON_INSTANCE(vkCreateDevice)(physical, &device_info, nullptr, &device),
                  VK_SUCCESS);
        EXPECT_EQ(device_chain.u.pLayerInfo, nullptr);
    }

    VkComputePipelineCreateInfo compute_info() const
    {
        INFO(VkComputePipelineCreateInfo, info, COMPUTE_PIPELINE_CREATE_INFO);
        info.stage = stage;
        return info;
    }

    // Gives what the layer logged.
    std::string create_graphics_pipeline(const void *chain)
    {
        INFO(VkGraphicsPipelineCreateInfo, info, GRAPHICS_PIPELINE_CREATE_INFO);
        info.pNext = chain;
        info.stageCount = 1;
        info.pStages = &stage;
        testing::internal::CaptureStderr();
        EXPECT_EQ(
            THROUGH_LAYER(vkCreateGraphicsPipelines)(device, nullptr, 1, &info, nullptr, &pipeline),
            VK_SUCCESS);
        return testing::internal::GetCapturedStderr();
    }
};

TEST_F(FakeDriver, OtherFunctionsAreTheDriversAndMissingOnesStayMissing)
{
    EXPECT_EQ(layer.pfnGetDeviceProcAddr(device, "vkDestroyBuffer"), erased(destroy));
    EXPECT_EQ(layer.pfnGetInstanceProcAddr(instance, "vkDestroyBuffer"), erased(destroy));
    EXPECT_EQ(THROUGH_LAYER(vkCreateShaderModule), nullptr);
    EXPECT_EQ(ON_INSTANCE(vkCreateShaderModule), nullptr);
}

TEST_F(FakeDriver, AnIdentifierIsThatOfTheRewrittenModule)
{
    THROUGH_LAYER(vkGetShaderModuleCreateInfoIdentifierEXT)(device, &module, nullptr);
    EXPECT_EQ(received.code, rewritten);
}

TEST_F(FakeDriver, ChainedToAStageOfNvRayTracing)
{
    INFO(VkRayTracingPipelineCreateInfoNV, info, RAY_TRACING_PIPELINE_CREATE_INFO_NV);
    info.stageCount = 1;
    info.pStages = &stage;
    THROUGH_LAYER(vkCreateRayTracingPipelinesNV)(device, nullptr, 1, &info, nullptr, &pipeline);
    EXPECT_EQ(received.code, rewritten);
}

TEST_F(FakeDriver, APipelineWithNoChainedCodeIsStillDeferred)
{
    stage.pNext = nullptr;
    INFO(VkRayTracingPipelineCreateInfoKHR, info, RAY_TRACING_PIPELINE_CREATE_INFO_KHR);
    info.stageCount = 1;
    info.pStages = &stage;
    auto deferred = reinterpret_cast<VkDeferredOperationKHR>(&info);
    EXPECT_EQ(THROUGH_LAYER(vkCreateRayTracingPipelinesKHR)(device, deferred, nullptr, 1, &info,
                                                            nullptr, &pipeline),
              VK_OPERATION_DEFERRED_KHR);
    EXPECT_EQ(received.deferred, deferred);
    EXPECT_EQ(received.info, &info) << "a copy would be gone when the operation runs";
}

TEST_F(FakeDriver, CodeBehindAnUnknownStructureIsPassedOnAndLogged)
{
    VkBaseInStructure unknown = {VK_STRUCTURE_TYPE_MAX_ENUM,
                                 reinterpret_cast<const VkBaseInStructure *>(&module)};
    stage.pNext = &unknown;
    EXPECT_TRUE(contains(create_graphics_pipeline(nullptr), "an unknown structure"));
    EXPECT_EQ(received.code, original);
}

TEST_F(FakeDriver, APipelineStillMatchesItsFirstShaderGroup)
{
    INFO(VkGraphicsShaderGroupCreateInfoNV, group, GRAPHICS_SHADER_GROUP_CREATE_INFO_NV);
    group.stageCount = 1;
    group.pStages = &stage;
    INFO(VkGraphicsPipelineShaderGroupsCreateInfoNV, groups,
         GRAPHICS_PIPELINE_SHADER_GROUPS_CREATE_INFO_NV);
    groups.groupCount = 1;
    groups.pGroups = &group;
    EXPECT_TRUE(contains(create_graphics_pipeline(&groups), "shader group"));
    EXPECT_EQ(received.code, original);
    EXPECT_EQ(create_graphics_pipeline(nullptr), "");
    EXPECT_EQ(received.code, rewritten);
}

TEST_F(FakeDriver, AnIndirectPipelineIsMeasuredAsItWillBeCreated)
{
#ifdef VK_NV_device_generated_commands_compute
    VkComputePipelineCreateInfo info = compute_info();
    THROUGH_LAYER(vkGetPipelineIndirectMemoryRequirementsNV)(device, &info, nullptr);
    EXPECT_EQ(received.code, rewritten);
#else
    GTEST_SKIP() << "these Vulkan headers lack VK_NV_device_generated_commands_compute";
#endif
}

TEST_F(FakeDriver, KeysAndBinariesAreThoseOfTheRewrittenPipeline)
{
#ifdef VK_KHR_pipeline_binary
    VkComputePipelineCreateInfo compute = compute_info();
    VkPipelineCreateInfoKHR any = {VK_STRUCTURE_TYPE_PIPELINE_CREATE_INFO_KHR, &compute};
    EXPECT_EQ(THROUGH_LAYER(vkGetPipelineKeyKHR)(device, &any, nullptr), VK_SUCCESS);
    EXPECT_EQ(received.code, rewritten);
    EXPECT_EQ(THROUGH_LAYER(vkGetPipelineKeyKHR)(device, nullptr, nullptr), VK_SUCCESS);
    EXPECT_EQ(received.info, nullptr);

    received = {};
    INFO(VkPipelineBinaryCreateInfoKHR, info, PIPELINE_BINARY_CREATE_INFO_KHR);
    INFO(VkPipelineBinaryHandlesInfoKHR, handles, PIPELINE_BINARY_HANDLES_INFO_KHR);
    for (const VkPipelineCreateInfoKHR *source : {(VkPipelineCreateInfoKHR *)nullptr, &any}) {
        info.pPipelineCreateInfo = source;
        THROUGH_LAYER(vkCreatePipelineBinariesKHR)(device, &info, nullptr, &handles);
        EXPECT_EQ(received.code, source ? rewritten : Words{});
    }
    EXPECT_EQ(any.pNext, &compute);
    EXPECT_EQ(compute.stage.pNext, &module);
#else
    GTEST_SKIP() << "these Vulkan headers lack VK_KHR_pipeline_binary";
#endif
}

} // namespace
