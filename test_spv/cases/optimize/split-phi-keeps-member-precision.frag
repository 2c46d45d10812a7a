// The phi of a mediump member is mediump.
// flags: -O
// CHECK: OpDecorate [[tint]] RelaxedPrecision
// CHECK: [[tint]] = OpPhi %v3float
#version 450
precision mediump float;
struct Hit { vec3 tint; highp float depth; };
layout(location = 0) in highp vec4 given;
layout(location = 0) out highp vec4 color;
layout(binding = 0) uniform sampler2D map;
Hit trace() {
    if (given.x > 0.5) return Hit(textureLod(map, given.xy, 0.0).xyz, given.w);
    return Hit(textureLod(map, given.zw, 0.0).xyz, given.y);
}
void main() {
    Hit hit = trace();
    color = vec4(hit.tint, hit.depth);
}
