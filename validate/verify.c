/* The verifier's walk over functions and calls.
 *
 * A value must be defined in the function that uses it, earlier in block order, and in a block that
 * dominates the use. The walk marks each definition as it passes, so one look at an operand's mark
 * settles the first two; block_dominates settles the third in constant time. */
#include "analysis/call_graph.h"
#include "ir/capability.h"
#include "ir/cfg.h"
#include "validate/verifier.h"

void verifier_fail_about(Verifier *v, const Inst *inst, const Inst *subject, const char *format)
{
    inst_fail(v->module, FAILURE_INPUT, inst, format, inst_describe(v->module, subject));
}

static const Function *function_of(const Inst *local)
{
    return local->block ? local->block->function : local->function;
}

static bool available_in(const Inst *def, const Block *block)
{
    const Block *home = def->block;
    return !home || home == block || !block->reachable ||
           (home->reachable && block_dominates(home, block));
}

static inline void verify_use(Verifier *v, const Inst *user, const Inst *def, const Block *place)
{
    REQUIRE_OF(v, user, def, !inst_is_dead(def), "uses %s, which was deleted");
    if (!inst_is_local(def))
        return;
    REQUIRE_OF(v, user, def, walk_has(v->defined, def),
               function_of(def) == place->function
                   ? "uses %s, which this function has not defined yet"
                   : "uses %s, which belongs to another function");
    REQUIRE_OF(v, user, def, available_in(def, place),
               "uses %s, whose definition does not dominate it");
}

static void verify_block(Verifier *v, Block *block)
{
    const Block *idom = block->reachable && block->prev ? block->idom : NULL;
    REQUIRE(v, &block->label, !idom || walk_has(v->defined, &idom->label),
            "the block comes before its dominator");
    walk_mark(v->defined, &block->label);
    EACH_INST(inst, block) {
        if (inst->opcode != SpvOpPhi) {
            EACH_OPERAND(operand, inst) {
                if (operand->def)
                    verify_use(v, inst, operand->def, block);
            }
        }
        verify_inst(v, inst);
        walk_mark(v->defined, inst);
    }
}

/* A phi uses each value at the end of a predecessor, which may come later. */
static void verify_phi_uses(Verifier *v, const Block *block)
{
    EACH_PHI(phi, block) {
        for (uint32_t i = 0; i < phi->operand_count; i++)
            verify_use(v, phi, inst_arg(phi, i), block_pred(block, i));
    }
}

static void verify_function_type(Verifier *v, const Function *function)
{
    const Inst *def = &function->def;
    const Inst *type = inst_arg(def, 1);
    REQUIRE(v, def, type->opcode == SpvOpTypeFunction, "its type is not a function type");
    REQUIRE(v, def, inst_arg(type, 0) == def->type, "its result differs from its function type's");
    REQUIRE(v, def, type->operand_count - 1 == function->params.count,
            "has %u parameters, but its type has %u", function->params.count,
            type->operand_count - 1);
    for (uint32_t i = 0; i < function->params.count; i++) {
        const Inst *param = function->params.items[i];
        REQUIRE(v, param, param->type == inst_arg(type, i + 1),
                "its type differs from the one in the function's type");
    }
}

static void verify_body(Verifier *v, Function *function)
{
    REQUIRE(v, &function->first->label, function->first->preds.count == 0,
            "the entry block is the target of a branch");
    cfg_require(function);
    if (v->shader)
        verify_structure(v, function);
    v->defined = walk_begin(v->module);
    EACH(Inst, param, function->params)
        walk_mark(v->defined, param);
    EACH_BLOCK(block, function)
        verify_block(v, block);
    EACH_BLOCK(block, function)
        verify_phi_uses(v, block);
}

static void verify_modes(Verifier *v, const Function *function)
{
    EACH(Inst, mode, function->modes) {
        bool sizes = inst_literal(mode, 0) == SpvExecutionModeLocalSizeId;
        EACH_OPERAND(operand, mode) {
            const Inst *def = operand->def;
            if (!def)
                continue;
            REQUIRE(v, mode, !inst_is_local(def), "an operand belongs to a function");
            REQUIRE(v, mode, !sizes || (inst_is_value(def) && def->type->opcode == SpvOpTypeInt),
                    "a workgroup size is not an integer");
        }
    }
}

static void verify_entry_point(Verifier *v, const EntryPoint *entry)
{
    const Function *function = entry->function;
    const Inst *def = &function->def;
    REQUIRE(v, def, def->type->opcode == SpvOpTypeVoid, "the entry point returns a value");
    REQUIRE(v, def, function->params.count == 0 || entry->model == SpvExecutionModelKernel,
            "the entry point takes parameters");
    EACH_USE(use, def)
        REQUIRE(v, use->user, use->user->opcode != SpvOpFunctionCall, "calls an entry point");
}

static void verify_calls(Verifier *v)
{
    FunctionList functions = functions_callees_first(v->module);
    if (functions.count <= MAX_CALL_DEPTH)
        return;
    Walk depths = walk_begin(v->module); /* of the calls below each function */
    EACH(Function, function, functions) {
        uint32_t depth = walk_number(depths, &function->def) + 1;
        if (depth > MAX_CALL_DEPTH)
            inst_fail(v->module, FAILURE_LIMIT, &function->def,
                      "the call depth passes the limit of %d", MAX_CALL_DEPTH);
        EACH_USE(use, &function->def) {
            Inst *caller = use->user->block ? &use->user->block->function->def : NULL;
            if (caller && walk_number(depths, caller) < depth)
                walk_set_number(depths, caller, depth);
        }
    }
}

static Verifier verifier_for(Module *module)
{
    return (Verifier){.module = module,
                      .shader = module_is_shader(module),
                      .matching = {.arena = module->scratch}};
}

void verify_function(Function *function)
{
    Verifier v = verifier_for(function->module);
    verify_function_type(&v, function);
    if (function->first)
        verify_body(&v, function);
}

static void verify_all(Module *module, bool is_lenient)
{
    Verifier v = verifier_for(module);
    v.is_lenient = is_lenient;
    verify_globals(&v);
    /* Before any body, so that a call may trust its callee's parameters. */
    EACH_FUNCTION(function, module)
        verify_function_type(&v, function);
    EACH_FUNCTION(function, module) {
        verify_modes(&v, function);
        if (function->first)
            verify_body(&v, function);
    }
    verify_debug_info(&v);
    EACH(EntryPoint, entry, module->entry_points)
        verify_entry_point(&v, entry);
    if (module->first_function != module->last_function ||
        (module->first_function && module->first_function->def.uses))
        verify_calls(&v);
}

void verify_module(Module *module)
{
    verify_all(module, false);
}

void verify_unmended_module(Module *module)
{
    verify_all(module, true);
}
