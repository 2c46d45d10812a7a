/* What the reader's files share: reader.c (the module and its globals), read_operands.c,
 * read_annotations.c, read_functions.c and read_tensor_graphs.c. */
#pragma once

#include "ir/debug_info.h"
#include "ir/grammar.h"
#include "ir/type.h"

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

    IdSlot *slots;          /* by id, or by hash where ids are sparse */
    uint32_t last_dense_id; /* 0 where they are */
    uint32_t *sparse_ids;   /* then the id in each slot */
    uint32_t sparse_count, sparse_capacity;
    uint32_t awaited_count;
    VEC(ForwardUse) forward_uses;
    VEC(PendingAnnotation) annotations;
    uint32_t applied_count; /* of those */
    size_t expansion;       /* what decoration groups and parallel edges have added */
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
_Noreturn void reader_fail_opcode(Reader *r);
void reader_init_ids(Reader *r);
IdSlot *reader_sparse_slot(Reader *r, uint32_t id); /* it also refuses an id out of range */
void reader_expand(Reader *r, size_t count);
void reader_check_visible(Reader *r, const IdSlot *slot, uint32_t id); /* as an operand */
void reader_check_awaited(Reader *r, const IdSlot *slot); /* by the current instruction */

/* Makes the instruction there the current one. */
static inline void reader_seek(Reader *r, uint32_t at)
{
    const uint32_t *first = r->words + at;
    r->at = at;
    r->entry = grammar_opcode(*first & SpvOpCodeMask);
    r->next = first + 1;
    r->end = first + (*first >> SpvWordCountShift);
    if (!r->entry || (r->entry->flags & OPCODE_FOREIGN))
        reader_fail_opcode(r);
}

static inline IdSlot *reader_slot(Reader *r, uint32_t id)
{
    return id - 1 < r->last_dense_id ? &r->slots[id] : reader_sparse_slot(r, id);
}

/* Whether the grammar's id_words tells all about the rest of the instruction. */
static inline bool has_plain_operands(const Reader *r, const GrammarEntry *entry)
{
    return r->end - r->next >= entry->least && r->end - r->next <= entry->most;
}

static inline uint32_t read_word(Reader *r)
{
    if (r->next == r->end)
        reader_fail(r, FAILURE_INPUT, "an operand is missing");
    return *r->next++;
}

static inline void read_end(Reader *r)
{
    if (r->next != r->end)
        reader_fail(r, FAILURE_INPUT, "it has more operands than it takes");
}

/* An id whose definition came earlier. */
static inline Inst *read_defined(Reader *r)
{
    uint32_t id = read_word(r);
    IdSlot *slot = reader_slot(r, id);
    if (!slot->def || slot->state != ID_PLAIN)
        reader_check_visible(r, slot, id);
    return slot->def;
}

static inline Inst *read_type(Reader *r)
{
    Inst *type = read_defined(r);
    if (!inst_is_type(type))
        reader_fail(r, FAILURE_INPUT, "id %%%u is not a type", r->next[-1]);
    return type;
}

/* An id that is not defined yet. */
static inline IdSlot *read_result(Reader *r)
{
    IdSlot *slot = reader_slot(r, read_word(r));
    if (slot->def)
        reader_check_awaited(r, slot);
    return slot;
}

const char *read_string(Reader *r);
void reader_link(Reader *r, Operand *operand, uint32_t id);
void reader_resolve_forward_uses(Reader *r);
void reader_skip_literals(Reader *r, const OperandSpec *specs);

/* Makes the rest of the current instruction the operands of a new one. */
Inst *read_operands(Reader *r, Inst *type, const OperandSpec *specs, bool is_weak);
/* Reads the whole current instruction, and gives the slot of its result id, if any. */
Inst *read_inst(Reader *r, IdSlot **slot);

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
void read_operation(Reader *r);                   /* an OPCODE_OPERATION, in a block */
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
