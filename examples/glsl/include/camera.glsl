// The per-view uniform block.
#ifndef CAMERA_GLSL
#define CAMERA_GLSL

struct Camera {
    mat4 view;
    mat4 projection;
    mat4 previousViewProjection;
    vec3 position;
    float exposure;
    vec2 viewportSize;
    float nearPlane;
    float farPlane;
    float time;
    uint frameIndex;
};

layout(set = 0, binding = 0, std140) uniform ViewBlock { Camera camera; };

vec4 worldToClip(vec3 world)
{
    return camera.projection * (camera.view * vec4(world, 1.0));
}

float viewDepth(vec3 world)
{
    return -(camera.view * vec4(world, 1.0)).z;
}

vec2 texelSize()
{
    return 1.0 / max(camera.viewportSize, vec2(1.0));
}

#endif
