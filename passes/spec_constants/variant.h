/* Many variants of one module, each with some specialization constants frozen. */
#pragma once

#include "passes/pass.h"

/* A constant's value as Vulkan takes it. */
typedef struct RawValue {
    uint32_t id;
    const void *bytes;
    size_t size;
} RawValue;

/* The constants to freeze. */
typedef struct Specialization {
    const char *settings; /* as for --specialize; or NULL, and then `values` has them */
    const RawValue *values;
    size_t value_count;
} Specialization;

/* What all variants share. Making one only reads it. */
typedef struct Prototype Prototype;

/* From a verified module, which nothing may touch afterwards. It lives in that module's arena.
 * `open_ids` are the SpecIds that a variant may name, though the module may have lost some. */
Prototype *prototype_of(Module *module, const Options *options, bool is_for_size,
                        WordList open_ids);

/* A new module in `context`, which the prototype must outlive. */
Module *make_variant(Context *context, const Prototype *prototype, Specialization specialization);
