// Copies that lose a loop's body, its way out, its back edge, or the case before a fall-through.
// flags: -O
// ABSENT: OpFunctionCall
// WORDS 0:1: 4 14 9 32 17 4
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
uint run(uint op, uint x) {
    while (op != 0) {
        if (op == 2) return x + 5;
        x += 5;
        if (op == 1 && x > 10) break;
        if (x > 12) { x += op; break; }
    }
    switch (op) {
    case 4: x *= 2; x -= 3;
    case 3: if (x == 17) break; x--;
    }
    return x;
}
void main() {
    dst[0] = run(0, src[4]);
    dst[1] = run(1, src[4]);
    dst[2] = run(2, src[4]);
    dst[3] = run(4, src[4]);
    dst[4] = run(3, src[4]);
    dst[5] = run(0, src[4]);
}
