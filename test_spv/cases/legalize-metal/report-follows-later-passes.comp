// The report describes the output, so passes that move bindings afterwards move them in it too.
// flags: --legalize-metal --external-texture=0:4 --switch-descriptorset=0:3
// DIFFERS: the bindings move
// REPORT: "size_buffer": {"set": 3, "binding": 30}
// REPORT: "size_slots": [{"set": 3, "binding": 1, "slot": 1, "count": 2}]
// REPORT: {"plane0": {"set": 3, "binding": 4}, "plane1": {"set": 3, "binding": 5}, "params": {"set": 3, "binding": 6}}
// flags: --legalize-metal --descriptor-scalar-replacement
// DIFFERS: the bindings move
// REPORT: [{"set": 0, "binding": 1, "slot": 1, "count": 1}, {"set": 0, "binding": 2, "slot": 2, "count": 1}]
// flags: --legalize-metal --graphics-robust-access --array-length-from-uniform=0:31
// REFUSED: an earlier pass added a size buffer
#version 450
layout(set = 0, binding = 1) buffer Dst { uint words[]; } dst[2];
layout(set = 0, binding = 4) uniform sampler2D video;
void main() { dst[0].words[1] = dst[1].words.length() + uint(textureLod(video, vec2(0), 0).x); }
