// Morph targets, then linear-blend skinning, for this frame and (for motion vectors) the last.
#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require

#include "include/camera.glsl"
#include "include/math.glsl"

const uint MAX_JOINTS = 64u;
const int MAX_MORPHS = 4;

struct Vertex {
    vec3 position;
    vec3 normal;
    vec4 tangent;
};

struct MorphDelta {
    vec4 position;
    vec4 normal;
};

struct Joint {
    vec4 rows[3];
};

layout(set = 1, binding = 0, std140) uniform ObjectBlock {
    mat4 model;
    mat4 previousModel;
    vec4 morphWeights;
    vec4 uvScaleOffset;
    uint morphCount;
} object;
layout(set = 1, binding = 1, std140) uniform PoseBlock { Joint joints[2u * MAX_JOINTS]; };
layout(set = 1, binding = 2, std430) readonly buffer MorphBlock { MorphDelta deltas[]; };

layout(location = 0) in vec3 inPosition;
layout(location = 1) in vec2 inOctNormal;
layout(location = 2) in vec4 inTangent;
layout(location = 3) in vec2 inUV;
layout(location = 4) in uint inJoints;
layout(location = 5) in vec4 inWeights;

layout(location = 0) out vec3 outPosition;
layout(location = 1) out vec3 outNormal;
layout(location = 2) out vec4 outTangent;
layout(location = 3) out vec2 outUV;
layout(location = 4) out vec4 outPreviousClip;

vec3 decodeOctahedral(vec2 encoded)
{
    vec3 n = vec3(encoded.x, encoded.y, 1.0 - abs(encoded.x) - abs(encoded.y));
    float fold = max(-n.z, 0.0);
    n.x += n.x >= 0.0 ? -fold : fold;
    n.y += n.y >= 0.0 ? -fold : fold;
    return safeNormalize(n);
}

uvec4 unpackJoints(uint word)
{
    uvec4 indices;
    indices.x = word & 0xFFu;
    indices.y = (word >> 8) & 0xFFu;
    indices.z = (word >> 16) & 0xFFu;
    indices.w = (word >> 24) & 0xFFu;
    return indices % MAX_JOINTS;
}

void applyMorphs(inout Vertex vertex)
{
    int count = min(int(object.morphCount & 7u), MAX_MORPHS);
    for (int i = 0; i < count; ++i) {
        float weight = object.morphWeights[i];
        if (weight == 0.0)
            continue;
        MorphDelta delta = deltas[gl_VertexIndex * MAX_MORPHS + i];
        vertex.position += delta.position.xyz * weight;
        vertex.normal += delta.normal.xyz * weight;
    }
}

mat4 blendJoints(uvec4 indices, vec4 weights, uint firstJoint)
{
    vec4 rows[3] = vec4[](vec4(0.0), vec4(0.0), vec4(0.0));
    [[unroll]] for (int i = 0; i < 4; ++i) {
        Joint joint = joints[firstJoint + indices[i]];
        rows[0] += joint.rows[0] * weights[i];
        rows[1] += joint.rows[1] * weights[i];
        rows[2] += joint.rows[2] * weights[i];
    }
    return transpose(mat4(rows[0], rows[1], rows[2], vec4(0.0, 0.0, 0.0, 1.0)));
}

Vertex transformVertex(Vertex vertex, mat4 transform)
{
    Vertex result;
    result.position = (transform * vec4(vertex.position, 1.0)).xyz;
    result.normal = mat3(transform) * vertex.normal;
    result.tangent.xyz = mat3(transform) * vertex.tangent.xyz;
    result.tangent.w = vertex.tangent.w;
    return result;
}

void main()
{
    Vertex vertex = Vertex(inPosition, decodeOctahedral(inOctNormal), inTangent);
    applyMorphs(vertex);

    uvec4 indices = unpackJoints(inJoints);
    vec4 weights = inWeights / max(dot(inWeights, vec4(1.0)), EPSILON);
    Vertex now = transformVertex(vertex, blendJoints(indices, weights, 0u));
    Vertex before = transformVertex(vertex, blendJoints(indices, weights, MAX_JOINTS));
    now = transformVertex(now, object.model);
    before = transformVertex(before, object.previousModel);

    outPosition = now.position;
    outNormal = safeNormalize(now.normal);
    outTangent = vec4(safeNormalize(now.tangent.xyz), now.tangent.w);
    outUV = inUV * object.uvScaleOffset.xy + object.uvScaleOffset.zw;
    outPreviousClip = camera.previousViewProjection * vec4(before.position, 1.0);
    gl_Position = worldToClip(now.position);
}
