/* The entries of the installed grammar that ir/decorations.c has no row for. */
#pragma once

/* Calls `found` with each one's name. `kind` is Decoration, MemoryAccess or ImageOperands. */
void list_pinning(const char *kind, void (*found)(const char *name, void *data), void *data);
