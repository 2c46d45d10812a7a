// The wrapper writes SampleMask 1; no size buffer is added and sizes are reported as not needed.
// flags: --legalize-metal --fixed-sample-mask=0x1
// CHECK: OpDecorate [[mask]] BuiltIn SampleMask
// CHECK: [[word]] = OpAccessChain _ [[mask]] %uint_0
// CHECK: OpStore [[word]] %uint_1
// ABSENT: Binding
// REPORT: "needs_storage_buffer_sizes": false
#version 450
layout(location = 0) out vec4 color;
void main() { color = gl_FragCoord; }
