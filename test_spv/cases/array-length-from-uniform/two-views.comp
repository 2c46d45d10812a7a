// Two variables at one binding share its slots, as many as the longer has.
// flags: --array-length-from-uniform
// REPORT: "size_slots": [{"set": 0, "binding": 1, "slot": 1, "count": 3}]
#version 450
layout(set = 0, binding = 1) buffer One { uint words[]; } one;
layout(set = 0, binding = 1) buffer Three { uvec2 pairs[]; } three[3];
void main() { one.words[0] = one.words.length() + three[2].pairs.length(); }
