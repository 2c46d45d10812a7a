#include "passes/pass.h"

const PassGroup specialize_passes = {"Specialization constants", NULL, 0};
