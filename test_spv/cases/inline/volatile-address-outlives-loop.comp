// The chain to a volatile member outlives a loop with an early return. Through a phi it would be plain
// memory, and the wait would lose its load. Each call searches and waits.
// env: vulkan1.3
// flags: -O
// ABSENT: OpPhi %_ptr_PhysicalStorageBuffer_uint
// COUNT-4: OpLoad %uint _ {{.*Aligned}}
// ABSENT: OpUnreachable
// DIFFERS: with one invocation, the original waits for ever too
#version 450
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 1) in;
layout(buffer_reference, std430) volatile buffer Slots { uint s[4]; };
layout(push_constant) uniform P { Slots slots; };
layout(binding = 0) buffer O { uint done; };
void post(uint request) {
  int i = 0;
  for (;; i++) {
    if (i == 4) return;
    if (slots.s[i] == 0u) break;
  }
  slots.s[i] = request;
  while (slots.s[i] == request) {}
}
void main() { post(1u); post(2u); done = 1u; }
