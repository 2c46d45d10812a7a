// Some engines put the real size into the binary, in place of the front end's 1, 1, 1.
// flags: -O
// HAS: UMin
#version 450
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() { dst[0] = min(gl_LocalInvocationIndex, 3u); }
