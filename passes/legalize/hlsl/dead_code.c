/* Deletes the dead code of a module that the verifier has refused, in case the fault lies there.
 * glslang declares `float2x1` as a matrix of one-component vectors, for one, and counts on
 * legalization to remove a cbuffer or a local that has such a type and is never read.
 *
 * Only what the reader establishes holds here, so no type is trusted and control flow is not looked
 * at. Effects are live, and so is all that something live names. A store to a local or a static is
 * no effect: it comes alive with its variable. */
#include "analysis/call_graph.h"
#include "analysis/pointers.h"
#include "analysis/variables.h"
#include "ir/constant.h"
#include "ir/decorations.h"
#include "ir/traits.h"
#include "ir/type.h"
#include "passes/legalize/hlsl/hlsl_passes.h"
#include "passes/optimize/optimize.h"

typedef struct Marker {
    Module *module;
    Map is_live;
    Map variables;      /* the one that each pointer leads into, where that is known */
    Map stores;         /* for a local or a static, an InstList of those that wait for it */
    Map acts_when_read; /* inputs such as SampleId, whose use turns on sample shading */
    InstList work;
} Marker;

static void mark(Marker *m, Inst *inst)
{
    if (inst && map_add(&m->is_live, inst))
        VEC_PUSH(m->module->scratch, m->work, inst);
}

static Inst *variable_behind(const Marker *m, Inst *pointer)
{
    return pointer->opcode == SpvOpVariable ? pointer : map_get(&m->variables, pointer);
}

static bool is_own_memory(const Inst *variable)
{
    return variable_storage(variable) == SpvStorageClassFunction ||
           variable_storage(variable) == SpvStorageClassPrivate;
}

static bool may_be_volatile(const Inst *access, const Inst *variable)
{
    const Inst *type = variable ? type_pointee(variable->type) : NULL;
    return !type || !edit_is_allowed(access, EDIT_DELETE) ||
           ((type->contents | memory_qualifiers(variable->annotations)) & CONTAINS_VOLATILE);
}

static bool only_computes(const Inst *inst)
{
    enum GLSLstd450 op = inst_glsl_op(inst);
    if (op != GLSLstd450Bad)
        return op != GLSLstd450Modf && op != GLSLstd450Frexp; /* which write through a pointer */
    return inst->type && (inst->opcode == SpvOpVariable ||
                          !(opcode_traits(inst->opcode) & (TRAIT_READS | TRAIT_WRITES)));
}

static void mark_if_effect(Marker *m, Inst *inst)
{
    bool is_access = inst->opcode == SpvOpLoad || inst->opcode == SpvOpStore;
    Inst *variable =
        is_access || inst_derives_pointer(inst) ? variable_behind(m, inst_arg(inst, 0)) : NULL;
    if (!is_access) {
        if (variable)
            map_put(&m->variables, inst, variable);
        if (!only_computes(inst))
            mark(m, inst);
    } else if (may_be_volatile(inst, variable) || map_get(&m->acts_when_read, variable)) {
        mark(m, inst);
    } else if (inst->opcode == SpvOpStore) {
        if (!is_own_memory(variable) || map_get(&m->is_live, variable)) {
            mark(m, inst);
            return;
        }
        InstList *waiting = MAP_RECORD(InstList, &m->stores, variable, 0);
        VEC_PUSH(m->module->scratch, *waiting, inst);
    }
}

static void mark_needs(Marker *m, Inst *inst)
{
    mark(m, inst->type);
    EACH_OPERAND(operand, inst)
        mark(m, operand->def);
    const InstList *stores = map_get(&m->stores, inst);
    if (stores) {
        EACH(Inst, store, *stores)
            mark(m, store);
    }
    if (inst->opcode == SpvOpFunction) {
        EACH(Inst, mode, inst->function->modes)
            mark(m, mode);
        EACH_FUNCTION_INST(part, inst->function)
            mark_if_effect(m, part);
    }
}

/* Scalars and what is decorated stay too, since debug information and the host may name them. */
static bool is_root(const Module *module, const Options *options, const Inst *global)
{
    if (inst_is_variable(global))
        return !type_is_pointer(global->type) || !may_delete_variable(module, options, global);
    return global->type && (type_is_scalar(global->type) || global->annotations ||
                            !(inst_is_constant(global) || global->opcode == SpvOpUndef));
}

void delete_unverified_dead_code(Module *module, const Options *options)
{
    Map empty = {.arena = module->scratch};
    Marker m = {module, empty, empty, empty, empty, {0}};
    EACH_GLOBAL(global, module) {
        if (!is_root(module, options, global))
            continue;
        mark(&m, global->type);
        if (type_is_pointer(global->type) && inst_is_variable_in(global, SpvStorageClassInput) &&
            variable_acts_unused(module, global))
            map_add(&m.acts_when_read, global);
        /* Debug information keeps nothing alive. */
        if (global->flags & INST_WEAK)
            map_add(&m.is_live, global);
        else
            mark(&m, global);
    }
    EACH_FUNCTION(function, module) {
        if (function_is_entry_point(function) || function_is_exported(function))
            mark(&m, &function->def);
    }
    EACH(Inst, inst, module->tensor_graphs)
        mark(&m, inst);
    while (m.work.count)
        mark_needs(&m, VEC_POP(m.work));

    EACH_FUNCTION(function, module) {
        if (!map_get(&m.is_live, &function->def))
            function_delete(function);
    }
    EACH_MODULE_INST(inst, module) {
        if (!map_get(&m.is_live, inst))
            inst_delete(module, inst);
    }
    EACH_GLOBAL(global, module) {
        if (!map_get(&m.is_live, global) && global->opcode != SpvOpTypeVoid)
            inst_delete(module, global);
    }
}
