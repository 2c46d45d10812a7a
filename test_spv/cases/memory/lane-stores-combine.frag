// Four lanes become one store. A demote keeps two others apart, and a buffer's are left alone.
// env: vulkan1.3
// flags: -O
// COUNT-1: OpStore %color
// ABSENT: OpStore %{{depths|_}}
// COUNT-5: OpStore
#version 460
#extension GL_EXT_demote_to_helper_invocation : require
layout(location = 0) out vec4 color;
layout(location = 1) out vec2 depths;
layout(set = 0, binding = 1) buffer Dst { uvec2 pair; };
void main() {
    color.x = 1.0; color.y = gl_FragCoord.x; color.z = 0.5; color.w = 1.0;
    pair.x = 1; pair.y = 2;
    depths.x = 1.0; demote; depths.y = 2.0;
}
