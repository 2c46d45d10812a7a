#include "passes/pass.h"

const PassGroup interface_passes = {"Legalization of interfaces and variables", NULL, 0};
