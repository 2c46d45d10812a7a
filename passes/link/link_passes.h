/* The passes that fit a stage to its neighbours in a pipeline. Each file says what its pass does.
 */
#pragma once

#include "passes/pass.h"

void remove_unread_outputs(const PassRun *run);

void analyze_live_input(const PassRun *run);
void eliminate_dead_output_stores(const PassRun *run);
bool accepts_live_lists(const char *argument);
/* Whether, given these lists, that pass keeps the stores to a location or a builtin. */
bool lists_keep_location(const char *lists, uint32_t location);
bool lists_keep_builtin(const char *lists, SpvBuiltIn builtin);

void eliminate_dead_input_components(const PassRun *run);
void eliminate_dead_output_components(const PassRun *run);
bool accepts_any_stage(const char *argument);
