/* The SPIR-V grammar, as tables that generate_grammar.py makes from the installed headers. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum OperandClass {
    OPERAND_END,
    OPERAND_ID, /* with the `kind` Scope if it gives one */
    OPERAND_WORD,
    OPERAND_STRING,
    OPERAND_NUMBER, /* as wide as the result type: the rest of the instruction */
    OPERAND_ENUM,   /* one enumerant of `kind`, then its parameters */
    OPERAND_MASK,   /* bits of `kind`, then each bit's parameters */
    OPERAND_ID_ID,
    OPERAND_ID_WORD,
    OPERAND_EXT_OPCODE,  /* the rest follows that extended instruction */
    OPERAND_SPEC_OPCODE, /* the rest follows that opcode */
} OperandClass;

typedef enum Quantifier {
    QUANTIFIER_ONE,
    QUANTIFIER_OPTIONAL,
    QUANTIFIER_ANY
} Quantifier;

/* An element of a list that OPERAND_END closes. */
typedef struct OperandSpec {
    uint8_t operand_class, quantifier, kind;
} OperandSpec;

enum {
    OPCODE_HAS_TYPE = 1 << 0,
    OPCODE_HAS_RESULT = 1 << 1,
    OPCODE_DECLARES_TYPE = 1 << 2,
    OPCODE_DECLARES_CONSTANT = 1 << 3,
    OPCODE_ONLY_IDS = 1 << 4,
    /* Parts of a module that the graph has no place for: continued and conditional instructions,
     * and inline assembly. They count as outside the grammar. */
    OPCODE_FOREIGN = 1 << 5,
    /* Arithmetic, a memory access or the like: it stands in a block, and shapes nothing. */
    OPCODE_OPERATION = 1 << 6,
};

/* An opcode, an extended instruction or an enumerant. It holds offsets, not pointers, so that
 * loading the library relocates nothing. */
typedef struct GrammarEntry {
    uint32_t value;
    uint32_t name;
    uint16_t operands; /* those after the result type and id */
    uint16_t capabilities, extensions;
    uint8_t version; /* the minor version that made it core, or GRAMMAR_NOT_CORE */
    uint8_t flags;
    /* With from `least` to `most` operand words, each is an id or a literal by its position alone,
     * and needs no decoding. Bit i says that word i is an id; the last bit stands for the rest. */
    uint16_t least, most;
    uint32_t id_words;
} GrammarEntry;

#define GRAMMAR_NOT_CORE 0xFF

/* The extended instruction sets that we tell apart. */
typedef enum ExtSet {
    EXT_NONE,
    EXT_GLSL,
    EXT_SHADER_DEBUG, /* NonSemantic.Shader.DebugInfo */
    EXT_OPENCL_DEBUG, /* OpenCL.DebugInfo.100 */
    EXT_TRINARY_MINMAX,
    EXT_NON_SEMANTIC,
    EXT_OTHER,
} ExtSet;

#define GRAMMAR_OPCODE_LIMIT 16384
extern const GrammarEntry grammar_entries[];
extern const uint16_t grammar_opcode_entries[GRAMMAR_OPCODE_LIMIT]; /* 0 for none */
extern const OperandSpec grammar_operand_lists[];

static inline const GrammarEntry *grammar_opcode(uint32_t opcode)
{
    uint32_t at = opcode < GRAMMAR_OPCODE_LIMIT ? grammar_opcode_entries[opcode] : 0;
    return at ? &grammar_entries[at] : NULL;
}

static inline const OperandSpec *grammar_operands(const GrammarEntry *entry)
{
    return &grammar_operand_lists[entry->operands];
}

/* A kind is a sorted run of entries: an operand kind ("Decoration") or an extended instruction
 * set ("GLSL.std.450"). 0 stands for none. */
uint8_t grammar_kind(const char *name);
const char *grammar_kind_name(uint8_t kind);
const GrammarEntry *grammar_find(uint8_t kind, uint32_t value);

const char *grammar_name(const GrammarEntry *entry);
const char *opcode_name(uint32_t opcode);
const char *enumerant_name(const char *kind, uint32_t value); /* "?" if it is unknown */

/* Any one of these enables the entry; for a capability, these are the ones that it implies. */
const uint32_t *grammar_capabilities(const GrammarEntry *entry, uint32_t *count);
const char *grammar_extension(const GrammarEntry *entry, uint32_t i); /* NULL past the last */

ExtSet ext_set_from_name(const char *name);

/* For the generated tables. */
typedef struct GrammarKind {
    uint32_t name;
    uint16_t first, count;
} GrammarKind;

extern const GrammarKind grammar_kinds[];
extern const uint32_t grammar_kind_count;
extern const uint32_t grammar_word_lists[]; /* each a count, then that many words */
extern const char grammar_names[];
