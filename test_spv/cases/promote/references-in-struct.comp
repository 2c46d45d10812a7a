// A variable that splitting makes for a buffer reference needs AliasedPointer, or it is invalid.
// env: vulkan1.2
// flags: --scalar-replacement
// ABSENT: OpVariable %_ptr_Function_Pair
// COUNT-2: OpDecorate _ AliasedPointer
// DIFFERS: it needs a real address
#version 460
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer Cell { uint word; };
layout(push_constant) uniform Push { Cell left; Cell right; };
struct Pair { Cell from; Cell to; };
void main() { Pair pair = Pair(left, right); pair.to.word = pair.from.word; }
