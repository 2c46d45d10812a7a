/* The graph as text, for people: what --print-ir shows. Nothing reads it back. */
#pragma once

#include "ir/ir.h"

/* The text lives in the module's arena. An instruction keeps its number from pass to pass. */
char *print_module(Module *module);
