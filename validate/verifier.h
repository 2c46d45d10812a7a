/* What the verifier's files share. Each check takes an instruction whose id operands are known to
 * be values, unless it says otherwise, and returns only if the instruction passes. */
#pragma once

#include "base/map.h"
#include "ir/type.h"
#include "ir/walk.h"
#include "validate/verify.h"

typedef struct Verifier {
    Module *module;
    bool shader;
    bool is_lenient; /* see verify_unmended_module */
    Walk defined;    /* on what the current function has defined so far */
    Map matching;    /* pairs of aggregate types that are known to match logically */
} Verifier;

#define REQUIRE(v, inst, condition, ...) \
    ((condition) ? (void)0 : inst_fail((v)->module, FAILURE_INPUT, inst, __VA_ARGS__))

/* For a check in an inner loop, whose message names `subject` at its one %s. Describing that in
 * here, on the way out, spares the loop from keeping its variables safe across a call. */
_Noreturn void verifier_fail_about(Verifier *v, const Inst *inst, const Inst *subject,
                                   const char *format);

#define REQUIRE_OF(v, inst, subject, condition, format) \
    ((condition) ? (void)0 : verifier_fail_about(v, inst, subject, format))

static inline Inst *operand_type(const Inst *inst, uint32_t i)
{
    return inst_arg(inst, i)->type;
}

static inline bool inst_is_value(const Inst *inst)
{
    return inst->type && inst->type->opcode != SpvOpTypeVoid && inst->opcode != SpvOpFunction;
}

/* A composite of one scalar type whose size only the driver may know. */
static inline bool type_is_cooperative(const Inst *type)
{
    return type->opcode == SpvOpTypeCooperativeMatrixKHR ||
           type->opcode == SpvOpTypeCooperativeMatrixNV || type->opcode == SpvOpTypeVectorIdEXT;
}

/* verify_globals.c. These take any operands. */
void verify_globals(Verifier *v);
void verify_variable(Verifier *v, const Inst *variable);

/* verify_inst.c. This one takes any operands. */
void verify_inst(Verifier *v, const Inst *inst);

/* The ways in which DXC lets two types differ where SPIR-V wants one. Only shaders have any. */
typedef enum Slack {
    SLACK_FORMAT = 1 << 0, /* two images differ in their format */
    SLACK_BOOL = 1 << 1,   /* a boolean meets the 32-bit integer that stands for it in a buffer */
    SLACK_BUFFER = 1 << 2, /* a buffer's block meets a pointer to that block */
} Slack;

bool types_match_logically(Verifier *v, const Inst *a, const Inst *b, uint32_t slack);
/* DXC stores, returns and constructs images as another format, which --legalize-hlsl repairs. */
bool differ_in_image_format(const Verifier *v, const Inst *a, const Inst *b);

/* Equal, or different only as verify.h allows. */
static inline bool types_agree(Verifier *v, const Inst *a, const Inst *b)
{
    return a == b || types_match_logically(v, a, b, 0);
}

/* Whether they are of a form that only verify_unmended_module accepts. */
static inline bool agree_leniently(Verifier *v, const Inst *a, const Inst *b, uint32_t slack)
{
    return v->is_lenient && v->shader && types_match_logically(v, a, b, slack);
}

/* verify_signature.c */
void verify_signature(Verifier *v, const Inst *inst);
void verify_glsl_signature(Verifier *v, const Inst *inst);

/* verify_composite.c */
void verify_construct(Verifier *v, const Inst *inst);
void verify_replicate(Verifier *v, const Inst *inst);
void verify_extract(Verifier *v, const Inst *inst);
void verify_insert(Verifier *v, const Inst *inst);
void verify_shuffle(Verifier *v, const Inst *inst);
void verify_access_chain(Verifier *v, const Inst *inst, uint32_t first_index);
void verify_matrix_arithmetic(Verifier *v, const Inst *inst);

/* verify_structure.c */
void verify_structure(Verifier *v, Function *function);

/* verify_debug.c. These take any operands. */
void verify_debug_inst(Verifier *v, const Inst *inst);
void verify_debug_info(Verifier *v);
