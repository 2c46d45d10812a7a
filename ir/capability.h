/* A module's capabilities. Declaring one also declares those that it builds on: a module that names
 * only Geometry, as geometry shaders often do, has Shader too. No rule of SPIR-V tells the two ways
 * apart, so there is one question to ask. What is implied is worked out as each is declared. */
#pragma once

#include "ir/grammar.h"
#include "ir/ir.h"

const GrammarEntry *capability_entry(uint32_t capability); /* NULL outside the grammar */

/* Declared or implied. */
bool module_has_capability(const Module *module, SpvCapability capability);
/* Declares it, unless it is declared already. */
void module_add_capability(Module *module, SpvCapability capability);
/* What it implied stays only if something else declares or implies that. */
void module_remove_capability(Module *module, SpvCapability capability);
/* Declares these in place of all others. */
void module_set_capabilities(Module *module, WordList capabilities);

/* Whether its control flow must be structured. */
static inline bool module_is_shader(const Module *module)
{
    return module_has_capability(module, SpvCapabilityShader);
}
