// No test that every trip makes can leave the loop, so the back edge gets one. The value that leaves
// the loop then comes through a phi. There is no new return, which would make the barrier divergent.
// flags: --ssa-rewrite --bound-loops
// CHECK: [[goes_on]] = OpINotEqual _ _ %uint_4294967295
// CHECK-NEXT: OpBranchConditional [[goes_on]]
// CHECK: OpPhi %int ... %int_0
// COUNT-1: OpReturn
// WORDS 0:1: 30
// flags: --bound-loops -O
// WORDS 0:1: 30
#version 450
layout(set = 0, binding = 0) buffer Src { int src[]; };
layout(set = 0, binding = 1) buffer Dst { int dst[]; };
void main() {
    int i = 0, found;
    for (;;) {
        i++;
        if (i > 2) {
            found = i * 5;
            if (i > (src[5] & 7))
                break;
        }
    }
    barrier();
    dst[0] = found;
}
