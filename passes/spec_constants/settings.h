/* The "ID:VALUE" lists of the specialization flags. A value stays text until the type of its
 * constant says how to read it. */
#pragma once

#include "ir/ir.h"

typedef struct Setting {
    uint32_t id;
    const char *value; /* not terminated */
    uint32_t length;
} Setting;

/* Reads the next pair and moves *text past it. Pairs are separated by commas or white space. False
 * at the end of the list or at a malformed pair. */
bool setting_next(const char **text, Setting *setting);
bool settings_are_well_formed(const char *text);
/* False if the value is none of that scalar type. */
bool setting_bits(const Setting *setting, const Inst *type, uint64_t *bits);
