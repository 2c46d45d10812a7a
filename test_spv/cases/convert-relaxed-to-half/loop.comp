// The phi of a relaxed sum has no decoration, yet becomes 16-bit. It is widened behind the loop.
// flags: --ssa-rewrite --convert-relaxed-to-half
// CHECK: [[sum]] = OpPhi %half
// CHECK: OpFAdd %half [[sum]]
// CHECK: OpFConvert %float [[sum]]
// COUNT-2: OpFConvert
// BUFFER 0:0: 1.0 2.0 3.5
// WORDS 0:1: 6.5
// PEER: --ssa-rewrite --convert-relaxed-to-half
#version 450
layout(set = 0, binding = 0) buffer Src { mediump float src[]; };
layout(set = 0, binding = 1) buffer Dst { float dst[]; };
void main()
{
    mediump float sum = 0.0;
    for (int i = 0; i < 3; i++)
        sum += src[i];
    dst[0] = sum;
}
