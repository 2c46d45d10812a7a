// The report names the binding that a buffer ends up with.
// flags: --array-length-from-uniform --split-combined-image-sampler --resolve-binding-conflicts
// REPORT: "size_slots": [{"set": 0, "binding": 2, "slot": 1
// DIFFERS: bindings move
#version 450
layout(set = 0, binding = 1) buffer Dst { vec4 dst[]; };
layout(set = 0, binding = 0) uniform sampler2D map;
void main() { dst[dst.length() - 1] = textureLod(map, vec2(0.3), 0); }
