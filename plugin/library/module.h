/* Prepared modules, beyond what the public API offers: for files, and for values as text. */
#pragma once

#include "plugin/library/result.h"

/* As spvkiln_module_create, from a run of that pipeline. The module takes over `shared`. */
spvkiln_module *module_from_result(const spvkiln_pipeline *pipeline, spvkiln_result *shared);

/* As spvkiln_module_specialize, with the argument of --specialize. */
spvkiln_result *specialize_with_settings(const spvkiln_module *module, const char *settings);
