/* SPIRV-Tools, for code that runs in a context: failures unwind, and text lands in the arena. */
#pragma once

#include "plugin/library/input.h"
#include "spv_io/text_forms.h"

#define NEWEST_ENV "spv1.6"

Words tools_assemble(Context *context, const char *env, Text assembly);
const char *tools_disassemble(Context *context, const uint32_t *words, size_t count);

/* The validator's objection, on one line; NULL if it has none. */
const char *tools_validate(Context *context, const char *env, unsigned relaxed_rules,
                           const uint32_t *words, size_t count);
