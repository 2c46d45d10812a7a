// An instruction that the table of effects lacks is never merged; the code around it is optimized.
// flags: -O
// COUNT-2: OpReadClockKHR
// ABSENT: OpVariable _ Function
// DIFFERS: it reads a clock
#version 460
#extension GL_ARB_shader_clock : require
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() { uint start = clock2x32ARB().x; dst[0] = clock2x32ARB().x - start; }
