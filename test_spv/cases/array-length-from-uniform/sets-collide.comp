// Refused, because 0:1 and 1:1 both need slot 1, and the message names both.
// env: vulkan1.1
// flags: --array-length-from-uniform
// REFUSED: at 0:1 and
// REFUSED: at 1:1 both need slot 1
#version 450
layout(local_size_x = 1) in;
layout(set = 0, binding = 0, std430) buffer Out { uint o[]; };
layout(set = 0, binding = 1, std430) buffer A { uint a[]; };
layout(set = 1, binding = 1, std430) buffer B { uint b[]; };
void main() { o[0] = uint(a.length()); o[1] = uint(b.length()); }
