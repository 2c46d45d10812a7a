// Sphere tracing of a small distance field, with soft shadows and ambient occlusion.
#version 450
#extension GL_GOOGLE_include_directive : require

#include "include/camera.glsl"
#include "include/math.glsl"

const int MAX_STEPS = 64;
const float MAX_DISTANCE = 20.0;

layout(location = 0) in vec2 inUV;
layout(location = 0) out vec4 outColor;

struct Ray {
    vec3 origin;
    vec3 direction;
};

struct Hit {
    float distance;
    int material;
};

float sdSphere(vec3 p, vec3 center, float radius) { return length(p - center) - radius; }
float sdPlane(vec3 p, vec3 normal, float height) { return dot(p, normal) - height; }

float sdBox(vec3 p, vec3 halfSize, float rounding)
{
    vec3 q = abs(p) - halfSize + rounding;
    return length(max(q, 0.0)) + min(max3(q), 0.0) - rounding;
}

float sdTorus(vec3 p, vec2 radii)
{
    vec2 q = vec2(length(p.xz) - radii.x, p.y);
    return length(q) - radii.y;
}

float smoothUnion(float a, float b, float width)
{
    float h = saturate(0.5 + 0.5 * (b - a) / width);
    return mix(b, a, h) - width * h * (1.0 - h);
}

Hit nearer(Hit a, Hit b)
{
    if (a.distance < b.distance)
        return a;
    return b;
}

Hit scene(vec3 p)
{
    vec3 turned = p - vec3(-1.2, 0.5, 0.0);
    turned.xz = rotation(radians(30.0)) * turned.xz;
    float blob = smoothUnion(sdSphere(p, vec3(0.6, 0.6, 0.0), 0.6),
                             sdTorus(p - vec3(0.6, 0.3, 0.0), vec2(0.9, 0.15)), 0.25);

    Hit hit = Hit(sdPlane(p, vec3(0.0, 1.0, 0.0), 0.0), 0);
    hit = nearer(hit, Hit(sdBox(turned, vec3(0.5), 0.08), 1));
    return nearer(hit, Hit(blob, 2));
}

bool march(Ray ray, out Hit hit)
{
    hit = Hit(0.0, -1);
    for (int i = 0; i < MAX_STEPS; ++i) {
        Hit nearest = scene(ray.origin + ray.direction * hit.distance);
        if (nearest.distance < 0.001 * hit.distance) {
            hit.material = nearest.material;
            return true;
        }
        hit.distance += nearest.distance;
        if (hit.distance > MAX_DISTANCE)
            break;
    }
    return false;
}

vec3 surfaceNormal(vec3 p)
{
    const vec2 e = vec2(0.01, -0.01);
    return normalize(e.xyy * scene(p + e.xyy).distance + e.yyx * scene(p + e.yyx).distance +
                     e.yxy * scene(p + e.yxy).distance + e.xxx * scene(p + e.xxx).distance);
}

float softShadow(Ray ray, float hardness)
{
    float light = 1.0;
    float t = 0.05;
    for (int i = 0; i < 24 && t < 6.0; ++i) {
        float clearance = scene(ray.origin + ray.direction * t).distance;
        light = min(light, hardness * clearance / t);
        t += clamp(clearance, 0.02, 0.4);
    }
    return saturate(light);
}

float ambientOcclusion(vec3 p, vec3 normal)
{
    float blocked = 0.0;
    float weight = 1.0;
    for (int i = 0; i < 4; ++i) {
        float reach = 0.02 + 0.15 * float(i) / 3.0;
        blocked += (reach - scene(p + normal * reach).distance) * weight;
        weight *= 0.8;
    }
    return saturate(1.0 - 3.0 * blocked);
}

vec3 albedo(int material, vec3 p)
{
    if (material == 0)
        return vec3(0.4 + 0.1 * sin(p.x * PI) * sin(p.z * PI));
    return material == 1 ? vec3(0.8, 0.3, 0.1) : vec3(0.1, 0.4, 0.8);
}

Ray cameraRay(vec2 uv, vec3 eye, vec3 target, float fieldOfView)
{
    vec3 forward = normalize(target - eye);
    vec3 right = normalize(cross(forward, vec3(0.0, 1.0, 0.0)));
    mat3 basis = mat3(right, cross(right, forward), forward);
    return Ray(eye, basis * normalize(vec3(uv * 2.0 - 1.0, 1.0 / tan(fieldOfView * 0.5))));
}

void main()
{
    vec3 eye = vec3(4.0 * cos(camera.time), 2.0, 4.0 * sin(camera.time));
    Ray ray = cameraRay(inUV, eye, vec3(0.0, 0.4, 0.0), radians(50.0));
    vec3 sky = vec3(0.6, 0.7, 0.9) - 0.3 * ray.direction.y;
    vec3 color = sky;

    Hit hit;
    if (march(ray, hit)) {
        vec3 p = ray.origin + ray.direction * hit.distance;
        vec3 normal = surfaceNormal(p);
        vec3 sun = normalize(vec3(0.5, 0.8, -0.3));
        float direct = saturate(dot(normal, sun)) * softShadow(Ray(p, sun), 8.0);
        float ambient = (0.5 + 0.5 * normal.y) * ambientOcclusion(p, normal);
        color = albedo(hit.material, p) * (direct * vec3(1.3, 1.1, 0.9) + ambient * 0.4);
        color = mix(color, sky, 1.0 - exp(-0.005 * pow(hit.distance, 2.0)));
    }
    outColor = vec4(pow(saturate(color), vec3(1.0 / 2.2)), 1.0);
}
