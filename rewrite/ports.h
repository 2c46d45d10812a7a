/* Takes Input and Output variables ("ports") out of a shader's code.
 *
 * ports_find tells which parts of each port an entry point touches, and which ports are "direct":
 * the code must go on accessing those itself, as it must a volatile input or a mesh shader's
 * outputs. Any other input can become a value, and any other output a Private variable. */
#pragma once

#include "analysis/call_graph.h"
#include "ir/type.h"
#include "rewrite/interface.h"
#include "rewrite/thread.h"

/* A use of a pointer into a port, other than a chain or a copy. */
typedef struct Access {
    Inst *user;
    uint32_t member; /* of the port's record, or WHOLE_VARIABLE */
    Inst *head;      /* what uses the variable itself on the way there: a chain, a copy or `user` */
} Access;

typedef struct Port {
    Inst *variable;
    VEC(EntryPoint *) entries; /* those that list it */
    VEC(Access) accesses;
    bool is_direct;
    bool is_arrayed;
    /* The type that it holds, behind any per-vertex array. NULL if the stages that share it
     * disagree about that array. */
    Inst *contents;
    Inst *record; /* `contents` if that is a struct, else NULL */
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

/* --- ports.c --- */

/* Finds the ports that the entry points list. It changes nothing and refuses nothing. */
Ports ports_survey(Module *module);
/* Leaves loads and stores as the only ways to move a whole value to or from a port. */
void split_interface_copies(Module *module);
/* ports_survey for a pass that moves ports. It first updates the interfaces and splits the copies,
 * and refuses a user variable without a location. */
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

/* --- port_values.c --- */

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
