/* The parameter block of an external texture, and the functions that read the texture through it.
 * docs/legalize-interfaces.md gives the block's layout, which hosts rely on. */
#pragma once

#include "ir/ir.h"

Inst *external_params_type(Module *module);

/* vec4 (plane 0, plane 1, sampler, vec2). The planes have `plane_type`; where that is a sampled
 * image, `sampler_type` is NULL and there is no such parameter. */
Function *external_sample_function(Module *module, Inst *params, Inst *plane_type,
                                   Inst *sampler_type);
/* Marks the sampler of such a function as one that may differ between invocations. */
void external_sampler_is_non_uniform(Function *sample);
/* vec4 (plane 0, plane 1, uvec2) */
Function *external_fetch_function(Module *module, Inst *params, Inst *image_type);
/* uvec2 () */
Function *external_size_function(Module *module, Inst *params);
