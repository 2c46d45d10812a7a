/* What the reader's files share: reader.c (the module and its globals), read_operands.c,
 * read_annotations.c, read_functions.c and read_tensor_graphs.c. */
#pragma once

#include "ir/debug_info.h"
#include "ir/grammar.h"
#include "ir/ir.h"

typedef enum IdState {
    ID_PLAIN,
    ID_AWAITED, /* a block or forward pointer that exists, but whose definition is still to come */
    ID_HIDDEN,  /* a label, group or debug record: defined, but never an operand */
} IdState;

typedef struct IdSlot {
    Inst *def;
    uint32_t annotations; /* its latest PendingAnnotation, counted from 1 */
    IdState state;
} IdSlot;

/* An annotation waits for its target, because it decides whether that can be interned. */
typedef struct PendingAnnotation {
    uint32_t at, previous;
    uint32_t target;
    uint32_t member; /* from OpGroupMemberDecorate, or NO_MEMBER */
} PendingAnnotation;

#define NO_MEMBER UINT32_MAX

typedef struct ForwardUse {
    Operand *operand;
    uint32_t id, at;
} ForwardUse;

typedef struct PendingPhi {
    Inst *phi;
    Block *block;
} PendingPhi;

typedef struct Reader {
    Module *module;
    const uint32_t *words;
    uint32_t word_count, bound;

    /* The current instruction. */
    uint32_t at;
    const GrammarEntry *entry;
    const uint32_t *next, *end; /* its words that are still to be read */

    IdSlot *slots;        /* by id, or by hash where ids are sparse */
    uint32_t *sparse_ids; /* then the id in each slot */
    uint32_t sparse_count, sparse_capacity;
    uint32_t awaited_count;
    VEC(ForwardUse) forward_uses;
    VEC(PendingAnnotation) annotations;
    size_t expansion; /* what decoration groups and parallel edges have added */
    const Location *location;

    Function *function;
    Block *block;
    uint32_t param_count;
    VEC(PendingPhi) phis;
    BlockList shared_continues; /* loops whose continue target is its own continue target too */
    Inst *last_variable;
    Inst *records; /* waiting for the next instruction */
    InstList calls;
    bool in_tensor_graph;
} Reader;

/* --- read_operands.c --- */

PRINTF_LIKE(3) _Noreturn void reader_fail(Reader *r, Failure failure, const char *format, ...);
void reader_seek(Reader *r, uint32_t at); /* makes the instruction there the current one */
void reader_init_ids(Reader *r);
IdSlot *reader_sparse_slot(Reader *r, uint32_t id);
void reader_expand(Reader *r, size_t count);

static inline IdSlot *reader_slot(Reader *r, uint32_t id)
{
    if (id - 1 >= r->bound - 1)
        reader_fail(r, FAILURE_INPUT, "id %u is outside the module's range of 1 to %u", id,
                    r->bound - 1);
    return r->sparse_ids ? reader_sparse_slot(r, id) : &r->slots[id];
}

static inline uint32_t read_word(Reader *r)
{
    if (r->next == r->end)
        reader_fail(r, FAILURE_INPUT, "an operand is missing");
    return *r->next++;
}

const char *read_string(Reader *r);
void read_end(Reader *r);
Inst *read_defined(Reader *r); /* an id whose definition came earlier */
Inst *read_type(Reader *r);
void reader_link(Reader *r, Operand *operand, uint32_t id);
void reader_resolve_forward_uses(Reader *r);
void reader_skip_literals(Reader *r, const OperandSpec *specs);

/* Makes the rest of the current instruction the operands of a new one. */
Inst *read_operands(Reader *r, Inst *type, const OperandSpec *specs, bool is_weak);
/* Reads the whole current instruction, and gives the slot of its result id, if any. */
Inst *read_inst(Reader *r, IdSlot **slot);
IdSlot *read_result(Reader *r); /* an id that is not defined yet */

/* --- read_annotations.c --- */

void read_annotation(Reader *r);
void reader_apply_annotations(Reader *r, IdSlot *slot);
void reader_check_annotation_targets(Reader *r);

static inline void reader_define(Reader *r, IdSlot *slot, Inst *inst)
{
    slot->def = inst;
    if (slot->annotations)
        reader_apply_annotations(r, slot);
}

/* --- read_functions.c --- */

void read_line(Reader *r);
void read_function_start(Reader *r);
void read_in_function(Reader *r);
void reader_separate_continue_targets(Reader *r); /* once the phis have their operands */

/* --- read_tensor_graphs.c --- */

static inline bool opcode_is_of_tensor_graph(uint32_t opcode)
{
    return opcode >= SpvOpGraphEntryPointARM && opcode <= SpvOpGraphEndARM;
}

void read_in_tensor_graphs(Reader *r);
void reader_check_tensor_graphs(Reader *r); /* once all operands are known */

/* --- reader.c --- */

void check_refers_to_globals(Module *module, const Inst *inst);
void reader_add_global(Reader *r, IdSlot *slot, Inst *inst);
