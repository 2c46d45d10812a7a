/* Walks over everything in a module, for the passes that treat all of it alike. */
#pragma once

#include "ir/ir.h"

/* Globals, functions, execution modes, parameters, labels, debug records and instructions, in the
 * order of the input. The visitor may delete what it is given, unless that is a record. */
void visit_insts(Module *module, void (*visit)(Inst *inst, void *data), void *data);

/* Keeps the names and decorations, of members too, for which keep(annotation, list, data) holds.
 * `list` is the head of the annotation's own list. */
typedef bool AnnotationTest(const Annotation *annotation, const Annotation *const *list,
                            void *data);
void filter_annotations(Module *module, AnnotationTest *keep, void *data);

void remove_extension(Module *module, const char *name);

uint64_t hash_text(uint64_t hash, const char *text);
