// A block loses members inside its array of vertices. A patch block stays.
// flags: --eliminate-dead-input-components=any-stage
// HAS: %gl_in = OpVariable %_ptr_Input__arr_gl_PerVertex_0_uint_32
// HAS: %gl_PerVertex_0 = OpTypeStruct %v4float $
// HAS: %Patch = OpTypeStruct %float %float $
#version 450
layout(triangles) in;
layout(location = 0) patch in Patch { float a; float b; } whole_patch;
void main() { gl_Position = gl_in[2].gl_Position + whole_patch.a; }
