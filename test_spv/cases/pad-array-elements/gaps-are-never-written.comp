// Whole stores are split, by a loop for a long array, so the words between elements survive.
// env: vulkan1.2
// flags: --pad-array-elements
// COUNT-2: OpLoopMerge
// WORDS 0:0: 70 1 2 3 80 5 6 7
// WORDS 0:0+88: 8 89 90 91 12 93
// flags: --pad-array-elements --pad-array-elements
// SAME-AS: --pad-array-elements
#version 450
layout(set = 0, binding = 0, std140) buffer Data { uint pair[2]; uint from[20]; uint to[20]; };
void main() { pair = uint[](70u, 80u); to = from; }
