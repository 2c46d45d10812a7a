// An input that changes by itself is read where the shader reads it.
// env: vulkan1.3
// flags: -O
// flags: --ssa-rewrite --code-sink
// CHECK: OpLoad %bool %gl_HelperInvocation
// CHECK: OpDemoteToHelperInvocation
#version 460
#extension GL_EXT_demote_to_helper_invocation : require
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main() {
    bool was_helper = gl_HelperInvocation;
    if (uv.x < 0.25) demote;
    color = vec4(0);
    if (uv.x > uv.y) color = vec4(was_helper);
}
