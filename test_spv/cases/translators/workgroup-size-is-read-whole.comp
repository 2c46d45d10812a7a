// GLSL has no name for a specialization constant that sizes the workgroup, so it is read as a lane
// of the builtin. A lane that is fixed is folded: 2 * 3.
// flags: -O
// flags: -Os
// CHECK: OpCompositeExtract %uint %gl_WorkGroupSize 0
// CHECK: OpStore _ %uint_6
#version 450
layout(local_size_x_id = 0, local_size_y = 2) in;
layout(binding = 1) buffer Dst { uint dst[]; };
void main() {
    dst[0] = gl_NumWorkGroups.x * gl_WorkGroupSize.x;
    uvec3 size = gl_WorkGroupSize;
    dst[1] = size.y * 3;
}
