// An unset variable holds poison, so any value may stand in for it.
// flags: -O
// DIFFERS: the input's result is undefined
// ABSENT: OpSelect
#version 450
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main()
{
    uint unset;
    dst[0] = mix(unset, dst[1] << dst[2], dst[3] == 0);
}
