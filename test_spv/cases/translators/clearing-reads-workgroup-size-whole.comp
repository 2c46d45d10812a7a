// Where LocalSizeId is specialized, the clearing loop's step comes through a new WorkgroupSize
// builtin, since GLSL has no name for the constant itself.
// env: vulkan1.3
// older-tools: glslang 12 declares the builtin itself
// flags: --zero-init-workgroup-memory
// HAS: OpDecorate [[size]] BuiltIn WorkgroupSize
// CHECK: OpExecutionModeId %main LocalSizeId [[x]]
// CHECK: [[size]] = OpSpecConstantComposite %v3uint [[x]] %uint_1 %uint_1
// CHECK: [[step]] = OpCompositeExtract %uint [[size]] 0
// CHECK: OpIAdd %uint _ [[step]]
// WORDS 0:0: 0 1
#version 450
layout(local_size_x_id = 0) in;
layout(binding = 0) buffer Data { uint data[]; };
shared uint cells[64];
void main() { data[gl_LocalInvocationIndex] = cells[gl_LocalInvocationIndex + 9]; }
