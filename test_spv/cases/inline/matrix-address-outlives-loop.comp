// The chain to a row-major matrix outlives a loop with an early return. Its layout is on the member
// that the chain passes, so it is computed again and does not go through a phi.
// env: vulkan1.3
// flags: -O
// flags: -O --strict-float
// ABSENT: OpPhi %_ptr_PhysicalStorageBuffer_v4float
// ABSENT: OpFunctionCall
#version 450
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 1) in;
layout(buffer_reference, std430, row_major) buffer Bones { mat4 m[4]; };
layout(push_constant) uniform P { Bones bones; };
layout(binding = 0) buffer O { vec4 replacement; float limit; };
void replace_first(float bound) {
  int i = 0;
  for (;; i++) {
    if (i == 4) return;
    if (length(bones.m[i][3]) > bound) break;
  }
  bones.m[i][3] = replacement;
}
void main() { replace_first(limit); replace_first(limit * 2.0); }
