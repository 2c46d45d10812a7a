/* --promote-initializers: aggregates that never change are not rebuilt at run time. A
 * construction from constants becomes a constant, and a local whose only write stores a whole
 * constant takes that as its initializer:
 *
 *     variable t;  store t, construct(1, 2, 3)    =>    variable t = {1, 2, 3}
 *
 * A read that the store did not reach was undefined, so it may see the constant. If the local
 * has an initializer already, the store must come before every read. */
#include "analysis/pointers.h"
#include "analysis/precedence.h"
#include "analysis/variables.h"
#include "ir/annotation.h"
#include "ir/cfg.h"
#include "ir/constant.h"
#include "ir/decorations.h"
#include "ir/type.h"
#include "passes/legalize/variables/variables_passes.h"

static bool is_constant(const Inst *inst)
{
    return inst_is_constant(inst) || inst_is_spec_constant(inst);
}

/* A vector may be built from shorter vectors, which a constant cannot be. */
static bool has_constant_parts(const Inst *construct)
{
    EACH_OPERAND(operand, construct) {
        if (!is_constant(operand->def))
            return false;
    }
    return construct->operand_count == type_element_count(construct->type);
}

static bool feeds_construction(const Inst *inst)
{
    EACH_USE(use, inst) {
        if (use->user->opcode == SpvOpCompositeConstruct)
            return true;
    }
    return false;
}

static void promote_construction(Module *module, Inst *construct)
{
    if (!has_constant_parts(construct) || type_is_storage_only(module, construct->type) ||
        !(type_is_aggregate(construct->type) || feeds_construction(construct)))
        return;
    uint32_t count = construct->operand_count;
    Inst **parts = NEW_ARRAY(module->scratch, Inst *, count);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = inst_arg(construct, i);
    inst_replace(module, construct, const_composite(module, construct->type, parts, count));
}

typedef struct Promoter {
    Module *module;
    AccessList accesses; /* of the variable in hand */
    Walk positions;      /* for always_precedes */
} Promoter;

/* The variable's one write, if that stores a constant over all of it and all else only reads. */
static Inst *only_write(Promoter *p, Inst *variable)
{
    Inst *store = NULL;
    p->accesses.count = 0;
    collect_accesses(p->module, variable, &p->accesses);
    EACH(Operand, use, p->accesses) {
        if (use_reads_memory(use))
            continue;
        if (store || use->user->opcode != SpvOpStore || use->def != variable)
            return NULL;
        store = use->user;
    }
    return store && is_constant(inst_arg(store, 1)) && edit_is_allowed(store, EDIT_DELETE) ? store
                                                                                           : NULL;
}

static bool precedes_every_read(const Promoter *p, const Inst *store)
{
    cfg_require(store->block->function);
    EACH(Operand, use, p->accesses) {
        if (use->user != store && !always_precedes(p->positions, store, use->user))
            return false;
    }
    return true;
}

static void promote_variable(Promoter *p, Inst *variable)
{
    Inst *type = type_pointee(variable->type);
    Inst *store = type_is_aggregate(type) ? only_write(p, variable) : NULL;
    if (!store || inst_arg(store, 1)->type != type ||
        (variable_initializer(variable) && !precedes_every_read(p, store)))
        return;
    inst_truncate(variable, 1);
    inst_add_operand(p->module, variable, ID(inst_arg(store, 1)));
    inst_delete(p->module, store);
    if (p->module->version >= SPIRV_VERSION(1, 4))
        decorate(p->module, variable, SpvDecorationNonWritable);
}

void promote_initializers(const PassRun *run)
{
    Promoter promoter = {run->module, .positions = walk_begin(run->module)};
    EACH_FUNCTION(function, run->module) {
        EACH_FUNCTION_INST(inst, function) {
            if (inst->opcode == SpvOpCompositeConstruct)
                promote_construction(run->module, inst);
        }
        InstList variables = local_variables(function);
        EACH(Inst, variable, variables)
            promote_variable(&promoter, variable);
    }
}
