// The default case has many selectors. Its sample, two constructs down, does not serve the later one.
// flags: -O
// COUNT-2: OpImageSampleImplicitLod
// DIFFERS: the first sample is undefined where a quad is split
#version 450
layout(binding = 0) uniform sampler2D image;
layout(location = 0) in vec2 uv;
layout(location = 1) flat in int mode;
layout(location = 0) out vec4 color;
layout(location = 1) out vec4 extra;
void main() {
    switch (int(gl_FragCoord.x) + mode) {
    case -1: discard;
    default:
        if (mode > 0) extra = texture(image, uv); else discard;
    }
    color = texture(image, uv);
}
