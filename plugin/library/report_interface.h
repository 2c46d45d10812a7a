/* The part of the report that a host builds its pipeline from. */
#pragma once

#include "base/text_out.h"
#include "plugin/library/input.h"

/* Writes those keys, each with a comma after it. They are null for a module that cannot be read.
 * It fails only if memory runs out. */
void write_host_interface(Context *context, TextOut *out, Words words);
