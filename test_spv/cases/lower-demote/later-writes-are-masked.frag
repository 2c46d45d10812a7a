// Odd columns of the 8 by 8 target are demoted, in a callee. Each pixel has four words of `dst`.
// What the demoted ones write to their own variables still reaches their neighbours' derivative:
// 3 * (x + 1) - 3 * x. A pixel has 16 words in the target, and the runner clears it to 0xCDCDCDCD.
// flags: --lower-demote
// ABSENT: {{.*Demote.*|OpExtension}}
// COUNT-5: OpLogicalNot
// WORDS 0:1+128: 1 2 3 0.5  1 0 0 0  1 2 3 0.5  1 0 0 0
// WORDS location0: 3.0 _*15 0xCDCDCDCD _*15 3.0
#version 450
#extension GL_EXT_demote_to_helper_invocation : require
struct Pixel { uint before, after, sum; float part; };
layout(binding = 1) buffer Dst { Pixel dst[]; };
layout(binding = 3, r32ui) uniform uimage2D image;
layout(location = 0) out float slope;
float tripled;
void test(uint x) { if (x % 2 == 1) demote; }
void write(uint i) { dst[i].after = 2; }
void main() {
    uvec2 at = uvec2(gl_FragCoord.xy);
    uint i = 8 * at.y + at.x;
    dst[i].before = 1;
    test(at.x);
    write(i);
    atomicAdd(dst[i].sum, 3);
    imageStore(image, ivec2(at), uvec4(9));
    imageAtomicAdd(image, ivec2(at), 1);
    dst[i].part = 0.5;
    tripled = 3.0 * gl_FragCoord.x;
    slope = tripled;
    slope = dFdxFine(slope);
    if (at.y == 1)
        return;
    slope += 0.0;
}
