#include "passes/legalize/layout/layout_passes.h"

static const Pass passes[] = {
    {"--fork-explicit-layout", "std140|std430|scalar",
     "Give each use of a type the layout that its storage class demands",
     .run = fork_explicit_layout, .accepts = fork_explicit_layout_accepts,
     .properties = PASS_REPAIRS},
    {"--wrap-cbuffer-elements", "all|metal", "Put Uniform contents that are no block into one",
     .run = wrap_cbuffer_elements, .accepts = wrap_cbuffer_elements_accepts,
     .properties = PASS_REPAIRS},
    {"--wrap-arrays-in-structs", NULL, "Make each sized array the one member of a struct",
     .run = wrap_arrays_in_structs},
    {"--pad-array-elements", NULL, "Fill array elements in buffers up to their stride",
     .run = pad_array_elements},
    {"--struct-packing", "NAME:std140|std430|hlslCbuffer|scalar",
     "Move the members of that struct together, by that rule", .run = pack_struct,
     .accepts = pack_struct_accepts, .properties = PASS_NEEDS_ARGUMENT | PASS_CHANGES_INTERFACE},
};

const PassGroup layout_passes = {"Legalization of types and layout", passes, COUNT_OF(passes)};
