// A size that may be specialized bounds nothing.
// flags: -O
// HAS: UMin
#version 450
layout(local_size_x = 4, local_size_x_id = 0) in;
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() { dst[gl_LocalInvocationIndex] = min(gl_LocalInvocationIndex, 3u); }
