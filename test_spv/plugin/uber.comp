// Constants that decide a branch, a switch, a trip count and an array's length. With LARGE defined,
// most of the code depends on none of them.
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(constant_id = 0) const bool FANCY = true;
layout(constant_id = 1) const uint MODE = 0;
layout(constant_id = 2) const uint TRIPS = 2;
layout(constant_id = 3) const uint LENGTH = 4;
layout(constant_id = 9) const uint UNUSED = 0;
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
layout(set = 0, binding = 2) uniform Extra { uint extra; };
shared uint table[LENGTH];

uint shade(uint x)
{
    uint y = x * 7;
    if (FANCY && x > 1)
        return bitfieldReverse(y) + extra;
    switch (MODE) {
    case 0: x += y;
    case 1: x ^= 5; break;
    case 2: if (x > 2) break; x *= 3; break;
    default: x = MODE * 2 > 6 ? 1 : x + 9;
    }
    return x;
}

void main()
{
    uint x = shade(src[0]);
#ifdef LARGE
    [[unroll]] for (uint i = 0; i < 600; i++)
        x = (x >> 3) + x * (2 * i + 3) ^ i;
#endif
    table[LENGTH - 1] = x;
    [[unroll]] for (uint i = 0; i < TRIPS; i++)
        dst[i + 1] = src[i] + table[LENGTH - 1];
    dst[0] = x;
}
