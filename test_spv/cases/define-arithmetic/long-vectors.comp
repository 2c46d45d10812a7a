// Vectors of one component, of many or of a specialized number are guarded in a loop each.
// env: vulkan1.3
// older-tools: long vectors are too new
// flags: --define-arithmetic
// DIFFERS: the input is undefined
// CHECK: [[divisor]] = OpSelect %int _ %int_1
// CHECK: OpSDiv %int _ [[divisor]]
// CHECK: [[count]] = OpBitwiseAnd %int _ %int_31
// CHECK: OpShiftLeftLogical %int _ [[count]]
// CHECK: OpULessThan %bool
// CHECK: [[clamped]] = OpExtInst %float _ NClamp
// CHECK: OpConvertFToS %int [[clamped]]
// COUNT-3: OpLoopMerge
#version 460
#extension GL_EXT_long_vector : require
layout(constant_id = 0) const int N = 6;
layout(set = 0, binding = 0) buffer Src { int src[]; };
layout(set = 0, binding = 1) buffer Dst { int dst[]; };
void main() {
    dst[0] = (vector<int, 1>(src[7]) / vector<int, 1>(src[0]))[0];
    dst[1] = (vector<int, 20>(src[1]) << vector<int, 20>(src[34]))[19];
    dst[2] = vector<int, N>(vector<float, N>(float(src[1]) * 1e20))[0];
}
