/* The parts of --legalize-hlsl around the optimizer. */
#pragma once

#include "base/map.h"
#include "ir/builder.h"

/* Repairs the forms that inlining and promotion uncover but do not mend. Returns whether anything
 * changed; pointer types may then need fix_storage_class. */
bool repair_hlsl_forms(Module *module);
/* Lets the optimizer promote the locals that image atomics point at. */
void address_images_of_atomics(Module *module);
/* The last resort for local arrays of resources that are indexed at run time. Call it once. */
bool copy_indexed_arrays(Module *module);
/* Replaces a phi or select of resources, with those that feed it, if one descriptor or array holds
 * all the options. `is_seen` spares later calls the same work. */
bool resolve_resource_choice(Inst *first, Map *is_seen);
/* Puts each phi or select of aggregates that hold resources in a local, for the optimizer to split.
 */
bool spill_aggregate_choices(Module *module);
bool inst_is_choice(const Inst *inst);
/* Leaves one begin and one end of the fragment interlock on every path. */
void place_interlocks(Module *module);

/* Images that are passed on as another format get an OP_IMAGE_CAST. */
void cast_images_of_other_formats(Module *module);
Inst *without_image_casts(Inst *value);
bool bypass_image_cast(Inst *cast); /* for the users that take any format */

/* An instruction that Vulkan does not allow, and why. */
typedef struct Fault {
    Inst *inst; /* NULL: there is none */
    const char *reason;
} Fault;

Fault find_hlsl_fault(Module *module);
/* Whether values of the type cannot be stored, chosen or put into composites. */
bool type_is_resource(const Module *module, const Inst *type);
bool resource_choice_is_illegal(const Inst *choice);
bool call_is_illegal(const Inst *call);
const char *offset_fault(const Inst *inst); /* the reason, or NULL */

/* For the optimizer's Legality. */
Map functions_to_inline(Module *module);
bool may_need_unrolling(const Block *block);
/* Asks for each loop whose counter may be behind a fault to be unrolled, from the inside out.
 * Returns whether there was one that had no hint yet. */
bool hint_loops_around_faults(Module *module);

typedef struct NamedRead {
    Inst *load; /* weak */
    const char *name;
} NamedRead;

/* Locals leave no trace once they are promoted, so ask before. */
typedef struct SourceNames {
    const Inst *unassigned; /* a buffer that is read and never written */
    VEC(NamedRead) reads;   /* of resources, from the source's own variables */
} SourceNames;

SourceNames find_source_names(Module *module);
/* Names the source variable and the resources involved. */
_Noreturn void refuse_hlsl_fault(Module *module, Failure failure, Fault fault,
                                 const SourceNames *names);

#define INTERPOLANT 2 /* the operand of an InterpolateAt* instruction */

bool inst_is_interpolation(const Inst *inst);
