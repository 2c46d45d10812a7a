// Binding 0 starts as 0, 1, 2, ... and binding 1 as zeros, so after a swap `src` reads zeros.
// flags: --remap-bindings=0:0=0:1,0:1=0:0
// flags: --remap-bindings=0:0=5:5 --remap-bindings=0:1=0:0,5:5=0:1
// REPORT: "bindings_added": [], "bindings_removed": [], "bindings_moved": [
// REPORT: {"from": {"set": 0, "binding": 0}, "to": {"set": 0, "binding": 1}},
// REPORT: {"from": {"set": 0, "binding": 1}, "to": {"set": 0, "binding": 0}}]
// REPORT: {"name": "src", "set": 0, "binding": 1,
// WORDS 0:0: 100 1 2
//
// A chain, in which each takes the place that the next leaves.
// flags: --remap-bindings=0:0=0:1,0:1=0:2,0:2=3:4294967295
// HAS: OpDecorate %spare DescriptorSet 3
// HAS: OpDecorate %spare Binding 4294967295
// WORDS 0:2: 100 1 2
//
// A move to the same place, or there and back, is none.
// flags: --remap-bindings=0:0=0:0,0:0=0:0
// flags: --remap-bindings=0:0=1:0 --remap-bindings=1:0=0:0
// REPORT: "bindings_moved": []
// WORDS 0:1: 103
//
// flags: --remap-bindings=0:7=0:1,0:0=0:9,2:2=0:3
// WARNING: there is nothing to move at 0:7, nor at 1 more
// REPORT: "bindings_moved": [{"from": {"set": 0, "binding": 0}, "to": {"set": 0, "binding": 9}}]
//
// flags: --remap-bindings=0:0=0:1
// REFUSED: would both be at 0:1
// flags: --remap-bindings=0:0=4:0,0:1=4:0
// REFUSED: would both be at 4:0
// An unused variable holds its place too.
// flags: --remap-bindings=0:0=0:2
// flags: --remap-bindings=0:2=0:0,0:0=0:2,0:1=0:2
// REFUSED: would both be at 0:2
// flags: --remap-bindings=0:0=1:0,0:0=2:0
// REFUSED: 0:0 cannot move both to 1:0 and to 2:0
// flags: --remap-bindings=
// flags: --remap-bindings=0:0
// flags: --remap-bindings=0:0=1
// flags: --remap-bindings=,
// flags: --remap-bindings=0:0=1:0,,
// flags: --remap-bindings=0:0=1:0=2:0
// flags: --remap-bindings=0:0=1:-1
// flags: --remap-bindings=0:0=1:4294967296
// REFUSED: --remap-bindings takes SET:BINDING=SET:BINDING,..., not
#version 450
layout(binding = 0) buffer Src { uint words[]; } src;
layout(binding = 1) buffer Dst { uint words[]; } dst;
layout(binding = 2) uniform Spare { uint word; } spare;
void main() { dst.words[0] = src.words[3] + 100; }
