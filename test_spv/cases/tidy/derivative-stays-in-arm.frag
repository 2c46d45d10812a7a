// Neither a derivative nor a sample moves out of its branch.
// flags: -O
// COUNT-2: OpBranchConditional
#version 460
layout(set = 0, binding = 3) uniform sampler2D picture;
layout(push_constant) uniform Push { float mode; };
layout(location = 0) out float shade;
void main() {
    float x = gl_FragCoord.x;
    if (mode > 0.0) x = dFdx(x);
    if (mode > 1.0) x = texture(picture, vec2(x)).x;
    shade = x;
}
