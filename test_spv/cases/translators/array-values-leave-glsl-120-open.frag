// An array value puts a shader beyond ESSL 100, but not beyond GLSL 120.
// flags: -O
// ABSENT: SMin
// ABSENT: OpShiftRightArithmetic
#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main() {
    int a = int(uv.x), b = int(uv.y);
    float weights[3] = float[](0.25, 0.5, uv.x);
    float sum = 0.0;
    for (int i = 0; i < 64; i++)
        sum += float(i / 4) * uv.x;
    color = vec4(a < b ? a : b, a >= 0 && a < 3 ? weights[a] : 0.0, sum, 1.0);
}
