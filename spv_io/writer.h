#pragma once

#include "ir/ir.h"

/* Writes a module with dense ids, into the context's arena. The graph stays as it was. */
WordList write_module(Module *module);

/* The same, but `first` get the ids 1, 2, ... in order. A NULL there leaves its id unused. */
WordList write_module_numbered(Module *module, const InstList *first);
