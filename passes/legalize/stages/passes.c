#include "passes/legalize/stages/stages_passes.h"

static bool accepts_depth_range(const char *argument)
{
    DepthRange range;
    return parse_depth_range(argument, &range);
}

static const Pass passes[] = {
    {"--flip-y", NULL, "Negate the position's y where it leaves the stage", .run = flip_y,
     .properties = PASS_CHANGES_INTERFACE},
    {"--clamp-frag-depth", "MIN,MAX", "Clamp the depth that a shader writes (default 0,1)",
     .run = clamp_frag_depth, .accepts = accepts_depth_range},
    {"--lower-demote", NULL, "Emulate demotion to a helper: mask later writes, and kill at the end",
     .run = lower_demote},
};

const PassGroup stages_passes = {"Emulation of pipeline state and features", passes,
                                 COUNT_OF(passes)};
