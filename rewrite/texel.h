/* The bounds of an OpImageTexelPointer, which only the running shader can ask for. */
#pragma once

#include "ir/builder.h"

/* Loads the image that it points into, and declares the capability to query that. */
Inst *build_queried_image(Builder *b, const Inst *texel_pointer);
/* One past the greatest coordinate in each lane. */
Inst *build_image_extent(Builder *b, Inst *image, Inst *coordinate_type);
