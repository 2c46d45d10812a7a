// A variable that is passed to a call, stored twice, or stored a computed value keeps its stores.
// env: vulkan1.2
// flags: --promote-initializers
// ABSENT: NonWritable
// UNCHANGED
#version 450
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
uint first(uint a[2]) { return a[0]++; }
void main() {
    uint twice[2] = uint[](1u, 2u);
    if (dst[0] == 0u) twice = uint[](3u, 4u);
    uint computed[2] = uint[](dst[1], 5u);
    dst[2] = first(uint[](6u, 7u)) + twice[dst[3]] + computed[dst[3]];
}
