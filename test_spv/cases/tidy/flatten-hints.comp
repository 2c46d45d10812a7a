// DontFlatten keeps a short if, and Flatten converts a long one.
// flags: -O
// COUNT-1: OpSelectionMerge
// HAS: OpSelectionMerge _ DontFlatten
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() {
    float x = float(src[2] & 7);
    [[dont_flatten]] if (x > 1.0) x += 1.0;
    [[flatten]] if (x > 2.0) x = sqrt(exp2(sqrt(log2(sqrt(exp2(sqrt(x)))))));
    dst[0] = uint(x * 10.0);
}
