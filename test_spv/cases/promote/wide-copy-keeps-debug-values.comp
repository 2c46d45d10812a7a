// The elements of a wide copy that never get a variable still have their values for a debugger.
// compile: -gVS
// flags: -O
// HAS: DebugValue _ [[filling]] _ %uint_31 $
// HAS: [[filling]] = OpLoad
// WORDS 0:1: 3 9
#version 450
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
#define EIGHT(x) x, x, x, x, x, x, x, x
uint sum(uint given[32]) { return given[1] + given[31] + given[30]; }
void main() {
    uint x = src[3];
    uint copy[32] = uint[32](EIGHT(x), EIGHT(x), EIGHT(x), EIGHT(x));
    copy[0] = 1u;
    dst[0] = x;
    dst[1] = sum(copy);
}
