/* The create infos of one call, as the layer hands them down. */
#pragma once

#include "base/context.h"
#include "plugin/layer/layer.h"

typedef struct Call {
    const Device *device;
    Context context; /* holds the copies */
    void *infos;     /* the application's array, then our copy of it */
    size_t info_size;
    uint32_t count;
    void (*rewrite_info)(struct Call *call, void *copy);
    bool has_copies; /* something beneath points into `context` */
} Call;

/* The caller destroys the context. After a failure, `call->infos` is still the application's, and
 * the handles, if any, are null. */
VkResult begin_call(Call *call, VkDevice device, void *handles);

void rewrite_module_info(Call *call, void *copy);
void rewrite_graphics_info(Call *call, void *copy);
void rewrite_compute_info(Call *call, void *copy);
void rewrite_ray_info(Call *call, void *copy);
void rewrite_nv_ray_info(Call *call, void *copy);
void rewrite_shader_info(Call *call, void *copy);
void rewrite_key_info(Call *call, void *copy);
void rewrite_binary_info(Call *call, void *copy);
