// ESSL 100 has no array constructor. The copy that is only read goes; the changed one stays as the
// front end wrote it.
// flags: -O
// flags: -Os
// COUNT-1: OpVariable _ Function
// ABSENT: OpCompositeConstruct
// COUNT-5: OpStore
#version 450
layout(binding = 0) uniform Tables { vec4 corners[3]; vec4 offsets[3]; };
layout(location = 0) in vec4 given;
void main() {
    vec4 read[3] = offsets;
    vec4 changed[3] = corners;
    changed[given.x < 0.5 ? 0 : 2].x = given.z;
    gl_Position = changed[given.y < 0.5 ? 0 : 1] + read[given.w < 0.5 ? 1 : 2];
}
