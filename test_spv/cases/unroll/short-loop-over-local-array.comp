// Without a hint, short loops and nests go if that frees a local array. -Os leaves them.
// flags: -O
// ABSENT: OpLoopMerge
// ABSENT: OpVariable _ Function
// WORDS 0:1: 2 22
// flags: -Os
// COUNT-3: OpLoopMerge
#version 450
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() {
    uint s[4] = {src[7], src[2], src[5], src[8]};
    uint m = s[0], sum = 0;
    for (int k = 1; k < 4; k++) m = min(m, s[k]);
    for (int y = 0; y < 2; y++)
        for (int x = 0; x < 2; x++) sum += s[y * 2 + x];
    dst[0] = m; dst[1] = sum;
}
