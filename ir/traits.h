/* What instructions do besides giving a result. The grammar does not say, so this is our own
 * table; an opcode that it lacks is taken to do everything. */
#pragma once

#include "ir/grammar.h"
#include "ir/ir.h"

typedef enum Trait {
    TRAIT_LISTED = 1 << 0,
    TRAIT_READS = 1 << 1,       /* the result depends on memory or other state that changes */
    TRAIT_WRITES = 1 << 2,      /* has an effect, so it stays even if its result is unused */
    TRAIT_CONVERGENT = 1 << 3,  /* depends on which invocations execute it together */
    TRAIT_DERIVATIVE = 1 << 4,  /* convergent only in that it needs the whole quad */
    TRAIT_GUARDED = 1 << 5,     /* costly or undefined for some operands: never speculated */
    TRAIT_COMMUTATIVE = 1 << 6, /* in its two operands */
    TRAIT_LANEWISE = 1 << 7,    /* lane i of the result needs only lane i of vector operands */
    TRAIT_TERMINATOR = 1 << 8,
    TRAIT_BUFFERS_ONLY = 1 << 9, /* it reads or writes an image, which only a buffer may alias */
    TRAIT_BY_OPERANDS = 1 << 10, /* the opcode alone does not tell: ask inst_traits */

    TRAITS_UNKNOWN = TRAIT_READS | TRAIT_WRITES | TRAIT_CONVERGENT | TRAIT_GUARDED,
} Trait;

#define TRAIT_TABLE_SIZE 6144
extern const uint16_t opcode_trait_table[TRAIT_TABLE_SIZE];

static inline uint32_t opcode_traits(uint32_t opcode)
{
    uint32_t traits = opcode < TRAIT_TABLE_SIZE ? opcode_trait_table[opcode] : 0;
    return traits ? traits : TRAITS_UNKNOWN;
}

uint32_t traits_by_operands(const Inst *inst);

/* Volatile loads aside: those are a property of the memory. */
static inline uint32_t inst_traits(const Inst *inst)
{
    uint32_t traits = opcode_traits(inst->opcode);
    return traits & TRAIT_BY_OPERANDS ? traits_by_operands(inst) : traits;
}

static inline bool opcode_divides_integers(SpvOp opcode)
{
    return opcode >= SpvOpUDiv && opcode <= SpvOpSMod && opcode != SpvOpFDiv;
}

static inline bool opcode_shifts(SpvOp opcode)
{
    return opcode >= SpvOpShiftRightLogical && opcode <= SpvOpShiftLeftLogical;
}

static inline bool opcode_has_bit_field(SpvOp opcode)
{
    return opcode >= SpvOpBitFieldInsert && opcode <= SpvOpBitFieldUExtract;
}

static inline bool opcode_converts_to_integer(SpvOp opcode) /* from a float */
{
    return opcode == SpvOpConvertFToS || opcode == SpvOpConvertFToU;
}

/* Its first operands are a pointer, a scope and memory semantics. */
static inline bool opcode_is_atomic(SpvOp opcode)
{
    return (opcode >= SpvOpAtomicLoad && opcode <= SpvOpAtomicXor) ||
           opcode == SpvOpAtomicFAddEXT || opcode == SpvOpAtomicFMinEXT ||
           opcode == SpvOpAtomicFMaxEXT;
}

static inline bool emits_vertex(const Inst *inst)
{
    return inst->opcode == SpvOpEmitVertex || inst->opcode == SpvOpEmitStreamVertex;
}

static inline ExtSet inst_ext_set(const Inst *inst)
{
    return inst_is_ext(inst) ? (ExtSet)inst_arg(inst, 0)->ext_set : EXT_NONE;
}

/* The instruction's number in GLSL.std.450, or GLSLstd450Bad. Its arguments start at operand 2. */
static inline enum GLSLstd450 inst_glsl_op(const Inst *inst)
{
    return inst_ext_set(inst) == EXT_GLSL ? (enum GLSLstd450)inst_literal(inst, 1) : GLSLstd450Bad;
}

/* Modf and Frexp, which store a second result through their last operand. */
static inline bool has_result_pointer(const Inst *inst)
{
    return inst_glsl_op(inst) == GLSLstd450Modf || inst_glsl_op(inst) == GLSLstd450Frexp;
}
