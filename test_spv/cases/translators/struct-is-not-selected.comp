// HLSL and WebGL have no ?: for structs, so the if stays although SPIR-V 1.4 could select one.
// env: vulkan1.2
// flags: --ssa-rewrite --if-conversion
// HAS: OpPhi {{%Pair.*}}
// ABSENT: OpSelect
// flags: -O
// flags: -Os
// ABSENT: OpSelect {{%Pair.*}}
// WORDS 0:1: 2 3
#version 450
struct Pair { uint a, b; };
layout(binding = 0) buffer Src { Pair src[]; };
layout(binding = 1) buffer Dst { Pair dst; };
void main() {
    Pair chosen = src[0], other = src[1];
    if (src[2].a == 4)
        chosen = other;
    dst = chosen;
}
