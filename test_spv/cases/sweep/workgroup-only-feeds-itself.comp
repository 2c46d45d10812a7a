// Only `seen` matters, and `steers`, which decides a branch.
// env: vulkan1.3
// flags: -O
// ABSENT: %w
// ABSENT: %table
// HAS: OpStore %seen
// HAS: OpStore %steers
// WORDS 0:1: 6 1
#version 450
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
shared int w, table[4];
shared uint seen, steers;
void main() {
    w = w / 2;
    table[src[1] & 3] += table[0] * 3;
    seen = src[3]; steers = src[2];
    barrier();
    dst[0] = seen = seen * 2;
    if (steers > 1) { steers = 0; dst[1] = 1; }
}
