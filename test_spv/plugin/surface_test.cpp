// What users may rely on in every later version. A name may be added here; none may change or go.
#include "test_spv/plugin/samples.hpp"

#include <algorithm>
#include <gtest/gtest.h>
#include <spvkiln/spvkiln.h>
#include <type_traits>

#define HAS_TYPE(function, type) static_assert(std::is_same_v<decltype(function), type>, #function)
HAS_TYPE(spvkiln_version, const char *());
HAS_TYPE(spvkiln_pipeline_create, spvkiln_pipeline *());
HAS_TYPE(spvkiln_pipeline_create_with_allocator,
         spvkiln_pipeline *(void *(*)(void *, size_t), void (*)(void *, void *), void *));
HAS_TYPE(spvkiln_pipeline_destroy, void(spvkiln_pipeline *));
HAS_TYPE(spvkiln_pipeline_add_flag, int(spvkiln_pipeline *, const char *));
HAS_TYPE(spvkiln_pipeline_add_next_stage, int(spvkiln_pipeline *, const uint32_t *, size_t));
HAS_TYPE(spvkiln_module_create,
         spvkiln_module *(const spvkiln_pipeline *, const uint32_t *, size_t));
HAS_TYPE(spvkiln_module_specialize,
         spvkiln_result *(const spvkiln_module *, const spvkiln_map_entry *, size_t, const void *,
                          size_t));
HAS_TYPE(spvkiln_module_destroy, void(spvkiln_module *));
static_assert(offsetof(spvkiln_map_entry, id) == 0 && offsetof(spvkiln_map_entry, offset) == 4 &&
              offsetof(spvkiln_map_entry, size) == 8 &&
              sizeof(spvkiln_map_entry) == 8 + sizeof(size_t));
HAS_TYPE(spvkiln_pipeline_error, const char *(const spvkiln_pipeline *));
HAS_TYPE(spvkiln_run, spvkiln_result *(const spvkiln_pipeline *, const uint32_t *, size_t));
HAS_TYPE(spvkiln_run_bytes, spvkiln_result *(const spvkiln_pipeline *, const void *, size_t));
HAS_TYPE(spvkiln_result_destroy, void(spvkiln_result *));
HAS_TYPE(spvkiln_result_status, int(const spvkiln_result *));
HAS_TYPE(spvkiln_result_words, const uint32_t *(const spvkiln_result *));
HAS_TYPE(spvkiln_result_word_count, size_t(const spvkiln_result *));
HAS_TYPE(spvkiln_result_messages, const char *(const spvkiln_result *));
HAS_TYPE(spvkiln_result_log, const char *(const spvkiln_result *));
HAS_TYPE(spvkiln_result_report, const char *(spvkiln_result *));

TEST(Surface, TheLibrariesExportOnlyTheApi)
{
    Strings expected = split_words(R"(
        spvkiln_module_create spvkiln_module_destroy spvkiln_module_specialize
        spvkiln_pipeline_add_flag spvkiln_pipeline_add_next_stage
        spvkiln_pipeline_create spvkiln_pipeline_create_with_allocator
        spvkiln_pipeline_destroy
        spvkiln_pipeline_error spvkiln_result_destroy spvkiln_result_log spvkiln_result_messages
        spvkiln_result_report spvkiln_result_status spvkiln_result_word_count spvkiln_result_words
        spvkiln_run spvkiln_run_bytes spvkiln_version)");
    EXPECT_EQ(exported_symbols(build_path("libspvkiln.so.0")), expected);
    EXPECT_EQ(exported_symbols(build_path("libspvkiln.a")), expected);
    EXPECT_EQ(exported_symbols(build_path("libspvkiln-spirv-tools.so")),
              Strings{"spvkiln_bridge_v1"});
}

TEST(Surface, Flags)
{
    Strings flags = flags_in_help(spvkiln_command({"--help"}).out);
    std::sort(flags.begin(), flags.end());
    EXPECT_EQ(flags, split_words(R"(
        --amd-ext-to-khr --analyze-live-input --array-length-from-uniform
        --before-hlsl-legalization --bound-loops --canonicalize-entry-point-io --canonicalize-ids
        --ccp --cfg-cleanup --clamp-frag-depth --code-sink --combine-access-chains --compact-ids
        --convert-local-access-chains
        --convert-relaxed-to-half --convert-to-sampled-image --convert-to-untyped
        --copy-propagate-arrays --dedupe-interlock-invocation --define-arithmetic
        --descriptor-array-scalar-replacement --descriptor-composite-scalar-replacement
        --descriptor-scalar-replacement --disable-workgroup-init --eliminate-dead-branches
        --eliminate-dead-code-aggressive --eliminate-dead-const --eliminate-dead-functions
        --eliminate-dead-input-components --eliminate-dead-inserts --eliminate-dead-members
        --eliminate-dead-output-components --eliminate-dead-output-stores
        --eliminate-dead-variables --eliminate-insert-extract --eliminate-local-multi-store
        --eliminate-local-single-block --eliminate-local-single-store --emit-vertex-point-size
        --external-texture --fix-builtin-capabilities --fix-builtin-types --fix-func-call-param
        --fix-image-queries --fix-memory-semantics --fix-opextinst-opcodes
        --fix-storage-class --fixed-sample-mask --flatten-decorations --flip-y
        --fold-spec-const-op-composite --fork-explicit-layout --format --freeze-spec-const
        --graphics-robust-access --help --if-conversion --inline-entry-points-exhaustive
        --inline-entry-points-opaque --inline-pointer-lets
        --interface-variable-scalar-replacement --interpolate-fixup --keep-entry-point
        --legalize-hlsl --legalize-metal --legalize-multidim-array --legalize-untrusted
        --legalize-vulkan
        --local-redundancy-elimination --loop-invariant-code-motion --loop-unroll
        --lower-demote --lower-external-textures --max-id-bound --merge-blocks --merge-return
        --modify-maximal-reconvergence --module-vars-to-params --next-stage --out-dir
        --pack-workgroup-vars --pad-array-elements --preserve-bindings --preserve-interface
        --preserve-spec-constants --print-all --print-ir --private-to-local
        --promote-initializers --reduce-load-size --redundancy-elimination --relax-block-layout
        --relax-float-ops --relax-logical-pointer --relax-struct-store --remap-bindings
        --remove-dont-inline --remove-duplicates --remove-undef --remove-unused-interface-variables
        --replace-desc-array-access-using-var-index --replace-invalid-opcode --report
        --resolve-binding-conflicts --robust-buffers --scalar-block-layout --scalar-replacement
        --set-spec-const-default-value --simplify-instructions --simplify-pointers
        --skip-block-layout --skip-validation --specialize --split-combined-image-sampler
        --spread-volatile-semantics --ssa-rewrite --stats --strength-reduction --strict-float
        --strip-debug --strip-nonsemantic --strip-reflect --struct-packing
        --switch-descriptorset --target-env --time-report --trim-capabilities
        --uniform-buffer-standard-layout --unify-const --upgrade-memory-model --validate
        --validate-after-all --variants --vector-dce --version --workgroup-scalar-block-layout
        --wrap-arrays-in-structs --wrap-cbuffer-elements --wrap-opkill
        --zero-init-workgroup-memory -O -Oconfig -Os -j -o)"));
}

TEST(Surface, Environments)
{
    for (const std::string &env : split_words(R"(
        vulkan1.0 vulkan1.1 vulkan1.1spv1.4 vulkan1.2 vulkan1.3 vulkan1.4 spv1.0 spv1.1 spv1.2
        spv1.3 spv1.4 spv1.5 spv1.6 opengl4.0 opengl4.1 opengl4.2 opengl4.3 opengl4.5 opencl1.2
        opencl1.2embedded opencl2.0 opencl2.0embedded opencl2.1 opencl2.1embedded opencl2.2
        opencl2.2embedded)"))
        EXPECT_TRUE(rewrite(sample(), {"--target-env=" + env, "--skip-validation"}).ok) << env;
}

TEST(Surface, ExitCodes)
{
    EXPECT_EQ(spvkiln_command({"--stats", "-"}, sample_text).status, 0);
    EXPECT_EQ(spvkiln_command({"--stats", "-"}, "bad").status, 1);
    EXPECT_EQ(spvkiln_command({"--bad"}).status, 1);
}

TEST(Surface, ReportKeys)
{
    Scratch scratch;
    std::string source = scratch.write("all.frag", R"(#version 450
        layout(binding = 0) buffer Data { vec4 data[]; };
        layout(binding = 1) uniform texture2D video;
        layout(binding = 2) uniform sampler smoothly;
        layout(binding = 3) uniform sampler unused;
        layout(location = 0) in vec2 uv;
        layout(location = 0) out float shade;
        layout(constant_id = 0) const int BACK = 1;
        layout(push_constant) uniform Push { float level; };
        void main() {
            data[data.length() - BACK] = texture(sampler2D(video, smoothly), uv);
            shade = level;
        })");
    std::string module = scratch.write("all.spv", bytes_of(compile_file(source)));
    Process run =
        spvkiln_command({"-O", "--array-length-from-uniform", "--lower-external-textures=0:1",
                         "--analyze-live-input", "--remap-bindings=0:2=1:0", "--out-dir",
                         scratch.path("out"), module, "--report=-"});
    EXPECT_EQ(json_outline(run.out), split_words(R"(
        .cooked:int .failed:int .modules[].input:str .modules[].messages:str .modules[].ok:bool
        .modules[].output:str .modules[].report.after.bytes:int
        .modules[].report.after.instructions:int .modules[].report.before.bytes:int
        .modules[].report.before.instructions:int .modules[].report.bindings[].binding:int
        .modules[].report.bindings[].count:int .modules[].report.bindings[].kind:str
        .modules[].report.bindings[].name:str .modules[].report.bindings[].set:int
        .modules[].report.bindings[].stages[]:str .modules[].report.bindings_added[].binding:int
        .modules[].report.bindings_added[].set:int
        .modules[].report.bindings_moved[].from.binding:int
        .modules[].report.bindings_moved[].from.set:int
        .modules[].report.bindings_moved[].to.binding:int
        .modules[].report.bindings_moved[].to.set:int
        .modules[].report.bindings_removed[].binding:int
        .modules[].report.bindings_removed[].set:int
        .modules[].report.entry_points[].inputs[].builtin:NoneType
        .modules[].report.entry_points[].inputs[].component:int
        .modules[].report.entry_points[].inputs[].component_count:int
        .modules[].report.entry_points[].inputs[].location:int
        .modules[].report.entry_points[].inputs[].location_count:int
        .modules[].report.entry_points[].inputs[].name:str
        .modules[].report.entry_points[].inputs[].type:str
        .modules[].report.entry_points[].name:str
        .modules[].report.entry_points[].outputs[].builtin:NoneType
        .modules[].report.entry_points[].outputs[].component:int
        .modules[].report.entry_points[].outputs[].component_count:int
        .modules[].report.entry_points[].outputs[].location:int
        .modules[].report.entry_points[].outputs[].location_count:int
        .modules[].report.entry_points[].outputs[].name:str
        .modules[].report.entry_points[].outputs[].type:str
        .modules[].report.entry_points[].stage:str
        .modules[].report.entry_points[].workgroup_size:NoneType
        .modules[].report.entry_points[].workgroup_size_ids:NoneType
        .modules[].report.external_textures[].params.binding:int
        .modules[].report.external_textures[].params.set:int
        .modules[].report.external_textures[].plane0.binding:int
        .modules[].report.external_textures[].plane0.set:int
        .modules[].report.external_textures[].plane1.binding:int
        .modules[].report.external_textures[].plane1.set:int
        .modules[].report.live_inputs.builtins[]:int
        .modules[].report.live_inputs.locations[]:int
        .modules[].report.needs_storage_buffer_sizes:bool
        .modules[].report.push_constants.offset:int .modules[].report.push_constants.size:int
        .modules[].report.push_constants.stages[]:str .modules[].report.size_buffer.binding:int
        .modules[].report.size_buffer.set:int .modules[].report.size_slots[].binding:int
        .modules[].report.size_slots[].count:int .modules[].report.size_slots[].set:int
        .modules[].report.size_slots[].slot:int .modules[].report.spec_constants[].default:int
        .modules[].report.spec_constants[].id:int .modules[].report.spec_constants[].name:str
        .modules[].report.spec_constants[].type:str)"));
}
