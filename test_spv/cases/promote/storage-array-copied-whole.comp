// No store comes between the copy and its uses, so they read the buffer.
// env: vulkan1.2
// flags: -O
// ABSENT: OpVariable _ Function
// ABSENT: OpLoad %Record
// WORDS 0:1: 1 154 15 168
#version 450
struct Record { uint weights[48]; };
layout(binding = 0) buffer In { Record records[]; };
layout(binding = 1) buffer Out { uint result[]; };
layout(local_size_x = 4) in;
void main() {
    uint i = gl_LocalInvocationIndex;
    Record r = records[i & 1u];
    uint sum = r.weights[i * 7u];
    for (uint k = 0; k < (i & 1u) + 1; k++) sum += r.weights[k + 1];
    result[i] = sum;
}
