// Copying the struct in and out would take a record for each member, at each call. Each
// member has one for its first value and one for its declaration, and two change later.
// compile: -gVS
// flags: -O
// COUNT-34: {{%[0-9]+}} = OpExtInst _ _ DebugValue
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
struct Wide { uint a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p; };
void first(inout Wide w) { w.a += src[1]; }
void second(inout Wide w) { w.b = w.a * w.p; }
void main() {
    Wide w = Wide(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16);
    first(w);
    second(w);
    dst[0] = w.b;
}
