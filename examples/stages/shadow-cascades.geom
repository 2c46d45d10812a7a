// Draws each triangle into every shadow cascade that it touches, one invocation for each.
#version 450
layout(triangles, invocations = 4) in;
layout(triangle_strip, max_vertices = 3) out;

struct Cascade {
    mat4 to_clip;
    float normal_bias;
};
layout(binding = 0) uniform Light {
    Cascade cascades[4];
    vec3 direction;
} light;

layout(location = 0) in Vertex { vec3 normal; vec2 uv; } vertices[];
layout(location = 0) out vec2 uv;

// A bit for each side of the cascade that the point lies beyond.
uint outside(vec4 p)
{
    return uint(p.x < -p.w) | uint(p.x > p.w) << 1 | uint(p.y < -p.w) << 2 | uint(p.y > p.w) << 3;
}

void main()
{
    Cascade cascade = light.cascades[gl_InvocationID];
    vec4 clip[3];
    uint shared_sides = 15;
    for (int i = 0; i < 3; i++) {
        float slope = 1 - clamp(dot(vertices[i].normal, light.direction), 0, 1);
        vec3 position = gl_in[i].gl_Position.xyz - vertices[i].normal * slope * cascade.normal_bias;
        clip[i] = cascade.to_clip * vec4(position, 1);
        shared_sides &= outside(clip[i]);
    }
    if (shared_sides != 0)
        return;
    for (int i = 0; i < 3; i++) {
        // Casters behind the near plane are flattened onto it.
        gl_Position = vec4(clip[i].xy, max(clip[i].z, 0), clip[i].w);
        gl_Layer = gl_InvocationID;
        uv = vertices[i].uv;
        EmitVertex();
    }
    EndPrimitive();
}
