// The selections hold nothing but a break or a continue, and those decide what the loop stores.
// flags: -O
// flags: --eliminate-dead-code-aggressive
// WORDS 0:1: 1 0 0 1 0 0
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() {
    for (uint i = 0; i < 6; i++) {
        if (src[i] == 1) continue;
        switch (src[i]) { case 2: continue; }
        if (src[i] == 4) break;
        dst[i] = 1;
    }
}
