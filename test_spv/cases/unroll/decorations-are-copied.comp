// Every copy of the multiplication keeps its decoration.
// flags: -O
// CHECK: [[first]] = OpFMul
// CHECK: [[second]] = OpFMul
// HAS: OpDecorate [[first]] RelaxedPrecision
// HAS: OpDecorate [[second]] RelaxedPrecision
// HAS: OpDecorate [[first]] NoContraction
// HAS: OpDecorate [[second]] NoContraction
// WORDS 0:1: 16
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() {
    precise mediump float x = float(src[2] & 3);
    [[unroll]] for (uint i = 0; i < 2; i++) x = x * x;
    dst[0] = uint(x);
}
