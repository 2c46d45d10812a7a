#include "passes/pass.h"

const PassGroup module_passes = {"Module clean-up", NULL, 0};
