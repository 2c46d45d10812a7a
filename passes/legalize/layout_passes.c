#include "passes/pass.h"

const PassGroup layout_passes = {"Legalization of types and layout", NULL, 0};
