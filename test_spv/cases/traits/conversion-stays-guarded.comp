// Converting a float that the integer cannot hold is undefined behaviour, so the test comes first.
// flags: -O
// CHECK: OpBranchConditional
// CHECK: OpConvertFToU
#version 450
layout(set = 0, binding = 1) buffer Data { float x; uint result; };
void main()
{
    float size = abs(x);
    uint whole = 7;
    if (size < 1000)
        whole = uint(size);
    result = whole;
}
