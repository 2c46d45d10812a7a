// The loop computes nothing, but it is how this invocation waits for another.
// flags: -O
// CHECK: OpLoad
// CHECK: OpLoopMerge
// CHECK: OpStore
// DIFFERS: whether it ends depends on the buffer
#version 450
layout(set = 0, binding = 0) coherent buffer Flag { uint ready; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() {
    while (ready == 0u) {}
    dst[0] = 1u;
}
