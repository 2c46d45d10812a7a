/* Finds and loads the bridge to SPIRV-Tools, once a process, when something first needs it. */
#pragma once

#include "validate/bridge/bridge.h"

/* NULL if it cannot be loaded; load_bridge_error then says why. Safe under threads. */
const Bridge *load_bridge(void);
const char *load_bridge_error(void);
