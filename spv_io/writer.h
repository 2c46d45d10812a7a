#pragma once

#include "ir/ir.h"

/* Writes a module with dense ids, into the context's arena. It may be written again later. */
WordList write_module(Module *module);

/* The same, but `first` get the ids 1, 2, ... in order. Each must be something that is written. */
WordList write_module_numbered(Module *module, const InstList *first);
