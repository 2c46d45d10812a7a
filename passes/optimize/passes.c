#include "passes/pass.h"

const PassGroup optimize_passes = {"Optimization", NULL, 0};
