#include "passes/legalize/io/io_passes.h"

static const Pass passes[] = {
    {"--canonicalize-entry-point-io", NULL,
     "Move each entry point's inputs and outputs into a wrapper; flatten structs",
     .run = canonicalize_entry_point_io},
    {"--fix-builtin-types", NULL, "Make integer builtins unsigned, and SampleMask an array",
     .run = fix_builtin_types, .properties = PASS_REPAIRS},
    {"--interface-variable-scalar-replacement", NULL,
     "Give each element of an input's or output's array or matrix its own variable",
     .run = scalarize_interface_variables, .properties = PASS_CHANGES_INTERFACE},
};

const PassGroup io_passes = {"Legalization of inputs and outputs", passes, COUNT_OF(passes)};
