/* Retype: gives memory and values other types, and mends every access to them.
 *
 *     float a[4];             struct { float elements[4]; } a;
 *     x = a[i];         =>    x = a.elements[i];
 *
 * A pass states its policy as two mappings from old types to new, one for memory and one for
 * values. A new type must have the old one's shape, except that layout and integer signedness
 * may differ, an integer may stand for a boolean, a scalar may be held in an array, and the pass
 * may declare two changes: a "box" is a struct around the old type (retype_box), and members may
 * move or go (retype_members). Members that stand for nothing old are "filler". Index paths and
 * conversions follow from those shapes.
 *
 * Variables keep their identity, so names, decorations and interfaces stay right. A function
 * that is given pointers of different new types is tailored. Untyped pointers, and instructions
 * that we do not know, go on seeing the old types. Linear in the module and in what is
 * converted.
 *
 * Ray and task payloads keep their types whatever the policy says: the shader at the other end
 * is rewritten apart, and the two must still agree. */
#pragma once

#include "ir/builder.h"
#include "ir/walk.h"
#include "rewrite/layout.h"

typedef struct Retype Retype;

/* A mapping does not look behind pointers, and must give the same answer when asked again. */
typedef struct RetypePolicy {
    /* What memory that held `type` holds now. `origin` is its variable, or else a pointer type.
     * NULL: memory follows `value`. */
    Inst *(*memory)(Retype *r, const Inst *origin, SpvStorageClass storage, Inst *type);
    /* What an aggregate value becomes. NULL: values keep their types. It is asked after `memory`
     * has seen every variable. */
    Inst *(*value)(Retype *r, Inst *type);
    bool not_only_memory;  /* there may be work even if no memory gets a new type */
    bool boxes_are_values; /* a pointer to a box stays one; else it moves on to the contents */
    bool tolerant;         /* pointers and images that cannot be made to agree are left */
} RetypePolicy;

struct Retype {
    Module *module;
    const RetypePolicy *policy;
    void *data; /* the policy's */
    Layouts layouts;

    /* The rest is private. */
    Map shapes, values, pointers, old_pointees, constants, matches, derived;
    InstNotes old_types;
    uint64_t parts_left;
    bool has_filler, changed;
};

void retype_module(Module *module, const RetypePolicy *policy, void *data);

/* The same value in a type that differs only in layout or signedness. */
Inst *convert_value(Builder *b, Inst *value, Inst *type);

/* Lets the writer leave out old types, which may be illegal even when nothing uses them. */
void release_old_types(Module *module);

/* For a policy. Each takes a struct that the policy has just made. */

/* Member 0 of `box` holds the old value. Any other members are filler, which is never accessed. */
void retype_box(Retype *r, Inst *box);

#define MEMBER_DROPPED UINT32_MAX

/* Member i of the old struct, which had `count`, is member places[i] of `type` or is dropped; with
 * NULL, it keeps its place. Members that none maps to are filler. */
void retype_members(Retype *r, Inst *type, const uint32_t *places, uint32_t count);
