#include "passes/legalize/hlsl/hlsl_passes.h"

static const Pass passes[] = {
    {"--legalize-hlsl", NULL, "Take resources out of the locals, structs and calls of HLSL",
     .run = legalize_hlsl, .properties = PASS_REPAIRS | PASS_DROPS_ILLEGAL_CODE},
    {"--interpolate-fixup", NULL, "Point InterpolateAt* at the input whose value it was given",
     .run = fix_interpolants, .properties = PASS_REPAIRS},
    {"--dedupe-interlock-invocation", NULL,
     "Begin and end a fragment shader's interlock once on every path", .run = dedupe_interlocks},
};

const PassGroup hlsl_passes = {"Legalization of HLSL", passes, COUNT_OF(passes)};
