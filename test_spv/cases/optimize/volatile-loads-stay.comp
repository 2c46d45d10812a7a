// All three reads of the volatile buffer must stay, including the unused one; dst[0] = 2 * flag.
// Neither read-only qualification nor an unused result permits merging or removing them.
// flags: -O
// flags: -Os
// COUNT-3: OpLoad
// WORDS 0:1: 2
#version 450
layout(local_size_x = 1) in;
layout(set = 0, binding = 0, std430) volatile readonly buffer Mailbox { uint pad; uint flag; } mailbox;
layout(set = 0, binding = 1, std430) buffer Dst { uint dst[]; };
void main() {
    uint first = mailbox.flag;
    uint ignored = mailbox.flag;
    dst[0] = first + mailbox.flag;
}
