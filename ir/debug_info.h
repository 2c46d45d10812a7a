/* Debug information inside functions, for OpLine and both DebugInfo sets.
 *
 * Lines and scopes are an instruction's Location. DebugDeclare, DebugValue and
 * DebugFunctionDefinition are records: weak instructions that hang on the instruction after them,
 * and pass to the next one when that moves or dies. No pass sees either. */
#pragma once

#include "ir/ir.h"

/* Immutable and shared. */
struct Location {
    Inst *file; /* OpLine's, or NULL */
    uint32_t line, column;
    Inst *debug_line;  /* a weak DebugLine in no block, or NULL */
    Inst *debug_scope; /* a weak DebugScope in no block, or NULL */
};

/* Instruction numbers, the same in both sets. */
typedef enum DebugOp {
    DEBUG_INFO_NONE = 0,
    DEBUG_GLOBAL_VARIABLE = 18,
    DEBUG_FUNCTION = 20,
    DEBUG_SCOPE = 23,
    DEBUG_NO_SCOPE = 24,
    DEBUG_INLINED_AT = 25,
    DEBUG_LOCAL_VARIABLE = 26,
    DEBUG_DECLARE = 28,
    DEBUG_VALUE = 29,
    DEBUG_FUNCTION_DEFINITION = 101,
    DEBUG_LINE = 103,
    DEBUG_NO_LINE = 104,
    DEBUG_ENTRY_POINT = 107,
    DEBUG_NOT_DEBUG = -1,
} DebugOp;

/* Operands of DebugDeclare and DebugValue. Indexes into the source variable follow. */
enum {
    RECORD_LOCAL = 2,
    RECORD_SUBJECT = 3,
    RECORD_EXPRESSION = 4,
    RECORD_INDEXES = 5
};

DebugOp inst_debug_op(const Inst *inst);

/* A list of records is a ring through `next`, held by its last record. */
Inst *records_join(Inst *earlier, Inst *later);
Inst *records_append(Inst *list, Inst *record);

static inline Inst *record_first(Inst *list)
{
    return list ? list->next : NULL;
}

static inline Inst *record_next(const Inst *list, const Inst *record)
{
    return record == list ? NULL : record->next;
}

/* Drops every location and record. */
void module_strip_locations(Module *module, bool lines, bool debug_info);
