// A struct that is merged only to be taken apart is merged member by member.
// flags: -O
// ABSENT: Op{{Phi|Select}} %Hit
// WORDS 0:1: 3 20
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
struct Hit { uint distance; uint material; };
Hit nearer(Hit a, Hit b) { if (a.distance < b.distance) return a; return b; }
void main() {
    Hit hit = nearer(Hit(src[5], 10), Hit(src[3], 20));
    dst[0] = hit.distance; dst[1] = hit.material;
}
