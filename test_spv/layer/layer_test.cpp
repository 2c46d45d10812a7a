// The layer, under real applications. Where a shader's write lands shows which module the driver
// received.
#include "test_spv/layer/application.hpp"

#include <gtest/gtest.h>
#include <memory>
#include <thread>

class Layer : public testing::Test
{
  protected:
    Scratch dumps;
    std::unique_ptr<Application> app;
    Words code;
    VkShaderModuleCreateInfo module_info = {};
    VkPipeline pipeline = VK_NULL_HANDLE;

    void SetUp() override
    {
        static const bool has_device = Application(false).device != VK_NULL_HANDLE;
        if (!has_device)
            GTEST_SKIP() << "no Vulkan 1.3 device with the validation layer";
        setenv("SPVKILN_FLAGS", "--graphics-robust-access -O", 1);
        setenv("SPVKILN_DUMP_DIR", dumps.path().c_str(), 1);
        unsetenv("SPVKILN_STRICT");
    }

    void TearDown() override
    {
        if (!app || !app->device)
            return;
        vkDestroyPipeline(app->device, pipeline, nullptr);
        EXPECT_EQ(app->validation_messages, "");
    }

    void start(const std::string &stage, bool with_our_layer = true)
    {
        app = std::make_unique<Application>(with_our_layer);
        ASSERT_TRUE(app->device);
        app->words[0] = 6;
        code = compile_file(source_path("test_spv/layer/overrun." + stage), "vulkan1.2");
        module_info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, 4 * code.size(),
                       code.data()};
    }

    std::string received() const
    {
        EXPECT_EQ(module_info.pCode, code.data()) << "the application's structure was changed";
        if (app->words[1 + 3] == 7)
            return "rewritten";
        return app->words[1 + 6] == 7 ? "original" : "nothing";
    }

    VkPipelineShaderStageCreateInfo chained_stage(VkShaderStageFlagBits stage) const
    {
        return {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                &module_info,
                0,
                stage,
                VK_NULL_HANDLE,
                "main",
                nullptr};
    }

    void dispatch(const VkPipelineShaderStageCreateInfo &stage)
    {
        INFO(VkComputePipelineCreateInfo, info, COMPUTE_PIPELINE_CREATE_INFO);
        info.stage = stage;
        info.layout = app->layout;
        ASSERT_EQ(vkCreateComputePipelines(app->device, nullptr, 1, &info, nullptr, &pipeline),
                  VK_SUCCESS);
        app->run(VK_PIPELINE_BIND_POINT_COMPUTE, [&](VkCommandBuffer commands) {
            vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
            vkCmdDispatch(commands, 1, 1, 1);
        });
    }

    void dispatch_module()
    {
        VkPipelineShaderStageCreateInfo stage = chained_stage(VK_SHADER_STAGE_COMPUTE_BIT);
        stage.pNext = nullptr;
        ASSERT_EQ(vkCreateShaderModule(app->device, &module_info, nullptr, &stage.module),
                  VK_SUCCESS);
        dispatch(stage);
        vkDestroyShaderModule(app->device, stage.module, nullptr);
    }

    // A vertex shader alone, or with `chain` some parts of one.
    VkPipeline graphics_pipeline(const void *chain, VkPipelineCreateFlags flags, bool with_stage)
    {
        VkPipelineShaderStageCreateInfo stage = chained_stage(VK_SHADER_STAGE_VERTEX_BIT);
        INFO(VkPipelineVertexInputStateCreateInfo, input, PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO);
        INFO(VkPipelineInputAssemblyStateCreateInfo, assembly,
             PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO);
        assembly.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
        INFO(VkPipelineRasterizationStateCreateInfo, raster,
             PIPELINE_RASTERIZATION_STATE_CREATE_INFO);
        raster.rasterizerDiscardEnable = VK_TRUE;
        raster.lineWidth = 1;
        INFO(VkPipelineMultisampleStateCreateInfo, samples, PIPELINE_MULTISAMPLE_STATE_CREATE_INFO);
        samples.rasterizationSamples = VK_SAMPLE_COUNT_1_BIT;
        INFO(VkPipelineDepthStencilStateCreateInfo, depth,
             PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO);
        INFO(VkPipelineColorBlendStateCreateInfo, blend, PIPELINE_COLOR_BLEND_STATE_CREATE_INFO);
        INFO(VkGraphicsPipelineCreateInfo, info, GRAPHICS_PIPELINE_CREATE_INFO);
        info.pNext = chain;
        info.flags = flags;
        info.stageCount = with_stage;
        info.pStages = &stage;
        info.pVertexInputState = &input;
        info.pInputAssemblyState = &assembly;
        info.pRasterizationState = &raster;
        info.pMultisampleState = &samples;
        info.pDepthStencilState = &depth;
        info.pColorBlendState = &blend;
        info.layout = app->layout;
        VkPipeline made = VK_NULL_HANDLE;
        EXPECT_EQ(vkCreateGraphicsPipelines(app->device, nullptr, 1, &info, nullptr, &made),
                  VK_SUCCESS);
        return made;
    }

    void draw()
    {
        app->run(VK_PIPELINE_BIND_POINT_GRAPHICS, [&](VkCommandBuffer commands) {
            INFO(VkRenderingInfo, rendering, RENDERING_INFO);
            rendering.renderArea.extent = {1, 1};
            rendering.layerCount = 1;
            vkCmdBeginRendering(commands, &rendering);
            vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
            vkCmdDraw(commands, 3, 1, 0, 0);
            vkCmdEndRendering(commands);
        });
    }

    // Starts a program with our layer above the validation layer.
    Process run_client(const Strings &command, bool with_our_layer) const
    {
        std::string layers = with_our_layer ? "VK_LAYER_SPVKILN_optimizer:" : "";
        return run_program(Strings{"env", "SPVKILN_FLAGS=-O --strict-float", "SPVKILN_STRICT=1",
                                   "VK_INSTANCE_LAYERS=" + layers + "VK_LAYER_KHRONOS_validation"} +
                           command);
    }
};

#define START(stage, extension) \
    ASSERT_NO_FATAL_FAILURE(start(stage)); \
    if (!app->has(extension)) \
    GTEST_SKIP() << "the device lacks " extension

TEST_F(Layer, WithoutItTheDriverRunsTheOriginal)
{
    ASSERT_NO_FATAL_FAILURE(start("comp", false));
    dispatch_module();
    EXPECT_EQ(received(), "original");
}

TEST_F(Layer, ShaderModule)
{
    ASSERT_NO_FATAL_FAILURE(start("comp"));
    dispatch_module();
    EXPECT_EQ(received(), "rewritten");

    Strings saved = files_under(dumps.path());
    ASSERT_EQ(saved.size(), 3U);
    EXPECT_EQ(saved[1], saved[0].substr(0, 16) + ".after.spv");
    EXPECT_EQ(saved[2], saved[0].substr(0, 16) + ".before.spv");
    EXPECT_EQ(words_of(read_file(dumps.path(saved[2]))), code);
    std::string after = disassemble(words_of(read_file(dumps.path(saved[0]))));
    EXPECT_TRUE(contains(after, "SpecId 3") && contains(after, "\"Unused\"")) << after;
}

// The buffer may be a null descriptor, which gives zero whatever was stored. A driver may forward
// the store itself, so the test looks at the code that the driver gets.
TEST_F(Layer, ALoadAfterAStoreToABufferStays)
{
    setenv("SPVKILN_FLAGS", "-O", 1);
    ASSERT_NO_FATAL_FAILURE(start("comp"));
    code = compile_file(source_path("test_spv/layer/read_back.comp"), "vulkan1.2");
    module_info.pCode = code.data();
    module_info.codeSize = 4 * code.size();
    ASSERT_FALSE(contains(disassemble(rewrite(code, {"-O"}).words), "OpLoad"));
    dispatch_module();
    EXPECT_EQ(app->words[1], 7U);

    Strings saved = files_under(dumps.path());
    ASSERT_EQ(saved.size(), 3U);
    std::string after = disassemble(words_of(read_file(dumps.path(saved[0]))));
    EXPECT_TRUE(contains(after, "OpLoad") && !contains(after, "OpFunctionCall")) << after;
}

TEST_F(Layer, ChainedToAComputeStageBehindAnotherStructure)
{
    START("comp", "VK_EXT_graphics_pipeline_library");
    INFO(VkDebugUtilsObjectNameInfoEXT, name, DEBUG_UTILS_OBJECT_NAME_INFO_EXT);
    name.pNext = &module_info;
    name.objectType = VK_OBJECT_TYPE_SHADER_MODULE;
    name.pObjectName = "overrun";
    VkPipelineShaderStageCreateInfo stage = chained_stage(VK_SHADER_STAGE_COMPUTE_BIT);
    stage.pNext = &name;
    dispatch(stage);
    EXPECT_EQ(received(), "rewritten");
    EXPECT_EQ(name.pNext, &module_info);
}

TEST_F(Layer, ChainedToAGraphicsStage)
{
    START("vert", "VK_EXT_graphics_pipeline_library");
    pipeline = graphics_pipeline(nullptr, 0, true);
    draw();
    EXPECT_EQ(received(), "rewritten");
}

TEST_F(Layer, ChainedInAPipelineLibrary)
{
    START("vert", "VK_EXT_graphics_pipeline_library");
    INFO(VkGraphicsPipelineLibraryCreateInfoEXT, part, GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
    VkPipeline libraries[4]; // vertex input, pre-rasterization, fragment shader, fragment output
    for (int i = 0; i < 4; i++) {
        part.flags = 1U << i;
        libraries[i] = graphics_pipeline(&part, VK_PIPELINE_CREATE_LIBRARY_BIT_KHR, i == 1);
    }
    INFO(VkPipelineLibraryCreateInfoKHR, link, PIPELINE_LIBRARY_CREATE_INFO_KHR);
    link.libraryCount = 4;
    link.pLibraries = libraries;
    pipeline = graphics_pipeline(&link, 0, false);
    draw();
    EXPECT_EQ(received(), "rewritten");
    for (VkPipeline library : libraries)
        vkDestroyPipeline(app->device, library, nullptr);
}

TEST_F(Layer, ChainedToARayTracingStage)
{
    START("rgen", "VK_KHR_ray_tracing_pipeline");
    VkPipelineShaderStageCreateInfo stage = chained_stage(VK_SHADER_STAGE_RAYGEN_BIT_KHR);
    INFO(VkRayTracingShaderGroupCreateInfoKHR, group, RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR);
    group.closestHitShader = group.anyHitShader = group.intersectionShader = VK_SHADER_UNUSED_KHR;
    INFO(VkRayTracingPipelineCreateInfoKHR, info, RAY_TRACING_PIPELINE_CREATE_INFO_KHR);
    info.stageCount = info.groupCount = info.maxPipelineRayRecursionDepth = 1;
    info.pStages = &stage;
    info.pGroups = &group;
    info.layout = app->layout;
    VkDeferredOperationKHR deferred;
    DEVICE_FUNCTION(*app, vkCreateDeferredOperationKHR)(app->device, nullptr, &deferred);
    ASSERT_EQ(DEVICE_FUNCTION(*app, vkCreateRayTracingPipelinesKHR)(app->device, deferred, nullptr,
                                                                    1, &info, nullptr, &pipeline),
              VK_OPERATION_NOT_DEFERRED_KHR);
    DEVICE_FUNCTION(*app, vkDestroyDeferredOperationKHR)(app->device, deferred, nullptr);

    VkStridedDeviceAddressRegionKHR table = {app->address + 512, 32, 32}, none = {};
    DEVICE_FUNCTION(*app, vkGetRayTracingShaderGroupHandlesKHR)
    (app->device, pipeline, 0, 1, 32, app->words + 512 / 4);
    app->run(VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, [&](VkCommandBuffer commands) {
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, pipeline);
        DEVICE_FUNCTION(*app, vkCmdTraceRaysKHR)(commands, &table, &none, &none, &none, 1, 1, 1);
    });
    EXPECT_EQ(received(), "rewritten");
}

TEST_F(Layer, ShaderObject)
{
#ifdef VK_EXT_shader_object
    START("comp", "VK_EXT_shader_object");
    INFO(VkShaderCreateInfoEXT, info, SHADER_CREATE_INFO_EXT);
    info.stage = VK_SHADER_STAGE_COMPUTE_BIT;
    info.codeType = VK_SHADER_CODE_TYPE_SPIRV_EXT;
    info.codeSize = module_info.codeSize;
    info.pCode = code.data();
    info.pName = "main";
    info.setLayoutCount = 1;
    info.pSetLayouts = &app->set_layout;
    VkShaderEXT shader;
    ASSERT_EQ(DEVICE_FUNCTION(*app, vkCreateShadersEXT)(app->device, 1, &info, nullptr, &shader),
              VK_SUCCESS);
    app->run(VK_PIPELINE_BIND_POINT_COMPUTE, [&](VkCommandBuffer commands) {
        DEVICE_FUNCTION(*app, vkCmdBindShadersEXT)(commands, 1, &info.stage, &shader);
        vkCmdDispatch(commands, 1, 1, 1);
    });
    DEVICE_FUNCTION(*app, vkDestroyShaderEXT)(app->device, shader, nullptr);
    EXPECT_EQ(received(), "rewritten");
#else
    GTEST_SKIP() << "these Vulkan headers lack VK_EXT_shader_object";
#endif
}

TEST_F(Layer, AnIdentifierIsThatOfTheRewrittenModule)
{
    START("comp", "VK_EXT_shader_module_identifier");
    auto identify = [&](const Application &on) {
        INFO(VkShaderModuleIdentifierEXT, id, SHADER_MODULE_IDENTIFIER_EXT);
        DEVICE_FUNCTION(on, vkGetShaderModuleCreateInfoIdentifierEXT)(on.device, &module_info, &id);
        return std::string(id.identifier, id.identifier + id.identifierSize);
    };
    Application bare(false);
    std::string through_layer = identify(*app);
    EXPECT_NE(through_layer, identify(bare));
    code = words_of(read_file(dumps.path(files_under(dumps.path()).at(0))));
    module_info.pCode = code.data();
    module_info.codeSize = 4 * code.size();
    EXPECT_EQ(through_layer, identify(bare));
}

TEST_F(Layer, AFailedModuleIsPassedOnAndLogged)
{
    setenv("SPVKILN_FLAGS", "--graphics-robust-access --max-id-bound=2", 1);
    ASSERT_NO_FATAL_FAILURE(start("comp"));
    testing::internal::CaptureStderr();
    dispatch_module();
    EXPECT_TRUE(contains(testing::internal::GetCapturedStderr(), "error: the output's id bound"));
    EXPECT_EQ(received(), "original");
}

TEST_F(Layer, StrictMakesAFailureAnError)
{
    setenv("SPVKILN_FLAGS", "--max-id-bound=2", 1);
    setenv("SPVKILN_STRICT", "1", 1);
    ASSERT_NO_FATAL_FAILURE(start("comp"));
    VkShaderModule module;
    EXPECT_EQ(vkCreateShaderModule(app->device, &module_info, nullptr, &module), VK_ERROR_UNKNOWN);
    EXPECT_EQ(module, nullptr);
}

TEST_F(Layer, UnsafeFlagsAreRefusedAtStart)
{
    std::string config = "-Oconfig=" + dumps.write("flags", "--legalize-metal");
    for (const char *flags :
         {"-O --array-length-from-uniform", "--freeze-spec-const",
          "--eliminate-dead-output-stores=locations:;builtins:",
          "--eliminate-dead-input-components=any-stage", "--eliminate-dead-output-components",
          "--interface-variable-scalar-replacement", "--convert-relaxed-to-half",
          "--resolve-binding-conflicts", "--split-combined-image-sampler",
          "--convert-to-sampled-image=0:0", "--convert-to-untyped", "--struct-packing=Block:std430",
          "--bake", config.c_str()}) {
        setenv("SPVKILN_FLAGS", flags, 1);
        testing::internal::CaptureStderr();
        EXPECT_EQ(Application(true).instance_result, VK_ERROR_INITIALIZATION_FAILED) << flags;
        EXPECT_TRUE(
            contains(testing::internal::GetCapturedStderr(), "spvkiln layer: SPVKILN_FLAGS: "));
    }
}

TEST_F(Layer, ThreadsAndDevicesKeepTheirOwnFlags)
{
    ASSERT_NO_FATAL_FAILURE(start("comp"));
    setenv("SPVKILN_FLAGS", "--max-id-bound=2", 1);
    setenv("SPVKILN_STRICT", "1", 1);
    Application failing(true);
    auto create_modules = [&](const Application *on, VkResult expected) {
        for (int i = 0; i < 10; i++) {
            VkShaderModule module;
            EXPECT_EQ(vkCreateShaderModule(on->device, &module_info, nullptr, &module), expected);
            vkDestroyShaderModule(on->device, module, nullptr);
        }
    };
    testing::internal::CaptureStderr();
    std::thread threads[] = {std::thread(create_modules, app.get(), VK_SUCCESS),
                             std::thread(create_modules, app.get(), VK_SUCCESS),
                             std::thread(create_modules, &failing, VK_ERROR_UNKNOWN)};
    for (std::thread &thread : threads)
        thread.join();
    EXPECT_EQ(split_lines(testing::internal::GetCapturedStderr()).size(), 10U);
    dispatch_module();
    EXPECT_EQ(received(), "rewritten");
}

TEST_F(Layer, TheRunnerGetsTheSameResults)
{
    if (!file_exists(build_path("spvkiln-run")))
        GTEST_SKIP() << "this build has no spvkiln-run";
    Scratch scratch;
    Words shader = compile_file(source_path("examples/glsl/prefix-sum.comp"));
    Strings exec = {build_path("spvkiln-run"), "exec", "--validation-layer",
                    scratch.write("in.spv", bytes_of(shader))};
    Process plain = run_client(exec, false), layered = run_client(exec, true);
    EXPECT_EQ(layered.status, 0) << layered.err;
    EXPECT_EQ(layered.out + layered.err, plain.out + plain.err);
    EXPECT_GE(files_under(dumps.path()).size(), 2U);
}

TEST_F(Layer, VkcubeRunsWithNoNewMessage)
{
    Strings vkcube = {"xvfb-run", "-a", "vkcube", "--c", "5"};
    Process plain = run_client(vkcube, false);
    if (plain.status != 0)
        GTEST_SKIP() << "vkcube does not run under xvfb-run here: " << plain.err;
    std::string needed = run_program({"readelf", "-d", build_path("libVkLayer_spvkiln.so")}).out;
    if (contains(needed, "san.so"))
        GTEST_SKIP() << "vkcube cannot load a layer built with sanitizers";
    Process layered = run_client(vkcube, true);
    EXPECT_EQ(layered.status, 0);
    EXPECT_EQ(layered.out + layered.err, plain.out + plain.err);
    EXPECT_EQ(files_under(dumps.path()).size(), 6U); // three for each of two stages
}

// Any other name could take the place of one in the application or the driver.
TEST(Surface, TheLayerExportsOnlyWhatTheLoaderAsksFor)
{
    EXPECT_EQ(exported_symbols(build_path("libVkLayer_spvkiln.so")),
              Strings{"vkNegotiateLoaderLayerInterfaceVersion"});
}
