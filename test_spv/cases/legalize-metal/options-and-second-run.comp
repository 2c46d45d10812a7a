// The argument places the size buffer, clearing can be switched off, and a second run wraps nothing.
// flags: --legalize-metal=1:7
// HAS: OpDecorate _ Binding 7
// COUNT-1: OpControlBarrier
// COUNT-2: OpName _ "array_wrapper"
// COUNT-1: OpName _ "padded_element"
// flags: --legalize-metal --disable-workgroup-init
// ABSENT: OpControlBarrier
// flags: --legalize-metal --legalize-metal
// COUNT-2: OpName _ "array_wrapper"
// COUNT-1: OpName _ "padded_element"
// flags: -O --legalize-metal -O
// ABSENT: OpArrayLength
#version 450
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
layout(set = 0, binding = 2) uniform U { uint first; uint bias[2]; };
shared uint tile[3];
void main() { tile[first % 3u] = bias[1]; dst[0] = tile[first % 3u] + dst.length(); }
