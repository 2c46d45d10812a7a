/* What the passes that stop writing outputs share. */
#pragma once

#include "rewrite/ports.h"

/* Whether more than the next stage's locations decides if the output matters: transform feedback
 * captures it other than by members of its record, or it has a value for each view. */
bool output_is_seen_elsewhere(const Port *port);

/* Deletes the port's stores, but for those with `must_stay`, which has an entry for each access.
 * They also stay wherever this stage reads the output back, or one is volatile. */
void delete_output_stores(Module *module, const Port *port, const bool *must_stay);
