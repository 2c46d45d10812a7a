// Two views of one buffer are no clash. The report's other places follow.
// flags: --array-length-from-uniform --remap-bindings=0:1=2:3,0:30=0:1
// HAS: OpDecorate %words Binding 3
// HAS: OpDecorate %floats Binding 3
// REPORT: "size_buffer": {"set": 0, "binding": 1}
// REPORT: "size_slots": [{"set": 2, "binding": 3, "slot": 1,
#version 450
layout(binding = 1) buffer Words { uint at[]; } words;
layout(binding = 1) buffer Floats { float at[]; } floats;
void main() { words.at[0] = words.at.length(); floats.at[1] = 2.5; }
