// A helper invocation's store to a buffer has no effect, so its load gives the old value, and the
// derivative hands that to its neighbours.
// flags: -O
// CHECK: OpStore [[cell]]
// CHECK: [[loaded]] = OpLoad %float [[cell]]
// CHECK: OpDPdx %float [[loaded]]
#version 460
layout(set = 0, binding = 1) buffer Dst { float cell; };
layout(location = 0) out float color;
void main() { cell = 7.0; color = dFdx(cell); }
