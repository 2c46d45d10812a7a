// Set 3 becomes set 0, where the buffers of the test are. Set 1 stays.
// flags: --switch-descriptorset=3:0
// DIFFERS: the bindings move
// COUNT-2: DescriptorSet 0
// COUNT-1: DescriptorSet 1
// WORDS 0:1: 6
// flags: --switch-descriptorset=7:0
// UNCHANGED
// flags: --switch-descriptorset=3
// REFUSED: FROM:TO
#version 450
layout(set = 3, binding = 0) buffer Src { uint src[]; };
layout(set = 3, binding = 1) buffer Dst { uint dst[]; };
layout(set = 1, binding = 0) buffer Other { uint other[]; };
void main() { dst[0] = src[5] + 1; other[0] = 1; }
