/* What the writer's files share: writer.c (the module) and one write_*.c for each of its parts.
 *
 * Each section of the output has its own buffer, so a global can be written at the moment when
 * something first needs it. That puts operands before their users and leaves out what is unused,
 * in one walk. An instruction's note is its id.
 *
 * Writing leaves the graph as it was, so that passes may go on afterwards with the same result. The
 * few globals that only the output needs are made in a module of the writer's own. */
#pragma once

#include "base/map.h"
#include "ir/debug_info.h"
#include "ir/ir.h"
#include "ir/walk.h"

typedef enum Section {
    SECTION_PREAMBLE,
    SECTION_SOURCES,
    SECTION_NAMES,
    SECTION_PROCESSED,
    SECTION_DECORATIONS,
    SECTION_GLOBALS,
    SECTION_FUNCTIONS,
    SECTION_COUNT,
} Section;

/* A decoration with id operands. It waits until all that it could name has been written. */
typedef struct LateDecoration {
    uint32_t target, member;
    const Annotation *annotation;
} LateDecoration;

typedef struct OpenGlobal {
    Inst *inst;
    uint32_t next_operand;
} OpenGlobal;

typedef enum Progress {
    NUMBERED = 1,
    OPEN, /* it is being written, or is forward declared */
    WRITTEN,
} Progress;

typedef struct Writer {
    Module *module;
    Module *extras; /* for globals that `module` lacks; NULL until one is needed */
    WordList sections[SECTION_COUNT];
    uint32_t bound;
    Walk ids; /* each instruction's id, and its Progress */
    VEC(OpenGlobal) open_globals;
    InstList forward_pointers;
    bool writing_globals; /* then an operand that is not written yet is a forward reference */
    VEC(LateDecoration) late_decorations;
    Map debug_nones;          /* by import */
    Map switch_edges;         /* the first edge between a switch and each of its targets */
    Location global_location; /* in force at the end of each section */
    Location function_location;
} Writer;

void section_grow(Writer *w, WordList *section, uint32_t count);
_Noreturn void writer_fail_too_long(Writer *w, SpvOp opcode);

/* Starts an instruction, and returns the place for its other words. */
static inline uint32_t *begin_inst(Writer *w, Section s, SpvOp opcode, uint32_t operand_words)
{
    WordList *section = &w->sections[s];
    if (operand_words >= SpvOpCodeMask)
        writer_fail_too_long(w, opcode);
    if (section->capacity - section->count <= operand_words)
        section_grow(w, section, operand_words + 1);
    uint32_t *words = section->items + section->count;
    section->count += operand_words + 1;
    words[0] = (operand_words + 1) << SpvWordCountShift | (uint32_t)opcode;
    return words + 1;
}

/* The id of something that may be written later. */
static inline uint32_t number(Writer *w, Inst *inst)
{
    if (!walk_has(w->ids, inst))
        walk_set_number(w->ids, inst, w->bound++);
    return walk_number(w->ids, inst);
}

/* As require, but a pointer type that has only been declared forward may wait for its own turn. */
void write_pinned_global(Writer *w, Inst *inst);
/* Writes the pointer types that still wait. Call it after the last pinned global. */
void define_forward_pointers(Writer *w);

uint32_t require_unwritten(Writer *w, Inst *inst);

/* The id of an operand. A global is written first, if it has not been. */
static inline uint32_t require(Writer *w, Inst *inst)
{
    return walk_is_in_state(w->ids, inst, WRITTEN) ? walk_number(w->ids, inst)
                                                   : require_unwritten(w, inst);
}

void write_annotations(Writer *w, const Inst *inst);
void write_type_layout(Writer *w, const Inst *type); /* its stride, or all about its members */
void write_late_decorations(Writer *w);

/* The id of a result that is being written. */
static inline uint32_t define(Writer *w, Inst *inst)
{
    uint32_t id = number(w, inst);
    walk_set_state(w->ids, inst, WRITTEN);
    if (inst->annotations || (inst->flags & INST_DECORATION_FLAGS))
        write_annotations(w, inst);
    return id;
}

/* A type or constant with only literal operands: the module's if it has one, or else an extra. */
Inst *output_global(Writer *w, SpvOp opcode, Inst *type, const Arg *literals, uint32_t count);
/* What a debug instruction's operand means now: DebugInfoNone in place of what is gone. */
Inst *weak_operand(Writer *w, const Inst *user, Inst *def);
void write_line(Writer *w, Section s, Location *current, const Location *wanted);
void write_inst(Writer *w, Section s, Inst *inst);
void write_function(Writer *w, Function *function);
