/* Lays out the descriptors, push constants and heap of a rig, and sizes the dispatch. */
#include "vk_runner/judge/rig.h"

#include "rewrite/interface.h"
#include "vk_runner/shaders/shaders.h"
#include "vk_runner/util.h"

enum {
    MAX_MEMORY = 256 << 20,
    MAX_DESCRIPTORS = 4096,
    RUNTIME_ELEMENTS = 256,      /* more than any small seeded integer, as those serve as indices */
    SHORT_ELEMENTS = 37,         /* no multiple of a workgroup or a vector */
    MAX_RUNTIME_BYTES = 1 << 18, /* unless there are more invocations than that holds */
    MAX_LENGTHENED_BYTES = 4 << 20, /* of all arrays together */
    UNIFORM_RANGE = 16384,          /* the least that a device offers */
    HEAP_AREA_BYTES = 1 << 16,
    HEAP_OBJECTS = 16,
    USUAL_SETS = 8,            /* that devices offer */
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

static uint32_t find_from(const Rig *rig, uint32_t start, uint32_t set, uint32_t binding)
{
    for (uint32_t i = start; i < rig->resources.count; i++) {
        Binding place = rig->regions.items[i].place;
        if (rig->regions.items[i].is_binding && place.set == set && place.binding == binding)
            return i;
    }
    return NO_RESOURCE;
}

uint32_t rig_find(const Rig *rig, uint32_t set, uint32_t binding)
{
    return find_from(rig, 0, set, binding);
}

/* A rig serves up to four modules. Slots 0 and 1 are the original and the rewritten one, and slots
 * 2 and 3 the vertex shaders that feed them. An unused slot is NULL. */
enum {
    MODULE_SLOTS = 4
};
static const Interface *module_at(const Rig *rig, int slot)
{
    return (slot < 2 ? rig->interfaces : rig->feeders)[slot % 2];
}

static bool is_binding_used(const Rig *rig, uint32_t binding)
{
    for (int slot = 0; slot < MODULE_SLOTS; slot++) {
        const Interface *interface = module_at(rig, slot);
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
static uint64_t buffer_bytes(const Rig *rig, const Shape *shape, uint32_t variation)
{
    if (!shape->runtime_stride)
        return round_up(MAX(shape->size, 4), 4);
    uint64_t invocations = rig->job.stage == STAGE_COMPUTE ? rig_invocations(rig) : 1;
    uint64_t affordable = MAX(MAX_RUNTIME_BYTES / shape->runtime_stride, 4);
    uint64_t count = MAX(MIN(invocations, MAX_MEMORY), MIN(RUNTIME_ELEMENTS, affordable));
    return round_up(shape->size + (count + variation % 7) * shape->runtime_stride, 4);
}

static uint64_t descriptor_bytes(const Rig *rig, const Descriptor *descriptor, uint32_t element)
{
    if (descriptor->image.format)
        return image_bytes(&descriptor->image);
    if (!descriptor->shape)
        return 0;
    uint64_t size = buffer_bytes(rig, descriptor->shape, descriptor->binding + element);
    bool is_uniform = descriptor->type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    return is_uniform && descriptor->shape->runtime_stride ? MIN(size, UNIFORM_RANGE) : size;
}

static Region describe(const Rig *rig, const Descriptor *descriptor, uint32_t element)
{
    Context *context = rig->context;
    const char *index =
        descriptor->count == 1 && !element ? "" : context_format(context, "[%u]", element);
    const char *name = descriptor->name ? descriptor->name : "";
    return (Region){
        .is_binding = true,
        .place = {descriptor->set, descriptor->binding},
        .label = context_format(context, "%u:%u%s%s%s", descriptor->set, descriptor->binding,
                                *name ? " " : "", name, index),
        .file_stem = context_format(context, element ? "%u-%u-%u" : "%u-%u", descriptor->set,
                                    descriptor->binding, element),
    };
}

/* Variables of one kind at one binding are views of the same descriptors. */
static uint32_t longest_view(const Interface *interface, const Descriptor *descriptor)
{
    uint32_t longest = 0;
    for (uint32_t i = 0; i < interface->descriptors.count; i++) {
        const Descriptor *view = &interface->descriptors.items[i];
        if (view->set == descriptor->set && view->binding == descriptor->binding &&
            view->type == descriptor->type)
            longest = MAX(longest, descriptor_count(view));
    }
    return longest;
}

static uint32_t add_binding(Rig *rig, const Descriptor *descriptor, uint32_t count, Binding place)
{
    VkDescriptorType type = descriptor->type;
    uint32_t first = rig->resources.count;
    for (uint32_t element = 0; element < count; element++) {
        Resource resource = {
            .role = ROLE_DESCRIPTOR,
            .type = type,
            .set = place.set,
            .binding = place.binding,
            .element = element,
            .element_count = count,
            .index = descriptor->attachment_index + element,
            .image = descriptor->image,
            .sampler = descriptor->sampler,
            .writable = type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER ||
                        type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE ||
                        type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER,
        };
        rig_add(rig, resource, describe(rig, descriptor, element));
    }
    return first;
}

/* An image and a sampler may share a combined descriptor, and a module may use either half. */
static bool can_serve(const Resource *resource, const Descriptor *descriptor)
{
    const ImageDesc *a = &resource->image;
    const ImageDesc *b = &descriptor->image;
    if (resource->type != descriptor->type && (resource->type > VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE ||
                                               descriptor->type > VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE))
        return false;
    return descriptor->count <= resource->element_count &&
           (!a->format || !b->format ||
            (a->view == b->view && a->numeric == b->numeric && a->samples == b->samples));
}

static uint32_t find_server(const Rig *rig, const Descriptor *descriptor)
{
    uint32_t i = rig_find(rig, descriptor->set, descriptor->binding);
    while (i != NO_RESOURCE && !can_serve(&rig->resources.items[i], descriptor))
        i = find_from(rig, i + rig->resources.items[i].element_count, descriptor->set,
                      descriptor->binding);
    return i;
}

bool rig_rebind(const Rig *rig, const Interface *interface)
{
    bool changed = false;
    for (uint32_t i = 0; i < interface->descriptors.count; i++) {
        const Descriptor *descriptor = &interface->descriptors.items[i];
        const Resource *resource = &rig->resources.items[find_server(rig, descriptor)];
        if (resource->set == descriptor->set && resource->binding == descriptor->binding)
            continue;
        set_binding(interface->module, descriptor->variable,
                    (Binding){resource->set, resource->binding});
        changed = true;
    }
    return changed;
}

static void combine(Resource *resource, const Descriptor *descriptor)
{
    if (resource->type != descriptor->type)
        resource->type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    if (!resource->image.format)
        resource->image = descriptor->image;
    resource->sampler.linear &= descriptor->sampler.linear;
    resource->sampler.compare |= descriptor->sampler.compare;
}

static void add_descriptor(Rig *rig, const Descriptor *descriptor, int slot)
{
    int side = slot % 2;
    uint32_t first = find_server(rig, descriptor);
    if (first == NO_RESOURCE) {
        bool is_taken = rig_find(rig, descriptor->set, descriptor->binding) != NO_RESOURCE;
        if (is_taken && side == REWRITTEN)
            rig_mismatch(rig,
                         context_format(rig->context,
                                        "%u:%u is another kind of resource in the rewritten module",
                                        descriptor->set, descriptor->binding));
        /* Engines leave bindings for a later tool to assign, or use more sets than a device has. */
        bool moves = is_taken || descriptor->set >= USUAL_SETS;
        first = add_binding(rig, descriptor, longest_view(module_at(rig, slot), descriptor),
                            moves ? (Binding){0, rig_take_binding(rig)}
                                  : (Binding){descriptor->set, descriptor->binding});
    }
    for (uint32_t element = 0; element < rig->resources.items[first].element_count; element++) {
        Resource *resource = &rig->resources.items[first + element];
        Region *region = &rig->regions.items[first + element];
        combine(resource, descriptor);
        /* The original fixes the length of a runtime array, and the format of an image. */
        const Shape *known = region_shape(region);
        if (!known || (!resource->image.format && !known->runtime_stride))
            resource->size = MAX(resource->size, descriptor_bytes(rig, descriptor, element));
        if (!known || (!region->shapes[side] && !resource->image.format))
            region->shapes[side] = descriptor->shape;
        region->holds_float_bits |= side == ORIGINAL && descriptor->holds_float_bits;
    }
}

static void add_descriptors(Rig *rig)
{
    for (int slot = 0; slot < MODULE_SLOTS; slot++) {
        const Interface *interface = module_at(rig, slot);
        for (uint32_t i = 0; interface && i < interface->descriptors.count; i++)
            add_descriptor(rig, &interface->descriptors.items[i], slot);
    }
}

static void add_push_constants(Rig *rig)
{
    Resource resource = {.role = ROLE_PUSH_CONSTANTS};
    Region region = {.label = "push constants"};
    for (int slot = 0; slot < MODULE_SLOTS; slot++) {
        const Shape *shape = module_at(rig, slot) ? module_at(rig, slot)->push_constants : NULL;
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
    uint64_t stride = round_up(buffer_bytes(rig, pointee, 0), pointee->size < 16 ? 4 : 16);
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
    for (int slot = 0; slot < MODULE_SLOTS && module_at(rig, slot); slot++) {
        const Module *module = module_at(rig, slot)->module;
        rig->job.nesting = MAX(rig->job.nesting, module_at(rig, slot)->nesting);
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
    add_descriptors(rig);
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
