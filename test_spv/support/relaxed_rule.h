#pragma once

/* The validator's rule that `flag` relaxes, as bridge.h numbers them; 0 for any other flag. */
unsigned relaxed_rule(const char *flag);
