/* A folder of modules that the driver gets in place of the application's. */
#pragma once

#include "plugin/layer/log.h"

/* Fails if the folder cannot be read, or holds a module whose name no hash would find. */
void check_replacements(Context *context, const char *folder);

/* Whether the folder has a file for the shader. If so, this sets its output or its error. */
bool load_replacement(const char *folder, Shader *shader);
