#version 450
layout(location = 0) in vec2 uv;
layout(location = 1) in vec3 declared;
layout(location = 3, component = 1) in float packed_y;
layout(location = 4) in Lighting { vec3 normal; mat2 basis; float fog; } lighting;
layout(location = 0) out vec4 color;
float never_called() { return declared.x; }
void main() { color = vec4(uv, packed_y, lighting.fog); }
