/* Gives each descriptor of the modules a resource in the rig.
 *
 * Variables at one binding share a resource if it can serve them all, whether they are views in one
 * module or the same variable in both. Those that it cannot serve move to a free binding. */
#include "rewrite/interface.h"
#include "vk_runner/judge/rig.h"
#include "vk_runner/util.h"

enum {
    UNIFORM_RANGE = 16384, /* the least that a device offers */
    USUAL_SETS = 8,        /* that devices offer */
};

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

static uint64_t descriptor_bytes(const Rig *rig, const Descriptor *descriptor, uint32_t element)
{
    if (descriptor->image.format)
        return image_bytes(&descriptor->image);
    if (!descriptor->shape)
        return 0;
    uint64_t size = rig_buffer_bytes(rig, descriptor->shape, descriptor->binding + element);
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
        first = add_binding(rig, descriptor, longest_view(rig_module_at(rig, slot), descriptor),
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

void rig_add_descriptors(Rig *rig)
{
    for (int slot = 0; slot < MODULE_SLOTS; slot++) {
        const Interface *interface = rig_module_at(rig, slot);
        for (uint32_t i = 0; interface && i < interface->descriptors.count; i++)
            add_descriptor(rig, &interface->descriptors.items[i], slot);
    }
}
