// A block without PointSize gets a variable beside it.
// flags: --canonicalize-entry-point-io --emit-vertex-point-size
// HAS: OpDecorate %gl_PointSize BuiltIn PointSize
// HAS: OpStore %gl_PointSize %float_1
// DIFFERS: the point size is new
#version 450
out gl_PerVertex { vec4 gl_Position; };
void main() { gl_Position = vec4(gl_VertexIndex); }
