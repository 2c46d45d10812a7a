#version 310 es
// Lighting for each vertex, in what ESSL 100 can express.

struct Light {
    vec3 position;
    float range;
    vec3 color;
};

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 0) out mediump vec3 shade;
layout(binding = 0, std140) uniform Scene {
    mat4 to_clip;
    Light lights[4];
    int light_count;
} scene;

mediump vec3 light_from(Light light) {
    vec3 to_light = light.position - position;
    if (length(to_light) > light.range)
        return vec3(0.0);
    mediump float facing = dot(normal, normalize(to_light));
    if (facing <= 0.0)
        return vec3(0.0);
    return light.color * facing;
}

void main() {
    int count = scene.light_count > 4 ? 4 : scene.light_count;
    mediump vec3 total = vec3(0.05);
    for (int i = 0; i < count; i++)
        total += light_from(scene.lights[i]);
    shade = total / (total + 1.0);
    gl_Position = scene.to_clip * vec4(position, 1.0);
}
