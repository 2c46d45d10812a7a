/* Zeroes the Private variables and the outputs that an entry point is not seen to set in time.
 *
 * A store sets one in time if every path through the entry point's own function makes it, and
 * nothing can have read the variable before: either no code reads it at all, or the store is among
 * the first things that the entry point does.
 *
 * A builtin is zeroed only if the entry point's code names it. One that it does not has a meaning:
 * the depth is then the rasterizer's, and the sample mask full. The outputs of tessellation control
 * and mesh shaders are left alone, since one invocation's zeros would race with another's values.
 */
#include "analysis/call_graph.h"
#include "analysis/interface.h"
#include "analysis/pointers.h"
#include "ir/capability.h"
#include "ir/cfg.h"
#include "ir/constant.h"
#include "ir/traits.h"
#include "passes/legalize/safety/unset.h"
#include "rewrite/tailor.h"

typedef struct Zeroer {
    Module *module;
    CallGraph *calls;
    bool has_privates; /* that are read */
    Map read;          /* the variables that any code may read */
    Map named;         /* by function and output: a mask of the members that it names */
    Map emitter;       /* for a function that emits vertices, its entry point */
} Zeroer;

static bool is_candidate(const Inst *global)
{
    return global->opcode == SpvOpVariable && !variable_initializer(global) &&
           (variable_storage(global) == SpvStorageClassPrivate ||
            variable_storage(global) == SpvStorageClassOutput) &&
           type_holds_values(type_pointee(global->type));
}

/* The member that a chain from a variable selects first, if the variable holds a struct. */
static uint32_t member_of(const Inst *chain)
{
    uint32_t member;
    bool is_member = inst_is_access_chain(chain) && chain->operand_count > 1 &&
                     type_pointee(inst_arg(chain, 0)->type)->opcode == SpvOpTypeStruct &&
                     const_as_index(inst_arg(chain, 1), &member);
    return is_member ? member : WHOLE_VARIABLE;
}

/* Members from 63 on share a bit. No stage has so many builtins. */
static uint64_t member_bits(uint32_t member)
{
    return member == WHOLE_VARIABLE ? UINT64_MAX : (uint64_t)1 << (member < 63 ? member : 63);
}

static void survey_variable(Zeroer *z, Inst *variable)
{
    AccessList accesses = {0};
    collect_accesses(z->module, variable, &accesses);
    EACH(Operand, use, accesses) {
        if (use->user->opcode != SpvOpStore || use_index(use) != 0) {
            map_add(&z->read, variable);
            z->has_privates |= variable_storage(variable) == SpvStorageClassPrivate;
            break;
        }
    }
    if (variable_storage(variable) != SpvStorageClassOutput)
        return;
    EACH_USE(use, variable) {
        const Inst *user = use->user;
        if (user->block)
            *MAP_RECORD(uint64_t, &z->named, user->block->function, variable->index) |=
                member_bits(member_of(user));
    }
}

/* --- What an entry point sets --- */

static void note_store(Map *set, const Inst *store)
{
    Inst *pointer = inst_arg(store, 0);
    if (pointer->opcode == SpvOpVariable)
        map_put2(set, pointer, WHOLE_VARIABLE, pointer);
    else if (pointer->operand_count == 2 && member_of(pointer) != WHOLE_VARIABLE)
        map_put2(set, inst_arg(pointer, 0), member_of(pointer), pointer);
}

/* The stores of the first block, up to a call or the like, that no load has come before. */
static void note_first_stores(const Function *function, Map *set)
{
    Map loaded = {.arena = set->arena};
    for (Inst *inst = block_body(function->first); inst; inst = inst->next) {
        if (inst->opcode != SpvOpLoad && inst->opcode != SpvOpStore) {
            if (inst_traits(inst) & (TRAIT_READS | TRAIT_WRITES))
                return;
            continue;
        }
        Inst *root = pointer_root(inst_arg(inst, 0));
        if (root->block)
            continue;
        if (inst->opcode == SpvOpLoad)
            map_add(&loaded, root);
        else if (!map_get(&loaded, root))
            note_store(set, inst);
    }
}

/* The stores in the blocks that dominate every return, to variables that nothing reads. */
static void note_sure_stores(const Zeroer *z, Function *function, Map *set)
{
    cfg_require(function);
    Block *last = NULL;
    EACH_LISTED_BLOCK(block, function->dom_order) {
        if (block->last->opcode == SpvOpReturn)
            last = last ? common_dominator(last, block) : block;
    }
    for (Block *block = last; block; block = block == function->first ? NULL : block->idom) {
        EACH_INST(inst, block) {
            const Inst *root = inst->opcode == SpvOpStore ? pointer_root(inst_arg(inst, 0)) : NULL;
            if (root && !root->block && !map_get(&z->read, root))
                note_store(set, inst);
        }
    }
}

static bool is_set(const Map *set, VariablePart part)
{
    return map_get2(set, part.variable, WHOLE_VARIABLE) ||
           map_get2(set, part.variable, part.member);
}

/* --- Outputs --- */

static uint64_t named_members(const Zeroer *z, const EntryPoint *entry, const Inst *variable)
{
    uint64_t members = 0;
    FunctionList tree = call_tree(z->calls, entry->function);
    EACH(Function, function, tree) {
        const uint64_t *found = map_get2(&z->named, function, variable->index);
        members |= found ? *found : 0;
    }
    return members;
}

static void add_output_parts(Zeroer *z, const EntryPoint *entry, Inst *variable, PartList *parts)
{
    Arena *scratch = z->module->scratch;
    const Inst *type = type_pointee(variable->type);
    uint64_t wanted = interface_has_decoration(variable, SpvDecorationBuiltIn)
                          ? named_members(z, entry, variable)
                          : UINT64_MAX;
    if (type->flags & STRUCT_BLOCK) {
        for (uint32_t i = 0; i < type->operand_count; i++) {
            if (wanted & member_bits(i))
                VEC_PUSH(scratch, *parts, ((VariablePart){variable, i}));
        }
    } else if (wanted) {
        VEC_PUSH(scratch, *parts, ((VariablePart){variable, WHOLE_VARIABLE}));
    }
}

static PartList own_outputs(Zeroer *z, const EntryPoint *entry)
{
    PartList parts = {0};
    if (entry->model != SpvExecutionModelVertex && entry->model != SpvExecutionModelFragment &&
        entry->model != SpvExecutionModelTessellationEvaluation &&
        entry->model != SpvExecutionModelGeometry)
        return parts;
    EACH(Inst, listed, entry->interface) {
        Inst *variable = inst_resolve(listed);
        if (!variable || variable->opcode != SpvOpVariable ||
            variable_storage(variable) != SpvStorageClassOutput)
            continue;
        if (is_candidate(variable))
            add_output_parts(z, entry, variable, &parts);
        else if (entry->model == SpvExecutionModelGeometry && variable_initializer(variable))
            VEC_PUSH(z->module->scratch, parts, ((VariablePart){variable, WHOLE_VARIABLE}));
    }
    return parts;
}

/* Whether it stores a zero in an output, or that output's initializer. */
static bool resets_output(const Inst *inst)
{
    if (inst->opcode != SpvOpStore ||
        type_storage(inst_arg(inst, 0)->type) != SpvStorageClassOutput)
        return false;
    const Inst *pointer = inst_arg(inst, 0), *value = inst_arg(inst, 1);
    return value->opcode == SpvOpConstantNull ||
           (value->opcode == SpvOpConstant && !const_bits(value)) ||
           (pointer->opcode == SpvOpVariable && value == variable_initializer(pointer));
}

/* The function that the entry point calls first, if that does nothing but zero these outputs, as
 * after an earlier run of this pass; or NULL. */
static Function *find_clearer(const EntryPoint *entry, const PartList *outputs)
{
    const Inst *call = block_body(entry->function->first);
    Function *callee = call->opcode == SpvOpFunctionCall ? call_target(call) : NULL;
    if (!callee || callee->block_count != 1 || callee->params.count)
        return NULL;
    Map set = {.arena = callee->module->scratch};
    EACH_INST(inst, callee->first) {
        if (resets_output(inst))
            note_store(&set, inst);
        else if (!inst_is_access_chain(inst) && inst->opcode != SpvOpReturn)
            return NULL;
    }
    for (uint32_t i = 0; i < outputs->count; i++) {
        if (!is_set(&set, outputs->items[i]))
            return NULL;
    }
    return callee;
}

static Function *make_clearer(Module *module, const PartList *outputs)
{
    Builder b = begin_procedure(module);
    PartList to_zero = {0};
    for (uint32_t i = 0; i < outputs->count; i++) {
        Inst *variable = outputs->items[i].variable;
        if (variable_initializer(variable))
            build_store(&b, variable, variable_initializer(variable));
        else
            VEC_PUSH(module->scratch, to_zero, outputs->items[i]);
    }
    zero_at_start(b.block->function, &to_zero);
    return b.block->function;
}

static void call_unless_called(Builder b, Function *clear)
{
    if (b.before->opcode != SpvOpFunctionCall || call_target(b.before) != clear)
        build_call(&b, clear, NULL, 0);
}

/* Emitting a vertex leaves every output undefined, even one with an initializer. So the zeros and
 * initializers are stored by a function, which is called at the start and after each vertex. */
static void zero_around_vertices(Zeroer *z, EntryPoint *entry, const PartList *outputs)
{
    Module *module = z->module;
    Function *clear = find_clearer(entry, outputs);
    if (!clear)
        clear = make_clearer(module, outputs);
    FunctionList tree = call_tree(z->calls, entry->function);
    EACH(Function, function, tree) {
        EACH_FUNCTION_INST(inst, function) {
            if (!emits_vertex(inst))
                continue;
            const EntryPoint *owner = map_get(&z->emitter, function);
            if (owner && owner != entry)
                inst_fail(module, FAILURE_REFUSED, inst,
                          "two entry points share it, so it has no one set of outputs to zero");
            map_put(&z->emitter, function, entry);
            call_unless_called(builder_after(inst), clear);
        }
    }
    call_unless_called(builder_at_start(entry->function->first), clear);
}

/* --- Entry points --- */

static void zero_entry_point(Zeroer *z, EntryPoint *entry)
{
    Module *module = z->module;
    Map set = {.arena = module->scratch};
    note_first_stores(entry->function, &set);
    note_sure_stores(z, entry->function, &set);
    PartList outputs = own_outputs(z, entry), unset = {0};
    bool emits = entry->model == SpvExecutionModelGeometry;
    if (emits && outputs.count)
        zero_around_vertices(z, entry, &outputs);
    for (uint32_t i = 0; !emits && i < outputs.count; i++) {
        if (!is_set(&set, outputs.items[i]))
            VEC_PUSH(module->scratch, unset, outputs.items[i]);
    }
    InstList globals =
        z->has_privates ? call_tree_globals(z->calls, entry->function) : (InstList){0};
    EACH(Inst, global, globals) {
        VariablePart whole = {global, WHOLE_VARIABLE};
        if (is_candidate(global) && variable_storage(global) == SpvStorageClassPrivate &&
            map_get(&z->read, global) && !is_set(&set, whole) &&
            !try_null_initializer(module, global))
            VEC_PUSH(module->scratch, unset, whole);
    }
    zero_at_start(entry->function, &unset);
}

void zero_unset_globals(Module *module)
{
    InstList variables = {0};
    EACH_GLOBAL(global, module) {
        if (is_candidate(global))
            VEC_PUSH(module->scratch, variables, global);
    }
    if (!variables.count && !module_has_capability(module, SpvCapabilityGeometry))
        return;
    if (variables.count && module_has_capability(module, SpvCapabilityLinkage))
        context_fail(module->context, FAILURE_REFUSED,
                     "another module may read or write %s first, so link the modules before",
                     inst_describe(module, variables.items[0]));
    tailor_entry_points(module);
    Map empty = {.arena = module->scratch};
    Zeroer z = {module, call_graph_new(module), .read = empty, .named = empty, .emitter = empty};
    EACH(Inst, variable, variables)
        survey_variable(&z, variable);
    EACH(EntryPoint, entry, module->entry_points)
        zero_entry_point(&z, entry);
}
