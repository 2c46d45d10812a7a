/* The last step of --canonicalize-entry-point-io. */
#pragma once

#include "rewrite/ports.h"

/* Gives each member of a user's struct its own variable, at the location that it had. */
void flatten_ports(Ports *ports);
