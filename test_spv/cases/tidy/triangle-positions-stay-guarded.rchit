// The triangle's positions may be read only when a triangle was hit, so the load stays under its guard.
// env: vulkan1.3
// flags: -O
// CHECK: OpBranchConditional
// CHECK: OpAccessChain _ %gl_HitTriangleVertexPositionsEXT
// CHECK: OpLoad
// CHECK: OpPhi
#version 460
#extension GL_EXT_ray_tracing : require
#extension GL_EXT_ray_tracing_position_fetch : require
layout(location=0) rayPayloadInEXT vec3 payload;
void main() {
  vec3 p = gl_ObjectRayOriginEXT;
  if (gl_HitKindEXT >= gl_HitKindFrontFacingTriangleEXT)
    p = gl_HitTriangleVertexPositionsEXT[0];
  payload = p;
}
