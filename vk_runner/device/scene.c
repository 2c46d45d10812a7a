/* The scene behind an acceleration structure: octahedra around the origin, one within another, and
 * two boxes. Seeded rays start near the origin and are short, so whatever its direction a ray can
 * cross several surfaces. Half of each octahedron is opaque, and the other half and the boxes are
 * left to the shader. Each descriptor's scene is shifted and numbered in its own way. */
#include <string.h>

#include "base/bits.h"
#include "vk_runner/device/device.h"
#include "vk_runner/device/requirements.h"

enum {
    FACES = 8,
    INPUT_BYTES = 1024,
    SCRATCH_ALIGNMENT = 256, /* the most that a device may ask for */
};

/* One buffer holds the input of the build, then the structure, then its scratch memory. */
static VkDeviceAddress create_storage(const Device *device, Structure *structure, VkDeviceSize size,
                                      Span input)
{
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = size,
        .usage = VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR |
                 VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR |
                 VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT,
    };
    void *mapped;
    VkDeviceAddress address =
        device_mapped_buffer(device, &info, &structure->buffer, &structure->memory, &mapped);
    memcpy(mapped, input.data, input.size);
    return address;
}

static void run_build(const Device *device,
                      const VkAccelerationStructureBuildGeometryInfoKHR *build,
                      const VkAccelerationStructureBuildRangeInfoKHR *ranges)
{
    commands_begin(device);
    PROC(device, vkCmdBuildAccelerationStructuresKHR)(device->commands, 1, build, &ranges);
    commands_barrier(device);
    commands_finish(device);
}

static void point_at_input(VkAccelerationStructureGeometryKHR *geometry, VkDeviceAddress input)
{
    if (geometry->geometryType == VK_GEOMETRY_TYPE_TRIANGLES_KHR)
        geometry->geometry.triangles.vertexData.deviceAddress = input;
    else if (geometry->geometryType == VK_GEOMETRY_TYPE_AABBS_KHR)
        geometry->geometry.aabbs.data.deviceAddress = input;
    else
        geometry->geometry.instances.data.deviceAddress = input;
}

/* A shader may fetch the corners of a triangle only from a structure that was built for that. */
static VkBuildAccelerationStructureFlagsKHR build_flags(const Device *device)
{
    const uint32_t allows_data_access = 0x800; /* which older headers lack */
    for (uint32_t i = 0; i < device->enabled.count; i++)
        if (strcmp(vulkan_extensions[device->enabled.items[i]].name,
                   "VK_KHR_ray_tracing_position_fetch") == 0)
            return allows_data_access;
    return 0;
}

/* Builds from one or two geometries, which take equal shares of the input and of `primitives`. */
static VkDeviceAddress build_structure(const Device *device, Structure *structure,
                                       VkAccelerationStructureGeometryKHR *geometries,
                                       uint32_t count, uint32_t primitives, Span input)
{
    VkAccelerationStructureBuildGeometryInfoKHR build = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
        .type = geometries->geometryType == VK_GEOMETRY_TYPE_INSTANCES_KHR
                    ? VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR
                    : VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR,
        .flags = build_flags(device),
        .geometryCount = count,
        .pGeometries = geometries,
    };
    const uint32_t shares[] = {primitives / count, primitives / count};
    VkAccelerationStructureBuildSizesInfoKHR sizes = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
    PROC(device, vkGetAccelerationStructureBuildSizesKHR)
    (device->handle, VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &build, shares, &sizes);
    VkDeviceSize end = INPUT_BYTES + sizes.accelerationStructureSize;
    VkDeviceAddress start =
        create_storage(device, structure, end + SCRATCH_ALIGNMENT + sizes.buildScratchSize, input);
    VkAccelerationStructureCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
        .buffer = structure->buffer,
        .offset = INPUT_BYTES,
        .size = sizes.accelerationStructureSize,
        .type = build.type,
    };
    device_check(PROC(device, vkCreateAccelerationStructureKHR)(device->handle, &info, NULL,
                                                                &structure->handle),
                 "vkCreateAccelerationStructureKHR");
    for (uint32_t i = 0; i < count; i++)
        point_at_input(&geometries[i], start + i * input.size / count);
    build.dstAccelerationStructure = structure->handle;
    build.scratchData.deviceAddress = round_up(start + end, SCRATCH_ALIGNMENT);
    run_build(device, &build,
              (VkAccelerationStructureBuildRangeInfoKHR[]){{.primitiveCount = shares[0]},
                                                           {.primitiveCount = shares[1]}});
    VkAccelerationStructureDeviceAddressInfoKHR address = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR,
        .accelerationStructure = structure->handle};
    return PROC(device, vkGetAccelerationStructureDeviceAddressKHR)(device->handle, &address);
}

static VkAccelerationStructureGeometryKHR geometry_of(VkGeometryTypeKHR type)
{
    return (VkAccelerationStructureGeometryKHR){
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR,
        .geometryType = type,
        .flags = VK_GEOMETRY_NO_DUPLICATE_ANY_HIT_INVOCATION_BIT_KHR};
}

/* Bit k of a face's number gives the sign of its corner on axis k, so faces of both windings occur.
 */
static VkDeviceAddress build_octahedron(const Device *device, Structure *structure)
{
    float faces[FACES][3][3] = {0};
    for (uint32_t face = 0; face < FACES; face++)
        for (uint32_t axis = 0; axis < 3; axis++)
            faces[face][axis][axis] = face >> axis & 1 ? -1 : 1;
    VkAccelerationStructureGeometryKHR half = geometry_of(VK_GEOMETRY_TYPE_TRIANGLES_KHR);
    half.geometry.triangles = (VkAccelerationStructureGeometryTrianglesDataKHR){
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
        .vertexFormat = VK_FORMAT_R32G32B32_SFLOAT,
        .vertexStride = sizeof faces[0][0],
        .maxVertex = 3 * FACES / 2 - 1,
        .indexType = VK_INDEX_TYPE_NONE_KHR};
    VkAccelerationStructureGeometryKHR halves[] = {half, half};
    halves[1].flags = VK_GEOMETRY_OPAQUE_BIT_KHR;
    return build_structure(device, structure, halves, 2, FACES, (Span){faces, sizeof faces});
}

static VkDeviceAddress build_boxes(const Device *device, Structure *structure)
{
    static const VkAabbPositionsKHR boxes[] = {{0, 0, 0, 1, 1, 1}, {-1, -1, -1, 0.25F, 0, 0.5F}};
    VkAccelerationStructureGeometryKHR geometry = geometry_of(VK_GEOMETRY_TYPE_AABBS_KHR);
    geometry.geometry.aabbs = (VkAccelerationStructureGeometryAabbsDataKHR){
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_AABBS_DATA_KHR,
        .stride = sizeof boxes[0]};
    return build_structure(device, structure, &geometry, 1, COUNT_OF(boxes),
                           (Span){boxes, sizeof boxes});
}

uint32_t scene_hit_group(uint32_t instance)
{
    return 2 * instance + 1;
}

void scene_create(const Device *device, Structure scene[SCENE_STRUCTURES], uint32_t variant)
{
    static const float scales[SCENE_INSTANCES] = {1.3F, 2.1F, 3.7F, 11, 0.9F};
    VkDeviceAddress octahedron = build_octahedron(device, &scene[1]);
    VkDeviceAddress boxes = build_boxes(device, &scene[2]);
    VkAccelerationStructureInstanceKHR instances[SCENE_INSTANCES];
    for (uint32_t i = 0; i < SCENE_INSTANCES; i++) {
        float scale = scales[i];
        float shift = (float)(i + variant % 8 + 1) / 61;
        instances[i] = (VkAccelerationStructureInstanceKHR){
            /* The shear tells the matrix from its transpose. */
            .transform = {{{scale, 0.06F * scale, 0, shift},
                           {0, 1.1F * scale, 0.04F * scale, -shift},
                           {0.08F * scale, 0, 0.9F * scale, shift / 2}}},
            .instanceCustomIndex = (SCENE_INSTANCES - i + variant) & 0xFFFFFF,
            .mask = (0xC1U | FIRST_INSTANCE_MASK << i) & 0xFF,
            .instanceShaderBindingTableRecordOffset = scene_hit_group(i) & 0xFFFFFF,
            .accelerationStructureReference = i == BOX_INSTANCE ? boxes : octahedron,
        };
    }
    VkAccelerationStructureGeometryKHR geometry = geometry_of(VK_GEOMETRY_TYPE_INSTANCES_KHR);
    geometry.geometry.instances = (VkAccelerationStructureGeometryInstancesDataKHR){
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR};
    build_structure(device, &scene[0], &geometry, 1, SCENE_INSTANCES,
                    (Span){instances, sizeof instances});
}

void scene_destroy(const Device *device, const Structure scene[SCENE_STRUCTURES])
{
    for (uint32_t i = 0; i < SCENE_STRUCTURES && scene[i].handle; i++) {
        PROC(device, vkDestroyAccelerationStructureKHR)(device->handle, scene[i].handle, NULL);
        vkDestroyBuffer(device->handle, scene[i].buffer, NULL);
        vkFreeMemory(device->handle, scene[i].memory, NULL);
    }
}
