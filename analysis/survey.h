/* Facts about a whole module, found in one look at its declarations. Most say that something rare
 * is absent, which lets questions be answered, and whole steps be skipped, at no cost. */
#pragma once

#include "ir/ir.h"

typedef struct Survey {
    Module *module;
    WordList stages;  /* the execution models that the code may run in, each once */
    bool has_private; /* variables */
    bool has_images;
    bool has_qualifiers; /* Volatile or Coherent, on a variable, a member or a parameter */
    bool has_overlapping_workgroup_blocks;
    bool has_pointer_initializers; /* a global variable starts out pointing to another */
    bool has_asked_for_helpers, are_helpers_heard; /* private to helpers_are_heard */
} Survey;

Survey survey_module(Module *module);

/* Whether what a fragment's helper invocation computes may reach a real one, as it does through a
 * derivative or a subgroup operation. The first call may look at all the code. */
bool helpers_are_heard(Survey *survey);
