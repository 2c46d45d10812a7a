// glslang makes two structs named Node. SPIRV-Cross compares them, and never ends if the pointer
// that they hold is defined before the second, so it stays where the input has it.
// flags: --legalize-vulkan
// CHECK: OpTypeForwardPointer [[pointer]]
// CHECK: OpTypeStruct ... [[pointer]]
// CHECK: OpTypeStruct ... [[pointer]]
// CHECK: [[pointer]] = OpTypePointer PhysicalStorageBuffer
#version 450
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer Node;
layout(binding = 1, buffer_reference) buffer Node { uint value; Node children[2]; Node parent; } root;
void main() { root.value = 7; }
