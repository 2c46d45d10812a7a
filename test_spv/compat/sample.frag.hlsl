[[vk::binding(1)]] Texture2D base;
[[vk::binding(1)]] SamplerState own_sampler;
[[vk::binding(2)]] SamplerState layer_sampler;
[[vk::binding(3)]] Texture2D layers[2];
cbuffer Choice : register(b0) { uint layer; };
float4 fetch(Texture2D image, SamplerState how, float2 at) { return image.Sample(how, at); }
float4 main(float2 at : TEXCOORD) : SV_Target {
    return fetch(base, own_sampler, at) + fetch(layers[layer], layer_sampler, at);
}
