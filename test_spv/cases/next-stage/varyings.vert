// Unread outputs go, with the code behind them. One that the next stage declares must stay
// declared. Components and block members count singly, and builtins stay.
// flags: --next-stage=@_reader.frag
// flags: --next-stage=@_reader.frag -O
// HAS: OpStore %uv
// HAS: %declared = OpVariable _ Output
// ABSENT: OpStore %declared
// ABSENT: {{%undeclared|%packed_x}}
// HAS: OpStore %packed_y
// COUNT-1: OpAccessChain _ %lighting
// HAS: OpAccessChain _ %lighting %int_2
// ABSENT: {{Sin|Cos|Normalize|Exp}}
// HAS: OpAccessChain %_ptr_Output_float _ %int_1
// flags: --next-stage=@_reader.frag --preserve-interface
// HAS: %undeclared = OpVariable _ Output
// ABSENT: OpStore %undeclared
// flags: --next-stage=@_control.tesc
// NOT-JUDGED: stage
// ABSENT: OpStore %packed_y
// flags: --next-stage=@_evaluation.tese
// REFUSED: no entry point of the next stage can follow
#version 450
layout(location = 0) in vec4 position;
layout(location = 0) out vec2 uv;
layout(location = 1) out vec3 declared;
layout(location = 2) out vec4 undeclared;
layout(location = 3, component = 0) out float packed_x;
layout(location = 3, component = 1) out float packed_y;
layout(location = 4) out Lighting { vec3 normal; mat2 basis; float fog; } lighting;
void main() {
    uv = position.xy;
    declared = sin(position.xyz);
    vec4 wave = cos(position);
    undeclared = wave;
    packed_x = exp(position.x);
    packed_y = position.y;
    lighting.normal = normalize(position.xyz);
    lighting.basis = mat2(position);
    lighting.fog = position.z;
    gl_Position = position;
    gl_PointSize = 2.0;
}
