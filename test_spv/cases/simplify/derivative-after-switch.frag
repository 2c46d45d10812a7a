// A quad may be split inside a case with several labels, and is whole again after the switch.
// env: vulkan1.3
// flags: -O
// COUNT-2: OpDPdx
#version 450
#extension GL_EXT_maximal_reconvergence : require
#extension GL_EXT_terminate_invocation : require
layout(location=0) in float v;
layout(location=1) flat in int mode;
layout(location=0) out vec4 o;
layout(location=1) out vec4 junk;
void main() [[maximally_reconverges]] {
  switch ((int(gl_FragCoord.x) & 1) + mode) { case 0: case 1: junk = vec4(dFdx(v)); break; default: terminateInvocation; }
  o = vec4(dFdx(v));
}
