// After the loop `first` is no longer uniform, so it may not index the descriptors there.
// env: vulkan1.2
// flags: -O
// CHECK: [[copy]] = OpVariable _ Function
// CHECK: OpLoopMerge [[merge]]
// CHECK: [[merge]] = OpLabel
// CHECK-NOT: OpAccessChain _ %materials
// CHECK: OpAccessChain _ [[copy]]
#version 450
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 4) in;
layout(set = 0, binding = 0) uniform Material { uvec4 table[4]; } materials[2];
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main()
{
    uint id = gl_LocalInvocationIndex;
    uvec4 copy[4];
    for (;;) {
        uint first = subgroupBroadcastFirst(id & 1);
        if (first == (id & 1)) {
            copy = materials[first].table;
            break;
        }
    }
    dst[id] = copy[id].x;
}
