// A function that discards and takes a struct of resources is called in a loop's increment and
// elsewhere.
// input: invalid
// flags: --legalize-hlsl
// COUNT-1: OpKill
// COUNT-2: OpImageFetch
Texture2D mask : register(t3);
struct Layer { Texture2D map; float cutoff; };
float step_of(Layer layer, float x) {
    float alpha = layer.map.Load(int3(x, 0, 0)).a;
    clip(alpha - layer.cutoff);
    return 1 + alpha;
}
float4 main(float2 uv : TEXCOORD) : SV_Target {
    Layer layer = {mask, 0.1};
    float x = step_of(layer, uv.y);
    for (; x < 4; x += step_of(layer, x)) {}
    return x;
}
