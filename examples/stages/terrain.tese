// Terrain vertices: displaced by a height map, with finer octaves fading in on detailed patches.
#version 450
layout(quads, fractional_even_spacing, cw) in;

layout(binding = 0) uniform View {
    mat4 to_clip;
    vec4 water_plane;
    float height_scale;
} view;
layout(binding = 1) uniform sampler2D heights;

layout(location = 0) in vec2 uv_in[];
layout(location = 1) patch in float detail;
layout(location = 0) out Surface { vec3 position; vec3 normal; vec2 uv; } surface;

#define BILINEAR(a, b, c, d) mix(mix(a, b, gl_TessCoord.x), mix(d, c, gl_TessCoord.x), gl_TessCoord.y)

float height_at(vec2 uv)
{
    float height = textureLod(heights, uv, 0).r;
    float weight = detail;
    for (int octave = 1; octave < 4 && weight > 0.2; octave++) {
        weight *= 0.5;
        height += weight * textureLod(heights, uv * float(1 << octave), 0).g;
    }
    return height * view.height_scale;
}

void main()
{
    vec2 uv = BILINEAR(uv_in[0], uv_in[1], uv_in[2], uv_in[3]);
    vec4 position = BILINEAR(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position, gl_in[3].gl_Position);
    vec2 texel = 1.0 / textureSize(heights, 0);
    float height = height_at(uv);
    position.y += height;
    surface.position = position.xyz;
    surface.normal = normalize(vec3(height - height_at(uv + vec2(texel.x, 0)), 1, height - height_at(uv + vec2(0, texel.y))));
    surface.uv = uv;
    gl_Position = view.to_clip * position;
    gl_ClipDistance[0] = dot(view.water_plane, position);
}
