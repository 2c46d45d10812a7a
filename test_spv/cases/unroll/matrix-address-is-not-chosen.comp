// Unrolling gives the loop more exits. The address of a matrix, which the code after the loop shares
// with it, must not be chosen by a phi.
// env: vulkan1.3
// flags: -O
// ABSENT: OpLoopMerge
// ABSENT: Op{{Phi|Select}} %{{_ptr_PhysicalStorageBuffer_(v4|mat|float).*}}
#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_control_flow_attributes : require
layout(buffer_reference, std430, row_major) buffer Bones { mat4 m[4]; };
layout(push_constant) uniform Constants { Bones bones; };
layout(binding = 0) buffer Data { vec4 replacement; float limit; };
void main() {
    int i = 0;
    [[unroll]] for (;; i++) {
        if (bones.m[i][1].y > limit) break;
        if (i == 3) break;
    }
    bones.m[i][1].y = replacement.x;
}
