// Terrain patches: those outside the view are dropped, and each edge is divided by its size on screen.
#version 450
layout(vertices = 4) out;

layout(binding = 0) uniform View {
    mat4 to_view;
    vec4 frustum[6];
    float focal_pixels;
    float pixels_per_segment;
    float height_scale;
} view;
layout(binding = 1) uniform sampler2D heights;

layout(location = 0) in vec2 uv_in[];
layout(location = 0) out vec2 uv_out[];
layout(location = 1) patch out float detail;

vec3 corner(int i)
{
    return gl_in[i].gl_Position.xyz + vec3(0, textureLod(heights, uv_in[i], 0).r * view.height_scale, 0);
}

bool is_visible(vec3 center, float radius)
{
    for (int i = 0; i < 6; i++)
        if (dot(view.frustum[i], vec4(center, 1)) < -radius)
            return false;
    return true;
}

// Depends on the edge alone, so that neighbours agree and leave no crack.
float edge_level(vec3 a, vec3 b)
{
    float range = length((view.to_view * vec4(0.5 * (a + b), 1)).xyz);
    float pixels = distance(a, b) * view.focal_pixels / max(range, 0.01);
    return clamp(1 + pixels / view.pixels_per_segment, 1, 64);
}

void main()
{
    int i = gl_InvocationID;
    gl_out[gl_InvocationID].gl_Position = gl_in[i].gl_Position;
    uv_out[gl_InvocationID] = uv_in[i];
    vec3 center = 0.5 * (corner(0) + corner(2));
    bool visible = is_visible(center, distance(center, corner(0)));
    gl_TessLevelOuter[i] = visible ? edge_level(corner((i + 3) % 4), corner(i)) : 0;
    barrier();
    if (i == 0) {
        gl_TessLevelInner[0] = max(gl_TessLevelOuter[1], gl_TessLevelOuter[3]);
        gl_TessLevelInner[1] = max(gl_TessLevelOuter[0], gl_TessLevelOuter[2]);
        detail = smoothstep(1, 16, gl_TessLevelInner[0]);
    }
}
