// The Vulkan model orders a patch's outputs only at a barrier that names them:
// Workgroup scope, and OutputMemory with AcquireRelease.
// flags: --upgrade-memory-model
// HAS: OpControlBarrier %uint_2 %uint_2 %uint_4104
#version 450
layout(vertices = 3) out;
layout(location = 0) out float first[];
layout(location = 1) out float second[];
void main()
{
    first[gl_InvocationID] = float(gl_InvocationID);
    barrier();
    second[gl_InvocationID] = first[1];
    gl_TessLevelOuter[gl_InvocationID] = 1.0;
}
