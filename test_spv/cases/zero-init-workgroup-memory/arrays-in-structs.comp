// Arrays inside structs are spread over the invocations too, and equal counts share a loop.
// It also works after I/O canonicalization and after variables became parameters.
// flags: --zero-init-workgroup-memory
// flags: --zero-init-workgroup-memory --zero-init-workgroup-memory
// flags: --canonicalize-entry-point-io --module-vars-to-params --zero-init-workgroup-memory
// flags: --pack-workgroup-vars --zero-init-workgroup-memory
// HAS: OpULessThan %bool _ %uint_12
// HAS: OpULessThan %bool _ %uint_3
// COUNT-1: BuiltIn LocalInvocationIndex
// WORDS 0:1: 1 1 1 1 0
// flags: --zero-init-workgroup-memory
// COUNT-2: OpLoopMerge
// COUNT-1: OpControlBarrier
#version 450
layout(local_size_x = 4) in;
layout(set = 0, binding = 1, std430) buffer Out { uint o[]; };
struct Row { uint cells[4]; uint sum; };
shared Row rows[3];
shared uint marks[12];
uint read(uint i) { return rows[2].cells[i] + rows[i % 3u].sum + marks[i + 8u]; }
void main() { o[gl_LocalInvocationIndex] = read(gl_LocalInvocationIndex) + 1u; }
