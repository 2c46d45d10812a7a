// The miss shader of path-tracer.rgen: an environment map, or else a gradient with a sun and ground.
#version 460
#extension GL_EXT_ray_tracing : require

struct Surface {
    vec3 normal;
    float distance;
    vec3 albedo;
    vec3 emission;
};

layout(set = 2, binding = 0) uniform Sky {
    vec3 zenith, horizon, ground, sun_color, sun_direction;
    float sun_cosine, rotation, intensity;
    bool has_map;
} sky;
layout(set = 2, binding = 1) uniform sampler2D environment;

layout(location = 0) rayPayloadInEXT Surface surface;

const float PI = 3.14159265;

vec3 gradient(vec3 direction)
{
    if (direction.y < 0)
        return mix(sky.horizon, sky.ground, smoothstep(0, 0.1, -direction.y));
    vec3 color = mix(sky.horizon, sky.zenith, sqrt(direction.y));
    float cosine = dot(direction, normalize(sky.sun_direction));
    if (cosine > sky.sun_cosine)
        return sky.sun_color;
    return color + 0.1 * sky.sun_color * pow(max(cosine, 0), 8);
}

void main()
{
    vec3 direction = normalize(gl_WorldRayDirectionEXT);
    vec3 color;
    if (sky.has_map) {
        vec2 uv = vec2((atan(direction.z, direction.x) + sky.rotation) / (2 * PI),
                       acos(clamp(direction.y, -1, 1)) / PI);
        color = textureLod(environment, uv, 0).rgb;
    } else {
        color = gradient(direction);
    }
    surface.distance = -1;
    surface.emission = sky.intensity * color;
}
