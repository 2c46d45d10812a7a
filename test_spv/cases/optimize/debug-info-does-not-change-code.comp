// With NonSemantic.Shader.DebugInfo.100 the executable code should equal that of the build without
// it, every live local (probe, scaled) keeps a DebugLocalVariable with a value, and binding 2
// goes. dst[0] = 2 * (src[1] + src[2]).
// The module embeds these comments; the braces keep a pattern from matching itself.
// env: vulkan1.2
// compile: -gVS
// flags: -O
// HAS: [[probe_name]] = Op{{String}} "probe"
// HAS: [[probe]] = Op{{ExtInst}} _ _ DebugLocalVariable [[probe_name]]
// HAS: Debug{{Value}} [[probe]]
// HAS: [[scaled_name]] = Op{{String}} "scaled"
// HAS: [[scaled]] = Op{{ExtInst}} _ _ DebugLocalVariable [[scaled_name]]
// HAS: Debug{{Value}} [[scaled]] [[result]]
// HAS: Op{{Store}} _ [[result]]
// ABSENT: Op{{Decorate}} _ Binding 2
// ABSENT: Op{{Variable}} _ Function
// WORDS 0:1: 6
#version 450
layout(local_size_x = 1) in;
layout(set = 0, binding = 0, std430) readonly buffer Src { uint src[]; };
layout(set = 0, binding = 1, std430) buffer Dst { uint dst[]; };
layout(set = 0, binding = 2, std140) uniform Fog { uvec4 density; };
struct Probe { uint near; uint far; uint haze; };
uint span(Probe p) { if (p.near == p.far) return 2u * p.near; return p.near + p.far; }
void main() {
    Probe probe;
    probe.near = src[1];
    probe.far = src[2];
    probe.haze = density.x;
    uint scaled = 2u * span(probe);
    dst[0] = scaled;
}
