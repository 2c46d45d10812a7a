#include "passes/optimize/inline/debug_scopes.h"

#include "ir/clone.h"
#include "ir/constant.h"
#include "ir/debug_info.h"
#include "ir/traits.h"

/* Operand positions. */
enum {
    SCOPE_SCOPE = 2,
    SCOPE_INLINED_AT = 3,
    INLINED_AT_OUTER = 4,
    LINE_START = 3,
    /* An inlined-at chain that is deeper loses its outer end. */
    MAX_CHAIN_LENGTH = 32,
};

InlinedScopes inlined_scopes(Module *module, const Inst *call)
{
    return (InlinedScopes){module, call->location, {.arena = module->scratch}};
}

static Inst *optional_arg(const Inst *inst, uint32_t i)
{
    return i < inst->operand_count ? inst_arg(inst, i) : NULL;
}

static Arg call_line(const InlinedScopes *s)
{
    const Location *call = s->call;
    if (inst_ext_set(call->debug_scope) == EXT_OPENCL_DEBUG)
        return LIT(call->line);
    Inst *line = call->debug_line ? optional_arg(call->debug_line, LINE_START) : NULL;
    return ID(line ? line : const_u32(s->module, call->line));
}

static Inst *call_site(InlinedScopes *s)
{
    Inst *site = map_get(&s->copies, s);
    if (site)
        return site;
    const Inst *scope = s->call->debug_scope;
    site = inst_create_weak(s->module, SpvOpExtInst, scope->type, 0);
    Arg args[] = {ID(inst_arg(scope, 0)), LIT(DEBUG_INLINED_AT), call_line(s),
                  ID(inst_arg(scope, SCOPE_SCOPE)), ID(optional_arg(scope, SCOPE_INLINED_AT))};
    inst_rewrite(s->module, site, SpvOpExtInst, args, args[INLINED_AT_OUTER].def ? 5 : 4);
    module_add_global(s->module, site);
    map_put(&s->copies, s, site);
    return site;
}

/* A copy of a DebugScope or DebugInlinedAt whose chain of sites ends at this call. `link` is the
 * operand that continues the chain. */
/* NOLINTNEXTLINE(misc-no-recursion): MAX_CHAIN_LENGTH bounds it */
static Inst *extend_chain(InlinedScopes *s, Inst *original, uint32_t link, uint32_t length)
{
    Inst *copy = map_get(&s->copies, original);
    if (copy)
        return copy;
    Inst *outer = optional_arg(original, link);
    bool goes_on = outer && inst_debug_op(outer) == DEBUG_INLINED_AT &&
                   outer->operand_count >= INLINED_AT_OUTER && length < MAX_CHAIN_LENGTH;
    outer = goes_on ? extend_chain(s, outer, INLINED_AT_OUTER, length + 1) : call_site(s);
    copy = clone_inst(s->module, original);
    inst_truncate(copy, link);
    inst_add_operand(s->module, copy, ID(outer));
    if (link == INLINED_AT_OUTER)
        module_add_global(s->module, copy);
    map_put(&s->copies, original, copy);
    return copy;
}

void rescope(InlinedScopes *scopes, Inst *inst)
{
    const Location *original = inst->location;
    if (!original) {
        inst->location = scopes->call;
        return;
    }
    if (!scopes->call || !scopes->call->debug_scope || !original->debug_scope)
        return;
    Location *copy = map_get(&scopes->copies, original);
    if (!copy) {
        copy = NEW(scopes->module->arena, Location);
        *copy = *original;
        copy->debug_scope = extend_chain(scopes, original->debug_scope, SCOPE_INLINED_AT, 0);
        map_put(&scopes->copies, original, copy);
    }
    inst->location = copy;
}

void rescope_records(InlinedScopes *scopes, Inst *records)
{
    for (Inst *record = record_first(records); record; record = record_next(records, record))
        rescope(scopes, record);
}

void rescope_block(InlinedScopes *scopes, Block *block)
{
    if (!scopes->call)
        return;
    EACH_INST(inst, block) {
        rescope_records(scopes, inst->debug_records);
        rescope(scopes, inst);
    }
}
