#version 310 es
// A weighted blur with a tile atlas, in what ESSL 100 can express.
precision mediump float;
precision highp int;

layout(location = 0) in highp vec2 uv;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform sampler2D atlas;
layout(binding = 1, std140) uniform Blur {
    highp vec2 texel;
    vec4 tint;
    int radius;
    int tile;
} blur;

highp vec2 tile_origin(int tile) {
    int row = tile / 4;
    return vec2(tile - row * 4, row) * 0.25;
}

void main() {
    float weights[3];
    weights[0] = 0.4;
    weights[1] = 0.24;
    weights[2] = 0.06;

    int radius = blur.radius < 2 ? blur.radius : 2;
    highp vec2 centre = tile_origin(blur.tile) + uv * 0.25;
    highp vec4 sum = vec4(0.0);
    for (int i = 0; i < 20; i++) {
        int ring = i / 8;
        if (ring > radius)
            break;
        float angle = float(i) * 0.785398;
        sum += weights[ring] * texture(atlas, centre + float(ring) * blur.texel * vec2(cos(angle), sin(angle)));
    }
    vec4 blurred = sum;
    color = blurred * blur.tint;
}
