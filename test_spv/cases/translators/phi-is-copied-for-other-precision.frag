#version 310 es
// A mediump product after the loop reads the highp sum through a copy, where SPIRV-Cross can declare
// its conversion. A use at the sum's own precision needs none.
// flags: -O
// flags: -Os
// COUNT-1: OpCopyObject
// CHECK: [[sum]] = OpPhi %float %float_0
// CHECK: [[copy]] = OpCopyObject %float [[sum]]
// CHECK-NEXT: OpFMul %float [[copy]]
// CHECK: OpFSub %float [[sum]]
precision highp float;
layout(location = 0) in vec2 uv;
layout(location = 0) out mediump float low;
layout(location = 1) out float high;
void main() {
    float sum = 0.0;
    for (int i = 0; i < int(uv.y) % 8; i++)
        sum = sum * 0.5 + uv.x;
    mediump float narrow = sum, factor = uv.y;
    low = narrow * factor;
    high = sum - uv.x;
}
