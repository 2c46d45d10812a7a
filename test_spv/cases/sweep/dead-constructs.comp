// A loop, a switch and an if that compute nothing that is used go whole.
// flags: -O
// flags: --eliminate-dead-code-aggressive
// ABSENT: Op{{LoopMerge|SelectionMerge|Load}}
// WORDS 0:1: 1
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() {
    uint unused = 0;
    for (uint i = 0; i < src[9]; i++) {
        switch (i) { case 1: continue; case 2: unused++; }
        if (unused > 3) break;
    }
    dst[0] = 1;
}
