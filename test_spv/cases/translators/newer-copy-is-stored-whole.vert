// A bit operation puts the shader beyond ESSL 100, so its copy stays one store.
// flags: -O
// HAS: OpCompositeConstruct
// COUNT-3: OpStore
#version 450
layout(binding = 0) uniform Tables { vec4 corners[3]; };
layout(location = 0) in vec4 given;
void main() {
    vec4 changed[3] = corners;
    changed[gl_VertexIndex & 1].x = given.z;
    gl_Position = changed[given.y < 0.5 ? 0 : 1];
}
