/* Builds the code that moves inputs and outputs between a stage and a buffer of records. */
#pragma once

#include "vk_runner/shaders/shaders.h"

typedef struct {
    Builder b;
    const Interface *interface; /* of the module under test */
    Inst *buffer;
    Inst *record_start;     /* the word at which the current record starts */
    Map twins;              /* that module's variable -> the generated shader's */
    uint32_t twin_vertices; /* the length of a twin that is an array over vertices */
} Records;

/* In these three, `vertex` indexes an array over vertices, and is NULL where there is none. */
Inst *build_varying_pointer(Builder *b, Inst *variable, const Varying *varying, Inst *vertex);
Inst *build_twin_pointer(Records *r, const Varying *varying, Inst *vertex);
/* Copies an input from the current record to its twin. */
void supply_varying(Records *r, const Varying *input, Inst *vertex);

/* These take a scalar or a vector. A boolean is the lowest bit of a word. */
void store_in_record(Records *r, Inst *value, uint32_t offset);
Inst *load_from_record(Records *r, Inst *type, uint32_t offset);
/* Between the current record, from `offset` on, and a variable of the parcel's type. */
void store_parcel(Records *r, Inst *variable, const Parcel *parcel, uint32_t offset);
void load_parcel(Records *r, Inst *variable, const Parcel *parcel, uint32_t offset);

/* For code that is added to the module under test: its entry point's builtins, declared if need be.
 */
Inst *build_input(Records *r, SpvBuiltIn builtin, Inst *type);
Inst *build_id(Records *r, SpvBuiltIn builtin); /* a scalar, as an unsigned word */
/* Numbers the values of an identifier of three lanes, x first. */
Inst *build_position(Records *r, SpvBuiltIn builtin, const uint32_t extent[3]);
/* The function being built becomes the entry point, and calls the old one here. Wherever
 * that returns, all invocations then meet. */
void wrap_entry_point(Records *r);

Inst *build_times(Builder *b, Inst *value, uint32_t factor);
