// Handles cannot share a struct, so 256 of them are refused.
// flags: --module-vars-to-params
// REFUSED: it would have more than 255 parameters
#version 450
layout(local_size_x = 1) in;
layout(set = 0, binding = 1, std430) buffer Out { uint o[]; };
#define FOUR(f, x) f(x##0) f(x##1) f(x##2) f(x##3)
#define SIXTEEN(f, x) FOUR(f, x##0) FOUR(f, x##1) FOUR(f, x##2) FOUR(f, x##3)
#define SIXTY_FOUR(f, x) SIXTEEN(f, x##0) SIXTEEN(f, x##1) SIXTEEN(f, x##2) SIXTEEN(f, x##3)
#define ALL(f) SIXTY_FOUR(f, a) SIXTY_FOUR(f, b) SIXTY_FOUR(f, c) SIXTY_FOUR(f, d)
#define DECLARE(x) layout(binding = 2) uniform usampler2D x;
#define ADD(x) + texelFetch(x, ivec2(0), 0).x
ALL(DECLARE)
uint sum() { return 0u ALL(ADD); }
void main() { o[0] = sum(); }
