// The table store inside the loop becomes a NonWritable variable initializer. o[0..3] = 2, 3, 5,
// 7.
// env: vulkan1.2
// flags: --promote-initializers
// CHECK: OpDecorate %indexable NonWritable
// CHECK: [[primes]] = OpConstantComposite
// CHECK: %indexable = OpVariable _ Function [[primes]]
// ABSENT: OpStore %indexable
// WORDS 0:0: 2 3 5 7
#version 450
layout(local_size_x = 1) in;
layout(set = 0, binding = 0, std430) buffer Out { uint o[]; };
const uint primes[4] = uint[](2u, 3u, 5u, 7u);
void main() { for (int i = 0; i < 4; i++) o[i] = primes[i]; }
