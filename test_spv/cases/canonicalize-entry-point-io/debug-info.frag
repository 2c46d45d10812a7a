// Debug information stays with the code that it describes.
// compile: -gV
// flags: --canonicalize-entry-point-io
// CHECK: %main_inner = OpFunction
// CHECK: DebugFunctionDefinition _ %main_inner
// CHECK: %main = OpFunction
#version 450
layout(location = 0) in V { vec4 tint; float w[2]; flat int k; } v;
layout(location = 0) out vec4 color;
float weight() { return v.w[v.k & 1]; }
void main() { color = v.tint * weight(); }
