// Declares one unused thing of each kind, and one that only dead code uses. See preserve_test.cpp.
#version 460
layout(location = 0) in vec4 color;
layout(location = 1) in vec2 unusedInput;
layout(location = 2) in float deadInput;
layout(location = 0) out vec4 target;
layout(location = 1) out vec4 unusedOutput;
layout(set = 0, binding = 3) uniform sampler2D unusedPicture;
layout(set = 0, binding = 4) uniform texture2D deadPicture;
layout(set = 0, binding = 5) uniform sampler deadSampler;
layout(set = 0, binding = 6) uniform Params { vec4 first; vec4 second; } deadParams;
layout(set = 0, binding = 7) buffer Data { float words[]; } unusedData;
layout(constant_id = 8) const int UNUSED = 1;
layout(constant_id = 9) const float DEAD = 2.0;

vec4 look() { return texture(sampler2D(deadPicture, deadSampler), deadParams.second.xy * DEAD); }

void main() {
    vec4 ignored = look() * deadInput;
    target = color;
}
