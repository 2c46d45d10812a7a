// A loop that is left only by a nested return gets another, with a zero.
// flags: --bound-loops
// CHECK: OpIEqual _ _ %uint_4294967295
// CHECK: OpReturnValue %int_0
// WORDS 0:1: 6
// flags: --bound-loops --bound-loops
// SAME-AS: --bound-loops
#version 450
layout(set = 0, binding = 0) buffer Src { int src[]; };
layout(set = 0, binding = 1) buffer Dst { int dst[]; };
int find() {
    for (int i = 0;; i++) {
        if (i > 2) {
            if (i > (src[5] & 7))
                return i;
        }
    }
}
void main() { dst[0] = find(); }
