/* Splits inputs and outputs into several variables. */
#pragma once

#include "rewrite/ports.h"

/* Gives each member of a user's struct its own variable, at the location that it had. */
void flatten_ports(Ports *ports);
/* The same for each element of a user's array and each column of a matrix. Both add every piece
 * to `ports->all`, also one that they split again. */
void scalarize_ports(Ports *ports);
