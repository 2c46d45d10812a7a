// The loop's own way out sets `found`, but the one that its bound adds does not.
// flags: --legalize-untrusted
// HAS: %found = OpVariable _ Function _
// WORDS 0:1: 30
// flags: --legalize-untrusted --legalize-untrusted
// SAME-AS: --legalize-untrusted
#version 450
layout(set = 0, binding = 0) buffer Src { int unused[5]; int last; };
layout(set = 0, binding = 1) buffer Dst { int result; };
void main() {
    int i = 0, found;
    for (;;) {
        if (++i > 2) {
            if (i > (last & 7)) {
                found = i * 5;
                break;
            }
        }
    }
    result = found;
}
