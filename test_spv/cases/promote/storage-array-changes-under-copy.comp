// Each copy stays: the buffer is written before the copy is made of what was loaded, before the
// copy's load, or later in a loop around that load; or a barrier comes between.
// env: vulkan1.2
// flags: -O
// COUNT-4: OpVariable _ Function
// WORDS 0:1: 1 49 194 145
#version 450
struct Record { uint weights[48]; };
layout(binding = 0) buffer In { Record records[]; };
layout(binding = 1) buffer Out { uint result[]; };
void main() {
    uint i = records[0].weights[1] & 7u;
    Record loaded = records[0];
    records[0].weights[1] = 0;
    uint first[48] = loaded.weights;
    result[0] = first[i];
    Record second = records[1];
    records[1].weights[1] = 0;
    result[1] = second.weights[i];
    Record third = records[2];
    uint sum = 0;
    for (uint k = 0; k <= i; k++) {
        sum += third.weights[i + k / 2];
        records[2].weights[1] = 0;
    }
    result[2] = sum;
    Record fourth = records[3];
    barrier();
    result[3] = fourth.weights[i];
}
