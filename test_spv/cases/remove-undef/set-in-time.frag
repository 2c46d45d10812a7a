// Every path writes each of these before it reads it.
// flags: --remove-undef
// UNCHANGED
#version 450
layout(location = 0) in vec4 given;
layout(location = 0) out vec4 color;
float scale = 2.0;
float scaled(float x) { return scale * x; }
void main() {
    float x, y;
    if (given.x > 0.5) x = 1.0; else x = 2.0;
    do { y = given.y; } while (false);
    color = vec4(scaled(x), y, 0, 1);
}
