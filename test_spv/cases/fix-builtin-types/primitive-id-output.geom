// PrimitiveId becomes unsigned as an output too.
// flags: --fix-builtin-types
// HAS: %gl_PrimitiveID = OpVariable %_ptr_Output_uint
// CHECK: [[id]] = OpBitcast %uint
// CHECK-NEXT: OpStore %gl_PrimitiveID [[id]]
#version 450
layout(points) in;
layout(points, max_vertices = 1) out;
void main() { gl_PrimitiveID = -gl_PrimitiveIDIn; EmitVertex(); }
