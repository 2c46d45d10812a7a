/* Builds a rig: sizes the dispatch, collects the resources and lays them out in one memory. */
#include "vk_runner/judge/rig.h"

#include "vk_runner/shaders/shaders.h"
#include "vk_runner/util.h"

enum {
    MAX_MEMORY = 256 << 20,
    MAX_DESCRIPTORS = 4096,
    RUNTIME_ELEMENTS = 256,      /* more than any small seeded integer, as those serve as indices */
    SHORT_ELEMENTS = 37,         /* no multiple of a workgroup or a vector */
    MAX_RUNTIME_BYTES = 1 << 18, /* unless there are more invocations than that holds */
    MAX_LENGTHENED_BYTES = 4 << 20, /* of all arrays together */
    HEAP_AREA_BYTES = 1 << 16,
    HEAP_OBJECTS = 16,
    FIRST_SPARE_BINDING = 200, /* so far out that no unused variable is likely to sit there */
};

void rig_mismatch(Rig *rig, const char *why)
{
    rig->is_mismatched = true;
    context_fail(rig->context, FAILURE_REFUSED, "%s", why);
}

uint32_t rig_add(Rig *rig, Resource resource, Region region)
{
    if (rig->resources.count == MAX_DESCRIPTORS)
        context_fail(rig->context, FAILURE_LIMIT, "it uses more than %d descriptors",
                     MAX_DESCRIPTORS);
    VEC_PUSH(&rig->context->arena, rig->resources, resource);
    VEC_PUSH(&rig->context->arena, rig->regions, region);
    return rig->resources.count - 1;
}

static bool is_binding_used(const Rig *rig, uint32_t binding)
{
    for (int slot = 0; slot < MODULE_SLOTS; slot++) {
        const Interface *interface = rig_module_at(rig, slot);
        for (uint32_t i = 0; interface && i < interface->descriptors.count; i++)
            if (interface->descriptors.items[i].binding == binding)
                return true;
    }
    return false;
}

uint32_t rig_take_binding(Rig *rig)
{
    do
        rig->spare_binding = MAX(rig->spare_binding + 1, FIRST_SPARE_BINDING);
    while (is_binding_used(rig, rig->spare_binding));
    return rig->spare_binding;
}

static void choose_groups(Rig *rig)
{
    const Interface *original = rig->interfaces[ORIGINAL];
    Job *job = &rig->job;
    for (uint32_t axis = 0; axis < 3; axis++) {
        job->local_size[axis] = original->local_size[axis];
        job->groups[axis] = groups_along(rig, axis);
        if (rig->options->groups[0])
            job->groups[axis] = MAX(rig->options->groups[axis], 1);
    }
}

uint64_t rig_invocations(const Rig *rig)
{
    if (rig->job.stage == STAGE_FRAGMENT)
        return (uint64_t)rig->job.target_size * rig->job.target_size;
    uint64_t invocations = 1;
    for (int axis = 0; axis < 3; axis++)
        invocations = MIN(invocations * rig->job.groups[axis], MAX_MEMORY) *
                      MIN(rig->job.local_size[axis], UINT16_MAX);
    return invocations ? invocations : VERTEX_COUNT;
}

/* A runtime array gets an element for each invocation, or more. `variation` adds a few, so that a
 * rewrite which takes the wrong buffer's length gives another result. */
uint64_t rig_buffer_bytes(const Rig *rig, const Shape *shape, uint32_t variation)
{
    if (!shape->runtime_stride)
        return round_up(MAX(shape->size, 4), 4);
    uint64_t invocations = rig->job.stage == STAGE_COMPUTE ? rig_invocations(rig) : 1;
    uint64_t affordable = MAX(MAX_RUNTIME_BYTES / shape->runtime_stride, 4);
    uint64_t count = MAX(MIN(invocations, MAX_MEMORY), MIN(RUNTIME_ELEMENTS, affordable));
    return round_up(shape->size + (count + variation % 7) * shape->runtime_stride, 4);
}

static void add_push_constants(Rig *rig)
{
    Resource resource = {.role = ROLE_PUSH_CONSTANTS};
    Region region = {.label = "push constants"};
    for (int slot = 0; slot < MODULE_SLOTS; slot++) {
        const Shape *shape =
            rig_module_at(rig, slot) ? rig_module_at(rig, slot)->push_constants : NULL;
        if (!shape)
            continue;
        region.shapes[slot % 2] = shape;
        resource.size = MAX(resource.size, round_up(shape->size, 4));
    }
    if (resource.size)
        rig_add(rig, resource, region);
}

static void add_heap_area(Rig *rig, const Shape *pointee)
{
    uint64_t stride = round_up(rig_buffer_bytes(rig, pointee, 0), pointee->size < 16 ? 4 : 16);
    uint64_t count = MAX(HEAP_AREA_BYTES / stride, HEAP_OBJECTS);
    if (pointee->runtime_stride)
        count = 1;
    uint32_t area = rig->resources.count - rig->first_area;
    Region region = {
        .label = context_format(rig->context, "heap %u", area),
        .file_stem = context_format(rig->context, "heap-%u", area),
        .shapes[ORIGINAL] = shape_array(&rig->context->arena, pointee, (uint32_t)count,
                                        (uint32_t)MIN(stride, MAX_MEMORY), NULL),
    };
    rig_add(rig, (Resource){.role = ROLE_HEAP, .size = count * stride, .writable = true}, region);
}

static void add_heap(Rig *rig)
{
    const Interface *original = rig->interfaces[ORIGINAL];
    rig->has_heap = original->areas.count != 0;
    if (!rig->has_heap)
        return;
    rig->first_area = rig->resources.count;
    add_heap_area(rig, shape_scalar(&rig->context->arena, SHAPE_FLOAT, 4));
    EACH(const Shape, pointee, original->pointees)
        add_heap_area(rig, pointee);
}

static void add_probe(Rig *rig)
{
    rig->partner_binding = rig_take_binding(rig);
    rig->probe_binding = rig_take_binding(rig);
    rig->capture_binding = rig_take_binding(rig);
    Resource resource = {.type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                         .binding = rig->probe_binding,
                         .element_count = 1,
                         .size = sizeof(ProbeReport)};
    rig->probe = rig_add(rig, resource, (Region){.contents = CONTENTS_PROBE});
}

static void add_free_constants(Rig *rig)
{
    const Shape *shape = choose_free_constants(rig);
    if (!shape)
        return;
    Resource resource = {.type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                         .binding = rig_take_binding(rig),
                         .element_count = 1,
                         .size = shape->size};
    rig->constants =
        rig_add(rig, resource, (Region){.contents = CONTENTS_CONSTANTS, .shapes[ORIGINAL] = shape});
}

static void take_given_buffers(Rig *rig)
{
    for (size_t i = 0; i < rig->options->buffer_count; i++) {
        const BufferData *given = &rig->options->buffers[i];
        uint32_t index = rig_find(rig, given->set, given->binding);
        if (index == NO_RESOURCE)
            continue;
        Resource *resource = &rig->resources.items[index];
        Region *region = &rig->regions.items[index];
        region->contents = CONTENTS_GIVEN;
        region->given = given;
        if (!resource->image.format && resource->size)
            resource->size = given->size;
        if (given->size == 0 || given->size != resource->size)
            context_fail(rig->context, FAILURE_INPUT, "%s takes %s%zu bytes, and was given %zu",
                         region->label, given->size ? "" : "at least ", MAX(resource->size, 1),
                         given->size);
    }
}

static void choose_short_sizes(Rig *rig)
{
    for (uint32_t i = 0; i < rig->resources.count; i++) {
        Resource *resource = &rig->resources.items[i];
        const Region *region = &rig->regions.items[i];
        const Shape *shape = region_shape(region);
        if (!shape || !shape->runtime_stride || region->contents != CONTENTS_SEEDED)
            continue;
        uint64_t count = SHORT_ELEMENTS + (region->place.binding + resource->element) % 7;
        resource->stride = (uint32_t)round_up(shape->runtime_stride, 4);
        resource->short_size =
            MIN(round_up(shape->size + count * shape->runtime_stride, 4), resource->size);
    }
}

static void place_resources(Rig *rig)
{
    uint64_t end = 0;
    for (uint32_t i = 0; i < rig->resources.count; i++) {
        rig->resources.items[i].offset = end;
        end = round_up(end + MIN(rig->resources.items[i].size, INT32_MAX), RESOURCE_ALIGNMENT);
    }
    if (end > MAX_MEMORY)
        context_fail(rig->context, FAILURE_LIMIT, "its resources need more than %d MiB",
                     MAX_MEMORY >> 20);
    rig->job.memory_size = end;
    rig->job.parts[PART_RESOURCES] =
        (Span){rig->resources.items, rig->resources.count * sizeof(Resource)};
}

static bool can_lengthen(const Rig *rig, uint32_t index)
{
    const Resource *resource = &rig->resources.items[index];
    return resource->short_size && resource->type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
}

void rig_lengthen_arrays(Rig *rig, uint32_t length)
{
    uint64_t strides = 0;
    for (uint32_t i = 0; i < rig->resources.count; i++)
        if (can_lengthen(rig, i))
            strides += region_shape(&rig->regions.items[i])->runtime_stride;
    /* Every array gains the same number of elements, so their lengths still differ. */
    uint64_t added = MIN(length, MAX_LENGTHENED_BYTES / MAX(strides, 1)) / 4 * 4;
    for (uint32_t i = 0; i < rig->resources.count; i++)
        if (can_lengthen(rig, i))
            rig->resources.items[i].size +=
                added * region_shape(&rig->regions.items[i])->runtime_stride;
    place_resources(rig);
}

static void list_requirements(Rig *rig)
{
    Arena *arena = &rig->context->arena;
    WordList capabilities = {0};
    VEC(char) extensions = {0};
    for (int slot = 0; slot < MODULE_SLOTS && rig_module_at(rig, slot); slot++) {
        const Module *module = rig_module_at(rig, slot)->module;
        rig->job.nesting = MAX(rig->job.nesting, rig_module_at(rig, slot)->nesting);
        for (uint32_t i = 0; i < module->capabilities.count; i++)
            VEC_PUSH(arena, capabilities, module->capabilities.items[i]);
        EACH(const char, name, module->extensions)
            for (size_t i = 0; i == 0 || name[i - 1]; i++)
                VEC_PUSH(arena, extensions, name[i]);
    }
    if (stage_traces_rays(rig->job.stage)) /* shaders/ray_events.c adds them */
        VEC_PUSH(arena, capabilities, SpvCapabilityRayQueryKHR);
    const Interface *original = rig->interfaces[ORIGINAL];
    Span *parts = rig->job.parts;
    parts[PART_CAPABILITIES] = (Span){capabilities.items, capabilities.count * sizeof(uint32_t)};
    parts[PART_EXTENSIONS] = (Span){extensions.items, extensions.count};
    parts[PART_MATRICES] =
        (Span){original->matrices.items, original->matrices.count * sizeof(MatrixType)};
    const char *partner = rig->feeders[ORIGINAL] ? rig->feeders[ORIGINAL]->entry->name : "main";
    parts[PART_PARTNER_ENTRY] = (Span){partner, strlen(partner) + 1};
    parts[PART_ENTRY] = (Span){original->entry->name, strlen(original->entry->name) + 1};
}

void rig_build(Rig *rig)
{
    rig->job.target_size = rig->options->target_size;
    rig->job.stage = rig->interfaces[ORIGINAL]->stage;
    rig->job.workgroup_bytes = rig->interfaces[ORIGINAL]->workgroup_bytes;
    rig->job.primitives = (Primitives){
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, .count = VERTEX_COUNT / 3, .vertices = 3};
    choose_groups(rig);
    rig_add_descriptors(rig);
    contract_adjust_resources(rig);
    take_given_buffers(rig);
    make_resources_distinct(rig);
    choose_short_sizes(rig);
    add_push_constants(rig);
    add_heap(rig);
    add_probe(rig);
    add_free_constants(rig);
    if (rig->job.stage == STAGE_VERTEX)
        rig_add_vertex_stage(rig);
    if (rig->job.stage == STAGE_FRAGMENT)
        rig_add_fragment_stage(rig);
    if (stage_takes_primitives(rig->job.stage))
        rig_add_primitive_stage(rig);
    if (rig->interfaces[ORIGINAL]->makes_meshes)
        rig_add_mesh_stage(rig);
    if (stage_traces_rays(rig->job.stage))
        rig_add_ray_stage(rig);
    place_resources(rig);
    list_requirements(rig);
}
