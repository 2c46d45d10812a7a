#include "passes/pass.h"

const PassGroup preset_passes = {"Legalization presets", NULL, 0};
