// Vulkan packs the nested struct at offset 4, and GLSL at 8.
// flags: --canonicalize-entry-point-io
// REFUSED: drivers may differ
#version 460
struct N { float x; double d; };
layout(location = 0, xfb_offset = 0) out struct S { float a; N n; } v;
void main() { v.a = 1; }
