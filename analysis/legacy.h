/* Whether a shader may be on its way to ESSL 100 or GLSL 120. Those languages have no bit
 * operations and no min or max of integers, and ESSL 100 has no switch and no array values. The
 * optimizer brings nothing that a translator could not write in them into a shader that fits. */
#pragma once

#include "ir/ir.h"

/* The answer is found when it is first asked for, which in most modules is never. */
typedef struct LegacyFit {
    Module *module;
    bool is_known, fits;
    bool has_array_values; /* other than those that are loaded only to be taken apart */
    bool takes_arrays_apart;
} LegacyFit;

bool may_be_legacy_shader(LegacyFit *fit); /* in either language */
bool may_be_essl_100_shader(LegacyFit *fit);
