// Early returns that only skip the rest become plain selections.
// flags: -O
// ABSENT: OpFunctionCall
// ABSENT: Op{{LoopMerge|Switch}}
// WORDS 0:1: 0 1 2
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void put(uint i) { if (src[i] == 0) return; if (src[i] > 2) return; dst[i] = i; }
void main() { put(0); put(1); put(2); put(3); }
