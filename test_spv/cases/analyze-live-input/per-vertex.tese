// The array of vertices takes no locations, and the last lanes of a dvec4 lie in its second.
// flags: --analyze-live-input
// REPORT: "live_inputs": {"locations": [0, 3, 6], "builtins": [1]}
#version 450
layout(triangles) in;
in gl_PerVertex { vec4 gl_Position; float gl_PointSize; } gl_in[];
layout(location = 0) in vec4 corner[];
layout(location = 2) in dvec4 wide[];
layout(location = 5) patch in vec4 shared_by_all[2];
void main() {
    vec4 all[gl_MaxPatchVertices] = corner;
    gl_Position = gl_in[0].gl_Position + all[1] + float(wide[1].z) + shared_by_all[1];
}
