/* The Input and Output variables as --canonicalize-entry-point-io sees them: which must stay
 * directly accessed, which parts each entry point touches, and how the others leave the code. */
#pragma once

#include "analysis/call_graph.h"
#include "ir/type.h"
#include "rewrite/interface.h"
#include "rewrite/thread.h"

/* A use of a pointer into a port, other than a chain or a copy. */
typedef struct Access {
    Inst *user;
    uint32_t member; /* of the port's record, or WHOLE_VARIABLE */
} Access;

typedef struct Port {
    Inst *variable;
    VEC(EntryPoint *) entries; /* those that list it */
    VEC(Access) accesses;
    bool is_direct;
    bool is_arrayed;
    /* The struct that it holds, behind any per-vertex array. NULL if it holds none, or if the
     * stages that share it disagree about that array. */
    Inst *record;
    Inst *shadow; /* of an output */
} Port;

typedef struct Ports {
    Module *module;
    VEC(Port *) all;
    CallGraph *calls;
    Map by_variable;
    Map touches;     /* by function */
    Map plain_types; /* see plain_type */
} Ports;

/* --- io_ports.c --- */

/* Refuses a user variable without a location. */
Ports ports_find(Module *module);

/* The inputs that a call tree reads and the outputs that it writes, for part_is_touched. */
Map touched_parts(const Ports *ports, Function *root);
/* `member` is one of the port's record. WHOLE_VARIABLE asks whether any part is. */
bool part_is_touched(const Map *touched, const Port *port, uint32_t member);
/* Whether the function itself touches a port that need not be direct. */
bool touches_movable_port(const Ports *ports, const Function *function);

static inline bool port_is_input(const Port *port)
{
    return variable_storage(port->variable) == SpvStorageClassInput;
}

/* Whether a member has a transform feedback offset. */
static inline bool member_is_captured(const Inst *record, uint32_t member)
{
    return record->members[member].has_offset &&
           (record->flags & (STRUCT_EXPLICIT_LAYOUT | STRUCT_XFB_OFFSETS));
}

/* --- io_values.c --- */

/* The type without the decorations that only interfaces may have. */
Inst *plain_type(Ports *ports, Inst *type);

/* A one-word SampleMask travels as a uint. */
bool port_is_mask_word(const Port *port);
Inst *load_mask_word(Builder *b, Builtin mask);
void store_mask_word(Builder *b, Builtin mask, Inst *word);

/* Makes the code use a Private variable in place of an output. */
void shadow_output(Ports *ports, Port *port);
/* Makes the code use a threaded value in place of an input. */
void thread_input(Ports *ports, Port *port, Threader *threader);

/* --- io_flatten.c --- */

/* Gives each member of a user's struct its own variable, at the location that it had. */
void flatten_ports(Ports *ports);
