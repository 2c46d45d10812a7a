/* The passes that fit a stage to its neighbours in a pipeline. Each file says what its pass does.
 */
#pragma once

#include "passes/pass.h"

void remove_unread_outputs(const PassRun *run);
