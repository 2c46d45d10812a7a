// A derivative in an arm reads the neighbours that skip it, so its operand stays where they all
// compute it, also if the arm first gathers its lanes. Other values sink.
// flags: -O
// flags: --ssa-rewrite --code-sink
// CHECK: OpExtInst _ _ Sin
// CHECK: OpExtInst _ _ Cos
// CHECK: OpBranchConditional
// CHECK: OpExtInst _ _ Exp
#version 460
layout(set = 0, binding = 3) uniform sampler2D map;
layout(location = 0) in vec2 uv;
layout(location = 1) flat in int mode;
layout(location = 0) out vec4 color;
void main() {
    vec2 at = sin(uv);
    float row = cos(uv.y), gain = exp(uv.x);
    color = vec4(0);
    if (mode > 0) color = (texture(map, at) + texture(map, vec2(0.5, row))) * gain;
}
