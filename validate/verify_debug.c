/* The debug instructions that inlining and promotion take apart and rebuild. The rest of debug
 * information is only carried along, so it may be anything. */
#include "ir/debug_info.h"
#include "ir/traits.h"
#include "ir/walk.h"
#include "validate/verifier.h"

/* Operand positions, counting the set and the instruction number. */
enum {
    SCOPE_INLINED_AT = 3,
    INLINED_AT_OUTER = 4,
};

static uint32_t least_operands(DebugOp op)
{
    switch (op) {
    case DEBUG_SCOPE:
    case DEBUG_LOCAL_VARIABLE:
    case DEBUG_FUNCTION:
    case DEBUG_GLOBAL_VARIABLE:
        return 3;
    case DEBUG_INLINED_AT:
    case DEBUG_FUNCTION_DEFINITION:
        return 4;
    case DEBUG_DECLARE:
    case DEBUG_VALUE:
        return RECORD_INDEXES;
    case DEBUG_LINE:
        return 7;
    default:
        return 0;
    }
}

/* An optional operand may be absent, and a weak one may be gone. */
static void require_debug_operand(Verifier *v, const Inst *inst, uint32_t i, DebugOp op)
{
    const Inst *def = i < inst->operand_count ? inst_resolve(inst_arg(inst, i)) : NULL;
    REQUIRE(v, inst, !def || inst_debug_op(def) == op, "%s is the wrong kind of debug information",
            inst_describe(v->module, def));
}

/* Stripping must be able to remove it. */
static void verify_no_semantic_use(Verifier *v, const Inst *inst)
{
    EACH_USE(use, inst)
        REQUIRE(v, use->user, inst_ext_set(use->user) == EXT_NON_SEMANTIC,
                "uses %s, which is not semantic", inst_describe(v->module, inst));
}

void verify_debug_inst(Verifier *v, const Inst *inst)
{
    if (inst_ext_set(inst) != EXT_OTHER)
        verify_no_semantic_use(v, inst);
    DebugOp op = inst_debug_op(inst);
    if (op == DEBUG_NOT_DEBUG)
        return;
    REQUIRE(v, inst, inst->type->opcode == SpvOpTypeVoid, "its type is not void");
    REQUIRE(v, inst, inst->operand_count >= least_operands(op), "it has too few operands");
    if (op == DEBUG_SCOPE)
        require_debug_operand(v, inst, SCOPE_INLINED_AT, DEBUG_INLINED_AT);
    else if (op == DEBUG_INLINED_AT)
        require_debug_operand(v, inst, INLINED_AT_OUTER, DEBUG_INLINED_AT);
    else if (op == DEBUG_DECLARE || op == DEBUG_VALUE)
        require_debug_operand(v, inst, RECORD_LOCAL, DEBUG_LOCAL_VARIABLE);
}

/* It may be written far from where it stood, so only a record's subject and indexes, which the
 * writer checks, may belong to a function. */
static void verify_attached(Verifier *v, const Inst *inst, bool is_record)
{
    verify_debug_inst(v, inst);
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        const Inst *def = inst_resolve(inst_arg(inst, i));
        bool is_local = def && inst_is_local(def);
        REQUIRE(v, inst, !is_local || (is_record && (i == RECORD_SUBJECT || i >= RECORD_INDEXES)),
                "%s is local to a function", inst_describe(v->module, def));
    }
}

/* Neighbours share a location, so the last one `checked` is passed over. */
static void verify_location(Verifier *v, const Location *location, const Location **checked)
{
    if (!location || location == *checked)
        return;
    *checked = location;
    if (location->debug_line)
        verify_attached(v, location->debug_line, false);
    if (location->debug_scope)
        verify_attached(v, location->debug_scope, false);
}

static void verify_records(Verifier *v, Inst *list, const Location **checked)
{
    for (const Inst *record = record_first(list); record; record = record_next(list, record)) {
        verify_attached(v, record, true);
        verify_location(v, record->location, checked);
    }
}

static bool imports_debug_info(const Module *module)
{
    EACH(Inst, import, module->imports) {
        if (import->ext_set == EXT_SHADER_DEBUG || import->ext_set == EXT_OPENCL_DEBUG)
            return true;
    }
    return false;
}

static void verify_attachments(Verifier *v, const Function *function)
{
    const Location *checked = NULL;
    EACH_BLOCK(block, function) {
        EACH_INST(inst, block) {
            verify_records(v, inst->debug_records, &checked);
            verify_location(v, inst->location, &checked);
        }
        verify_records(v, block->trailing_records, &checked);
    }
}

static Inst *outer_inlining(const Inst *inlined_at)
{
    return inlined_at->operand_count > INLINED_AT_OUTER ? inst_arg(inlined_at, INLINED_AT_OUTER)
                                                        : NULL;
}

/* Forward references could close a chain of DebugInlinedAt into a ring. */
static void verify_inlining_chains(Verifier *v)
{
    InstNotes starts = {walk_begin(v->module)}; /* of the chain that first came by */
    EACH_GLOBAL(start, v->module) {
        Inst *link = start;
        while (link && inst_debug_op(link) == DEBUG_INLINED_AT && !NOTE(Inst, starts, link)) {
            NOTE_SET(starts, link, start);
            link = outer_inlining(link);
            REQUIRE(v, start, !link || NOTE(Inst, starts, link) != start,
                    "it is inlined into itself");
        }
    }
}

void verify_debug_info(Verifier *v)
{
    if (!imports_debug_info(v->module))
        return;
    verify_inlining_chains(v);
    EACH_FUNCTION(function, v->module)
        verify_attachments(v, function);
}
