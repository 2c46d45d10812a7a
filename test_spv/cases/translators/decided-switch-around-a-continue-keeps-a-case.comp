// The selector becomes known, but the breaks still need the switch. Without a case, SPIRV-Cross
// would write it as a do-while, which catches the continue.
// flags: -Os
// HAS: OpSwitch %int_0 _ 1 _
// WORDS 0:1: 9 9 9 10 7 0 10
#version 450
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void run(int mode) {
    for (uint i = 0; i < min(src[7], 8); i++) {
        switch (mode) {
        case 0:
            if (src[i] > 2) {
                if (src[i] == 4) break;
                if (src[i] == 5) continue;
                dst[i] += 1;
            }
            dst[i] += 2;
            break;
        default: dst[8] = 1;
        }
        dst[i] += 7;
    }
}
void main() { run(0); }
