/* Makes the parts of a rig differ from one another, so that a rewrite which takes the wrong image's
 * size, the wrong sampler or the wrong axis of the dispatch computes something else.
 *
 * The first image and the first sampler stay as they are, and so does an image whose texels the
 * user gives. A module that runs alone has nothing to be told from, and gets none of this. */
#include "vk_runner/judge/rig.h"

static const Shape *texel_of(const Shape *image)
{
    const Shape *shape = image->kind == SHAPE_STRUCT ? image->fields[0].shape : image;
    while (shape->axis)
        shape = shape->element;
    return shape;
}

/* The periods have no common factor, so sizes repeat late, and a long array of images stays small.
 */
static void grow_image(ImageDesc *image, uint32_t number)
{
    VkExtent3D *extent = &image->extent;
    if (image->view == VK_IMAGE_VIEW_TYPE_CUBE || image->view == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY) {
        extent->width = extent->height += number % 7;
        return;
    }
    extent->width += number % 13;
    extent->height += extent->height > 1 ? number % 11 : 0;
    extent->depth += extent->depth > 1 ? number % 5 : 0;
    image->layers += image->layers > 1 ? number % 5 : 0;
}

static void vary_images(Rig *rig)
{
    uint32_t number = 0;
    for (uint32_t i = 0; i < rig->resources.count; i++) {
        Resource *resource = &rig->resources.items[i];
        Region *region = &rig->regions.items[i];
        if (!resource->image.format || resource->type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT ||
            number++ == 0 || region->contents != CONTENTS_SEEDED)
            continue;
        grow_image(&resource->image, number - 1);
        resource->size = image_bytes(&resource->image);
        for (int side = ORIGINAL; side <= REWRITTEN; side++)
            if (region->shapes[side])
                region->shapes[side] = shape_of_image(&rig->context->arena, &resource->image,
                                                      texel_of(region->shapes[side]));
    }
}

static void vary_samplers(Rig *rig)
{
    uint32_t number = 0;
    for (uint32_t i = 0; i < rig->resources.count; i++)
        if (resource_has_sampler(&rig->resources.items[i]))
            rig->resources.items[i].sampler.variant = number++;
}

void make_resources_distinct(Rig *rig)
{
    /* The planes of an external texture must agree in size, and their samplers must clamp. */
    if (!rig->interfaces[REWRITTEN] || has_external_textures(rig))
        return;
    vary_images(rig);
    /* Such a pass may put a sampler of its own in the place of one of the original's. */
    if (!rig->contract->changes_interface)
        vary_samplers(rig);
}

/* Workgroups that cannot tell themselves apart would write the same places and race. So an axis
 * has several only if the shader reads its position, and is wide or reads it along that axis. */
uint32_t groups_along(const Rig *rig, uint32_t axis)
{
    const Interface *original = rig->interfaces[ORIGINAL];
    bool is_wide = axis == 0 || original->local_size[axis] > 1;
    /* Each ray has inputs of its own, so several are worth running unless they would race. */
    if (stage_traces_rays(original->stage) && axis < 2)
        return original->knows_position || !original->writes_memory ? 4 - axis : 1;
    if (!original->knows_position)
        return 1;
    if (!rig->interfaces[REWRITTEN])
        return is_wide ? 2 : 1;
    return is_wide || (original->position_axes >> axis & 1) ? 2 + axis : 1;
}
