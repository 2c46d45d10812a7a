/* Capabilities that a module has without naming them: one that declares only Geometry, as geometry
 * shaders often do, has Shader too. */
#pragma once

#include "ir/ir.h"

bool module_implies_capability(const Module *module, SpvCapability capability);

/* Whether its control flow must be structured. */
static inline bool module_is_shader(const Module *module)
{
    return module_implies_capability(module, SpvCapabilityShader);
}
