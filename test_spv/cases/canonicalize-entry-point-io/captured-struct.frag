// The stage after captured-struct.vert, which cannot know that the struct is captured.
// env: vulkan1.2
// flags: --canonicalize-entry-point-io
// flags: --legalize-metal
// HAS: OpDecorate %v_a Location 0
// HAS: OpDecorate %v_b Location 1
#version 460
layout(location=0) in struct S{vec4 a; float b[2];} v;
layout(location=0) out vec4 c;
void main(){ c=v.a*v.b[1];}
