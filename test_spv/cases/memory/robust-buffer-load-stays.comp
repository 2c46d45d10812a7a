// A null descriptor or robust access may discard a store, so under --robust-buffers a later load of
// the same place does not take the stored value.
// flags: -O --robust-buffers
// CHECK: OpStore [[word]] %uint_7
// CHECK: [[loaded]] = OpLoad %uint [[word]]
// CHECK: OpStore _ [[loaded]]
// WORDS 0:1: 7 7
// flags: -O
// ABSENT: OpLoad
#version 460
layout(set = 0, binding = 1) buffer Dst { uint word; uint copy; };
void main() { word = 7; copy = word; }
