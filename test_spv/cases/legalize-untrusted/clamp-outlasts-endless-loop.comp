// Past the loop the index would be in range, if the loop could not also end by its bound. So -O
// must keep the clamp.
// flags: --legalize-untrusted -O
// DIFFERS: some inputs never end
// CHECK: OpLoopMerge
// CHECK: {{SClamp|SMin|UMin}}
// WORDS 0:1: 30
#version 450
layout(set = 0, binding = 0) buffer Src { uint unused[2]; uint given; };
layout(set = 0, binding = 1) buffer Dst { int found; int table[3]; };
void main() {
    table[2] = 30;
    uint i = given;
    while (i >= 3u)
        table[0]++;
    found = table[i];
}
