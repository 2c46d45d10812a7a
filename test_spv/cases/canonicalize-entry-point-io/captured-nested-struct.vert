// A struct in a captured block is split too. Its members are packed, each on a multiple of its
// components' size.
// flags: --canonicalize-entry-point-io
// HAS: OpDecorate %o_n_x Offset 8
// HAS: OpDecorate %o_n_d Offset 16
// HAS: OpDecorate %o_n_v Offset 24
// HAS: OpDecorate %o_n_y Offset 36
// HAS: OpDecorate %o_n_y Location 4
// ABSENT: OpDecorate %o_free Offset
#version 460
struct N { float x; double d; vec3 v; float y; };
layout(location = 0, xfb_buffer = 1) out O { float free; layout(xfb_offset = 8) N n; } o;
void main() { o.free = 1; o.n = N(1, 2, vec3(3), 4); }
