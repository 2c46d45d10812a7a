// The layer between a loader and a driver that this file plays, for the calls that lavapipe lacks
// and for the rules of the loader's interface. No device is needed.
#include "test_spv/layer/application.hpp"

#include <dlfcn.h>
#include <gtest/gtest.h>
#include <map>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>
#include <vulkan/vk_layer.h>

namespace
{

// What reached the driver in the last call.
thread_local struct {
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
        stop();
    }

    void stop()
    {
        if (device)
            THROUGH_LAYER(vkDestroyDevice)(device, nullptr);
        if (instance)
            ON_INSTANCE(vkDestroyInstance)(instance, nullptr);
        device = VK_NULL_HANDLE;
        instance = VK_NULL_HANDLE;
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
    void start(VkResult expected = VK_SUCCESS)
    {
        VkLayerInstanceLink instance_link = {nullptr, driver_function<VkInstance>, nullptr};
        INFO(VkLayerInstanceCreateInfo, instance_chain, LOADER_INSTANCE_CREATE_INFO);
        instance_chain.u.pLayerInfo = &instance_link;
        INFO(VkInstanceCreateInfo, instance_info, INSTANCE_CREATE_INFO);
        instance_info.pNext = &instance_chain;
        ASSERT_EQ(ON_INSTANCE(vkCreateInstance)(&instance_info, nullptr, &instance), expected);
        if (expected != VK_SUCCESS)
            return;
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

// The settings with which a tester steers the layer.
class Steering : public FakeDriver
{
  protected:
    Scratch scratch;

    // The layer reads its settings at the start, so they need not outlast it.
    void restart(const std::map<std::string, std::string> &settings, VkResult expected = VK_SUCCESS)
    {
        stop();
        setenv("SPVKILN_LOG_FILE", scratch.path("logs/log").c_str(), 1);
        for (const auto &[name, value] : settings)
            setenv(name.c_str(), value.c_str(), 1);
        start(expected);
        unsetenv("SPVKILN_LOG_FILE");
        for (const auto &setting : settings)
            if (setting.first != "SPVKILN_FLAGS")
                unsetenv(setting.first.c_str());
    }

    // What the driver gets for the module.
    Words submit()
    {
        THROUGH_LAYER(vkGetShaderModuleCreateInfoIdentifierEXT)(device, &module, nullptr);
        return received.code;
    }

    Strings log() const
    {
        return split_lines(read_file(scratch.path("logs/log")));
    }

    static std::string hash(const Words &words)
    {
        uint64_t value = 0xCBF29CE484222325;
        for (unsigned char byte : bytes_of(words))
            value = (value ^ byte) * 0x100000001B3;
        char text[17];
        snprintf(text, sizeof text, "%016llx", static_cast<unsigned long long>(value));
        return text;
    }
};

TEST_F(Steering, TheLogHasALineForEachModuleAndACount)
{
    restart({{"SPVKILN_FLAGS", "\"--strip-debug\"\t"}});
    EXPECT_EQ(submit(), rewritten);
    module.codeSize -= 4;
    submit();
    stop();
    std::string who = "\", \"pid\": " + std::to_string(getpid()) + ", \"process\": \"" +
                      program_invocation_name + R"(", "flags": "\"--strip-debug\"\u0009")";
    Strings lines = log();
    ASSERT_EQ(lines.size(), 4U);
    EXPECT_EQ(lines[0], R"({"event": "start)" + who + "}");
    EXPECT_EQ(lines[1], R"({"event": "module)" + who + R"(, "hash": ")" + hash(original) +
                            R"(", "stages": ["GLCompute"], "outcome": "rewritten", "bytes": )" +
                            std::to_string(4 * original.size()) + R"(, "output_bytes": )" +
                            std::to_string(4 * rewritten.size()) + R"(, "output_hash": ")" +
                            hash(rewritten) + "\"}");
    EXPECT_TRUE(contains(lines[2], R"("outcome": "failed")")) << lines[2];
    EXPECT_EQ(json_outline(lines[2]),
              (Strings{".bytes:int", ".error:str", ".event:str", ".flags:str", ".hash:str",
                       ".outcome:str", ".pid:int", ".process:str", ".stages[]:str"}));
    EXPECT_EQ(lines[3],
              R"({"event": "end)" + who +
                  R"(, "rewritten": 1, "replaced": 0, "skipped": 0, "failed": 1, "modules": 2})");
}

TEST_F(Steering, ThreadsAndProcessesShareTheLog)
{
    const size_t each = 100;
    restart({{"SPVKILN_SKIP", "0-f"}});
    auto submit_many = [&] {
        for (size_t i = 0; i < each; i++)
            submit();
    };
    pid_t child = fork();
    ASSERT_GE(child, 0);
    if (child == 0) {
        restart({{"SPVKILN_SKIP", "0-f"}});
        submit_many();
        _exit(0);
    }
    std::thread other(submit_many);
    submit_many();
    other.join();
    ASSERT_EQ(waitpid(child, nullptr, 0), child);
    stop();
    size_t modules = 0;
    for (const std::string &line : log()) {
        EXPECT_TRUE(line.rfind('{') == 0 && line.find('}') == line.size() - 1) << line;
        modules += contains(line, R"("outcome": "skipped")");
    }
    EXPECT_EQ(modules, 3 * each);
    EXPECT_TRUE(contains(log().back(), R"("skipped": 200, "failed": 0, "modules": 200})"));
}

TEST_F(Steering, ModulesAreSelectedByHash)
{
    std::string name = hash(original), other = name, capitals = name;
    other.back() = name.back() == '0' ? '1' : '0';
    for (char &digit : capitals)
        digit = static_cast<char>(toupper(digit));
    bool is_low = name[0] < '8';
    const std::map<std::string, bool> lists = {
        {name, true},    {capitals, true}, {name.substr(0, 3), true},     {other, false},
        {"0-7", is_low}, {"8-f", !is_low}, {other + ",\r\n" + name, true}};
    for (const auto &[list, has_it] : lists) {
        restart({{"SPVKILN_ONLY", list}});
        EXPECT_EQ(submit(), has_it ? rewritten : original) << list;
        restart({{"SPVKILN_ONLY", "0-f"}, {"SPVKILN_SKIP", list}});
        EXPECT_EQ(submit(), has_it ? original : rewritten) << list;
    }
}

TEST_F(Steering, ASkippedModuleIsNoFailure)
{
    restart({{"SPVKILN_SKIP", "0-f"}, {"SPVKILN_STRICT", "1"}});
    INFO(VkGraphicsPipelineCreateInfo, info, GRAPHICS_PIPELINE_CREATE_INFO);
    info.stageCount = 1;
    info.pStages = &stage;
    EXPECT_EQ(THROUGH_LAYER(vkCreateGraphicsPipelines)(device, VK_NULL_HANDLE, 1, &info, nullptr,
                                                       &pipeline),
              VK_SUCCESS);
    EXPECT_EQ(received.code, original);
}

TEST_F(Steering, AReplacementReachesTheDriverAsItIs)
{
    Words other = compile_file(source_path("test_spv/layer/read_back.comp"));
    scratch.write("new/0123456789abcdef.spv", bytes_of(other));
    restart({{"SPVKILN_REPLACE_DIR", scratch.path("new")}});
    EXPECT_EQ(submit(), rewritten);

    std::string binary = scratch.write("new/" + hash(original) + ".spv", bytes_of(other));
    restart({{"SPVKILN_REPLACE_DIR", scratch.path("new")}, {"SPVKILN_SKIP", "0-f"}});
    EXPECT_EQ(submit(), other);
    EXPECT_TRUE(contains(log().back(), R"("outcome": "replaced")"));

    write_file(binary, bytes_of(other).substr(0, 4 * other.size() - 4));
    EXPECT_EQ(submit(), original);
    EXPECT_TRUE(contains(log().back(), R"("outcome": "failed")") && contains(log().back(), binary));

    write_file(binary + "asm", disassemble(other));
    EXPECT_EQ(submit(), original);
    EXPECT_TRUE(contains(log().back(), "keep one"));

    ASSERT_EQ(unlink(binary.c_str()), 0);
    Words assembled = submit();
    EXPECT_EQ(assembled.size(), other.size());
    EXPECT_EQ(assembled[1], original[1]); // the version
}

TEST_F(Steering, DumpsOfOtherFlagsStay)
{
    std::string stem = scratch.path("dump/" + hash(original));
    restart({{"SPVKILN_DUMP_DIR", scratch.path("dump")}});
    Words first = submit();
    restart({{"SPVKILN_DUMP_DIR", scratch.path("dump")}, {"SPVKILN_FLAGS", "-O"}});
    Words second = submit();
    ASSERT_NE(first, second);
    EXPECT_EQ(words_of(read_file(stem + ".before.spv")), original);
    EXPECT_EQ(words_of(read_file(stem + ".after.spv")), second);
    for (const Words &output : {first, second})
        EXPECT_EQ(words_of(read_file(stem + ".after." + hash(output) + ".spv")), output);
}

TEST_F(Steering, BadSettingsAreRefusedByName)
{
    scratch.write("misnamed/" + hash(original) + ".before.spv", bytes_of(original));
    const std::vector<Strings> cases = {
        {"SPVKILN_ONLY", "12,xyz", "'xyz'"},
        {"SPVKILN_ONLY", ",", "no hash"},
        {"SPVKILN_SKIP", "8-7", "'8-7'"},
        {"SPVKILN_SKIP", "8-", "'8-'"},
        {"SPVKILN_SKIP", "0123456789abcdef0", "'0123456789abcdef0'"},
        {"SPVKILN_REPLACE_DIR", scratch.path("missing"), "missing"},
        {"SPVKILN_REPLACE_DIR", scratch.path("misnamed"), ".before.spv"},
        {"SPVKILN_LOG_FILE", scratch.path("misnamed"), "misnamed"}};
    for (const Strings &bad : cases) {
        testing::internal::CaptureStderr();
        restart({{bad[0], bad[1]}}, VK_ERROR_INITIALIZATION_FAILED);
        std::string said = testing::internal::GetCapturedStderr();
        EXPECT_TRUE(contains(said, "spvkiln layer: " + bad[0]) && contains(said, bad[2])) << said;
    }
}

} // namespace
