// The calls only return a value, but that is how the loops wait for another invocation.
// flags: -Os
// COUNT-2: OpFunctionCall
// COUNT-2: OpLoopMerge
// WORDS 0:1: 1
#version 450
layout(set = 0, binding = 0) coherent buffer Flags { uint flags[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
uint progress(uint i)
{
    return (flags[i] * 3 + flags[i + 1] * 5 + flags[i + 2] * 7 + flags[i + 3] * 11) | 1;
}
void main()
{
    while (progress(0) == 0) {}
    while (progress(flags[30] & 63) == 0) {}
    dst[0] = 1;
}
