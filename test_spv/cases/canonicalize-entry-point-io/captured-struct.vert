// A struct that transform feedback captures is split as it is in captured-struct.frag.
// env: vulkan1.2
// flags: --canonicalize-entry-point-io
// flags: --legalize-metal
// HAS: OpDecorate %v_a Location 0
// HAS: OpDecorate %v_b Location 1
// HAS: OpDecorate %v_a Offset 0
// HAS: OpDecorate %v_b Offset 16
// HAS: OpDecorate %v_b XfbStride 24
#version 460
layout(location=0,xfb_buffer=0,xfb_offset=0) out struct S{vec4 a; float b[2];} v;
void main(){ v.a=vec4(1); v.b[1]=2; v.b[0]=3; gl_Position=vec4(0,0,0,1);}
