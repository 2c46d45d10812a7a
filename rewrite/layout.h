/* Makes types that differ from others in layout or in their parts.
 *
 * Layout is part of a SPIR-V type, so a struct that is used both in a buffer and in a local
 * variable needs two declarations. Each is a "fork" of the original. */
#pragma once

#include "analysis/layout.h"

/* The fork of `type` that follows `rule`: itself if it does already, and one type for all rules
 * that agree on it. What layout it has stays; nested structs lose Block. */
Inst *layout_apply(Layouts *layouts, Inst *type, LayoutRule rule);

/* An array as long as `array`. */
Inst *array_like(Module *module, Inst *array, Inst *element, uint32_t stride);
/* An array or struct like `type` with these element or member types; `type` if they are its own. */
Inst *type_with_parts(Module *module, Inst *type, Inst *const *parts);

/* Puts a new struct's first member at offset 0, with the matrix layout of `holder`. */
void layout_as_first_member(Inst *wrapper, const Member *holder);
/* Clears a new struct's matrix layout where the matrix has gone into a wrapper. */
void drop_moved_matrix_layout(Inst *type);
/* Tells apart, as part of a Map's subkey, the matrix layouts that `holder` can give `type`. */
uint64_t matrix_layout_key(const Inst *type, const Member *holder);
