// Dual-quaternion skinning of an instanced mesh, with wind on the vertices that are painted for it.
#include "include/common.hlsli"

#define MAX_BONES 64
#define INFLUENCES 4

struct DualQuaternion {
    float4 real;
    float4 dual;
};

struct InstanceData {
    float4 transformRows[3];
    float4 tint;
    float windPhase;
    uint firstBone;
};

struct VertexInput {
    float3 position : POSITION;
    float4 tangentFrame : TANGENT;
    float2 uv : TEXCOORD0;
    float4 color : COLOR;
    uint4 bones : BLENDINDICES;
    float4 weights : BLENDWEIGHT;
    uint instance : SV_InstanceID;
};

struct VertexOutput {
    float4 clipPosition : SV_Position;
    float4 tangentAndU : TEXCOORD0;
    float4 normalAndV : TEXCOORD1;
    float3 worldPosition : TEXCOORD2;
    float4 color : COLOR;
};

[[vk::binding(0, 1)]] cbuffer Pose {
    DualQuaternion Bones[MAX_BONES];
    float4 WindDirectionAndStrength;
};
[[vk::binding(1, 1)]] StructuredBuffer<InstanceData> Instances;

float3 RotateVector(float4 q, float3 v)
{
    float3 t = 2 * cross(q.xyz, v);
    return v + q.w * t + cross(q.xyz, t);
}

float4 Multiply(float4 a, float4 b)
{
    float4 product;
    product.xyz = a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz);
    product.w = a.w * b.w - dot(a.xyz, b.xyz);
    return product;
}

float4 Conjugate(float4 q) { return float4(-q.x, -q.y, -q.z, q.w); }

DualQuaternion BlendBones(VertexInput input, uint firstBone)
{
    DualQuaternion blended = (DualQuaternion)0;
    float4 reference = Bones[(firstBone + input.bones[0]) % MAX_BONES].real;
    [unroll] for (int i = 0; i < INFLUENCES; i++) {
        DualQuaternion bone = Bones[(firstBone + input.bones[i]) % MAX_BONES];
        float weight = dot(bone.real, reference) < 0 ? -input.weights[i] : input.weights[i];
        blended.real += bone.real * weight;
        blended.dual += bone.dual * weight;
    }
    float size = max(length(blended.real), SMALL);
    blended.real /= size;
    blended.dual /= size;
    return blended;
}

float3 TransformPoint(DualQuaternion dq, float3 position)
{
    return RotateVector(dq.real, position) + 2 * Multiply(dq.dual, Conjugate(dq.real)).xyz;
}

float3x4 InstanceMatrix(InstanceData instance)
{
    return float3x4(instance.transformRows[0], instance.transformRows[1], instance.transformRows[2]);
}

float Wave(float x)
{
    float ramp = abs(frac(x + 0.5) * 2 - 1);
    return ramp * ramp * (3 - 2 * ramp);
}

float3 WindOffset(float3 world, float phase, float stiffness)
{
    float t = View.time + phase + dot(world, float3(0.1, 0, 0.1));
    float sway = Wave(t * 0.4) + Wave(t * 0.9) * 0.5 + Wave(t * 2.3) * 0.25;
    return WindDirectionAndStrength.xyz * WindDirectionAndStrength.w * sway * (1 - stiffness);
}

VertexOutput main(VertexInput input)
{
    InstanceData instance = Instances[input.instance];
    DualQuaternion skin = BlendBones(input, instance.firstBone);
    float3x4 toWorld = InstanceMatrix(instance);

    float3 world = mul(toWorld, float4(TransformPoint(skin, input.position), 1));
    world += WindOffset(world, instance.windPhase, input.color.a);
    float4 frame = Multiply(skin.real, input.tangentFrame);
    float3 tangent = mul((float3x3)toWorld, RotateVector(frame, float3(1, 0, 0)));
    float3 normal = mul((float3x3)toWorld, RotateVector(frame, float3(0, 0, 1)));

    VertexOutput output = (VertexOutput)0;
    output.clipPosition = mul(View.viewToClip, mul(View.worldToView, float4(world, 1)));
    output.tangentAndU.xyz = SafeNormalize(tangent);
    output.tangentAndU.w = input.uv.x;
    output.normalAndV.xyz = SafeNormalize(normal);
    output.normalAndV.w = input.uv.y;
    output.worldPosition = world;
    output.color = float4(input.color.rgb, 1) * instance.tint;
    return output;
}
