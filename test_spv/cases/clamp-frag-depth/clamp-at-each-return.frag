// A pixel has 16 words in each target. The first four write -1, 0.5, 2 and NaN, and read it back.
// The promise of depth_greater cannot be kept.
// flags: --clamp-frag-depth=0.25,7.5e-1
// flags: --clamp-frag-depth=0x1p-2,+.75 -O
// HAS: DepthReplacing
// ABSENT: DepthGreater
// WORDS depth: 0.25 _*15 0.5 _*15 0.75 _*15 0.25
// WORDS location0: -1.0 _*15 0.5 _*15 2.0
// BUFFER 0:0: -1.0 0.5 2.0 0x7FC00000
// DIFFERS: a device may make anything of the original's NaN
// flags: --clamp-frag-depth --clamp-frag-depth=0.5,2
// SAME-AS: --clamp-frag-depth=0,1 --clamp-frag-depth=0.5,2
// COUNT-2: NClamp _ %float_0 %float_1
// Bounds beyond the viewport's, which clamps last.
// flags: --clamp-frag-depth=2,3
// WORDS depth: 1.0 _*15 1.0
// flags: --clamp-frag-depth=-2,-1
// WORDS depth: 0.0 _*15 0.0
// flags: --clamp-frag-depth=1,0
// flags: --clamp-frag-depth=
// flags: --clamp-frag-depth=0.5
// flags: --clamp-frag-depth=0,5,1
// flags: --clamp-frag-depth=0,nan
// flags: --clamp-frag-depth=0,1e39
// REFUSED: --clamp-frag-depth takes MIN,MAX, not
#version 450
layout(binding = 0) readonly buffer Src { float depths[4]; };
layout(depth_greater) out float gl_FragDepth;
layout(location = 0) out float seen;
void write(int x) { gl_FragDepth = depths[x]; }
void main() {
    int x = int(gl_FragCoord.x);
    if (x > 3)
        discard;
    write(x);
    seen = gl_FragDepth;
    if (x == 0)
        return;
    seen += 0.0;
}
