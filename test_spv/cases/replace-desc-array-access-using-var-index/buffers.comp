// A store, an atomic and a length each happen once, in the chosen buffer, also inside a loop.
// flags: --replace-desc-array-access-using-var-index
// COUNT-3: OpSwitch
// COUNT-2: OpAtomicIAdd
// COUNT-2: OpArrayLength
#version 450
layout(set = 0, binding = 1) buffer Dst { vec4 dst[]; };
layout(set = 0, binding = 3) buffer Counter { uint count; uint rest[]; } counters[2];
void main()
{
    for (uint i = 0; i < 2; dst[i].y = counters[i].rest.length(), i++) {
        counters[i].rest[1] = i + 5;
        dst[i].x = atomicAdd(counters[i].count, 3) & 255;
    }
}
