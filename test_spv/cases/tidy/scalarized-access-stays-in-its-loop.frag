// The index is uniform on each trip, but not after the loop, so the access must stay inside it.
// flags: -O
// flags: -Os
// CHECK: OpLoopMerge [[merge]]
// CHECK: OpImageSampleExplicitLod
// CHECK: [[merge]] = OpLabel
// CHECK-NEXT: OpReturn
#version 460
#extension GL_KHR_shader_subgroup_ballot : require
layout(set = 0, binding = 0) uniform sampler2D textures[4];
layout(location = 0) flat in uint material;
layout(location = 0) out vec4 color;
void main()
{
    uint index = material & 3;
    for (;;) {
        uint first = subgroupBroadcastFirst(index);
        if (first == index) {
            color = textureLod(textures[first], vec2(0.5), 0);
            break;
        }
    }
}
