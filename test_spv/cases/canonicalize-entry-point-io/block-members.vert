// A block's members keep their own locations, components and qualifiers. Unwritten ones are
// declared and not stored. Nested structs are flattened too; arrays of structs stay whole.
// flags: --canonicalize-entry-point-io
// HAS: OpDecorate %b_first Location 1
// HAS: OpDecorate %b_first Flat
// HAS: OpDecorate %b_pair_m Location 4
// HAS: OpDecorate %b_pair_x Location 6
// HAS: OpDecorate %b_pair_x Centroid
// HAS: OpDecorate %b_next Location 7
// HAS: OpDecorate %b_next Invariant
// HAS: OpDecorate %b_upper Component 2
// HAS: OpDecorate %list Location 10
// HAS: OpStore %b_first
// HAS: OpStore %b_pair_x
// HAS: OpStore %list
// ABSENT: OpStore %b_upper
#version 450
struct Pair { mat2 m; float x; };
layout(location = 1) out B {
    flat int first;
    layout(location = 4) centroid Pair pair;
    invariant vec3 next;
    layout(location = 8, component = 2) vec2 upper;
} b;
layout(location = 10) out Pair list[2];
layout(location = 0) in vec4 position;
void main() {
    b.first = 3;
    b.pair = Pair(mat2(position), 2.0);
    b.next = position.xyz * b.pair.x;
    list[0] = b.pair;
    list[1] = b.pair;
    gl_Position = position;
}
