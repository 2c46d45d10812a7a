// A per-vertex array takes the locations of one vertex. An output that other invocations read
// stays, though the next stage ignores it.
// flags: --next-stage=@_evaluation.tese
// ABSENT: %unread
// HAS: OpAccessChain _ %uv
// COUNT-2: OpAccessChain _ %scratch
// HAS: OpStore %level
// DIFFERS: outputs are removed
#version 450
layout(vertices = 3) out;
layout(location = 0) out vec2 uv[];
layout(location = 1) out float unread[];
layout(location = 2) out float scratch[];
layout(location = 3) patch out float level;
void main() {
    uv[gl_InvocationID] = vec2(1.0);
    unread[gl_InvocationID] = 2.0;
    scratch[gl_InvocationID] = float(gl_InvocationID);
    barrier();
    level = scratch[2];
}
