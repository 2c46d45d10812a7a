// A struct with an interpolated member is flattened, and still read directly.
// flags: --canonicalize-entry-point-io
// HAS: InterpolateAtSample %v_uv
// HAS: OpDecorate %v_uv Location 1
// ABSENT: OpFunctionParameter
#version 450
layout(location = 0) in V { vec4 tint; vec2 uv; } v;
layout(location = 0) out vec4 color;
void main() { color = v.tint * interpolateAtSample(v.uv, 0).xyxy; }
