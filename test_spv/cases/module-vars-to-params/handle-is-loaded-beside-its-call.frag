// A sampler that goes by value is loaded in the block of the call that takes it.
// flags: --module-vars-to-params
// CHECK: OpBranchConditional
// CHECK: [[handle]] = OpLoad _ %tex
// CHECK: OpFunctionCall %v4float %shade_ [[handle]]
// COUNT-1: OpLoad _ %tex
#version 450
layout(binding = 0) uniform sampler2D tex;
layout(location = 0) out vec4 color;
vec4 shade() { return textureLod(tex, vec2(0.5), 0); }
void main()
{
    color = vec4(0);
    if (gl_FragCoord.x > 2)
        color = shade();
}
