// This shader keeps to what ESSL 100 has, so it gets no integer min, shift or array constructor.
// flags: -O
// flags: -Os
// ABSENT: SMin
// ABSENT: OpShiftRightArithmetic
// ABSENT: OpCompositeConstruct %_arr_float_uint_3
// HAS: OpSDiv
#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main() {
    int a = int(uv.x), b = int(uv.y);
    float weights[3];
    weights[0] = 0.25;
    weights[1] = 0.5;
    weights[2] = uv.x;
    float sum = 0.0;
    for (int i = 0; i < 64; i++)
        sum += float(i / 4) * uv.x;
    color = vec4(a < b ? a : b, a >= 0 && a < 3 ? weights[a] : 0.0, sum, 1);
}
