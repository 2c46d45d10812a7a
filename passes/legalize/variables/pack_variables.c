/* --pack-workgroup-vars: each entry point's Workgroup variables become the members of one
 * struct, widest alignment first:
 *
 *     shared float a; shared vec4 b;  a    =>    shared struct { vec4 b; float a; } vars;  vars.a
 *
 * Entry points with different variables get different structs, so the functions that they share
 * are copied. Without VariablePointers a member's pointer is no valid argument, so a function
 * that was passed a variable is tailored to it and takes the whole struct instead. */
#include "passes/legalize/variables/variables_passes.h"
#include "rewrite/pointers.h"

#include "analysis/call_graph.h"
#include "analysis/layout.h"
#include "base/sort.h"
#include "ir/annotation.h"
#include "ir/constant.h"
#include "ir/limits.h"
#include "ir/type.h"
#include "rewrite/interface.h"
#include "rewrite/tailor.h"
#include "rewrite/thread.h"

/* What cannot be part of the struct's initializer. */
#define WITHOUT_NULL \
    (CONTAINS_LOGICAL_POINTER | CONTAINS_PHYSICAL_POINTER | CONTAINS_HANDLE | CONTAINS_OTHER)

typedef struct Pack {
    Inst *variable; /* NULL where there is nothing to pack */
    Map place;      /* each old variable's index in the struct, as a constant */
} Pack;

typedef struct Packer {
    Module *module;
    SpvStorageClass storage;
    Map is_candidate;
    Layouts layouts;
    Map packs;        /* a trie over sorted variables */
    Map pack_of;      /* by function */
    Map uses_members; /* functions that name a candidate, or call one that does */
    Map takes_struct; /* functions that were passed a candidate */
} Packer;

typedef struct Field {
    Inst *variable;
    uint32_t alignment;
} Field;

static bool any_has_initializer(const Packer *p)
{
    EACH_GLOBAL(global, p->module) {
        if (global->opcode == SpvOpVariable && variable_storage(global) == p->storage &&
            variable_initializer(global))
            return true;
    }
    return false;
}

/* Whether another variable starts as a pointer to this one. A member's pointer could not serve
 * for that, so it is not packed. */
static bool is_an_initializer(const Inst *variable)
{
    EACH_USE(use, variable) {
        if (inst_is_variable(use->user))
            return true;
    }
    return false;
}

static InstList find_candidates(Packer *p)
{
    bool may_lack_null = p->storage == SpvStorageClassWorkgroup && !any_has_initializer(p);
    Map is_fixed = globals_beyond_threading(p->module);
    InstList candidates = {0};
    const Inst *overlaid = NULL;
    EACH_GLOBAL(global, p->module) {
        if (!inst_is_variable_in(global, p->storage))
            continue;
        if (global->opcode != SpvOpVariable ||
            type_is_block(type_without_arrays(variable_data_type(global)))) {
            overlaid = global;
        } else if (!map_get(&is_fixed, global) && !is_an_initializer(global) &&
                   (may_lack_null || !(variable_data_type(global)->contents & WITHOUT_NULL))) {
            map_add(&p->is_candidate, global);
            VEC_PUSH(p->module->scratch, candidates, global);
        }
    }
    if (overlaid && p->storage == SpvStorageClassWorkgroup)
        context_warn(p->module->context,
                     "%s is not packed: Workgroup Blocks overlay each other and cannot nest",
                     inst_describe(p->module, overlaid));
    return candidates;
}

static bool is_candidate(const Inst *variable, void *data)
{
    const Packer *p = data;
    return map_get(&p->is_candidate, variable);
}

/* --- The structs --- */

static int compare_fields(const void *left, const void *right)
{
    const Field *a = left;
    const Field *b = right;
    if (a->alignment != b->alignment)
        return a->alignment > b->alignment ? -1 : 1;
    return a->variable->index < b->variable->index ? -1 : 1;
}

/* The struct's initializer: none if no member has one, and OpConstantNull if all that have one
 * start as zero. Members without one may start as anything. */
static Inst *packed_initializer(Module *module, Inst *type, const Field *fields)
{
    Inst **parts = NEW_ARRAY(module->scratch, Inst *, type->operand_count);
    bool has_any = false;
    bool is_null = true;
    for (uint32_t i = 0; i < type->operand_count; i++) {
        Inst *given = variable_initializer(fields[i].variable);
        has_any |= given != NULL;
        is_null &= !given || given->opcode == SpvOpConstantNull ||
                   given == const_zero(module, given->type);
        parts[i] = given ? given : const_poison(module, inst_arg(type, i));
    }
    if (!has_any)
        return NULL;
    return is_null ? const_zero(module, type)
                   : const_composite(module, type, parts, type->operand_count);
}

static void build_pack(Packer *p, Pack *pack, const Field *fields, uint32_t count)
{
    Module *module = p->module;
    Inst **members = NEW_ARRAY(module->scratch, Inst *, count);
    for (uint32_t i = 0; i < count; i++)
        members[i] = type_pointee(fields[i].variable->type);
    Inst *type = type_struct(module, members, count);
    pack->variable =
        module_add_variable(module, p->storage, type, packed_initializer(module, type, fields));
    pack->place = (Map){.arena = module->scratch};
    bool is_shared = p->storage == SpvStorageClassWorkgroup;
    inst_set_name(module, type, is_shared ? "WorkgroupVars" : "PrivateVars");
    inst_set_name(module, pack->variable, is_shared ? "workgroup_vars" : "private_vars");

    static const SpvDecoration inherited[] = {SpvDecorationVolatile, SpvDecorationCoherent};
    for (uint32_t i = 0; i < count; i++) {
        const Inst *variable = fields[i].variable;
        map_put(&pack->place, variable, const_u32(module, i));
        if (inst_name(variable))
            annotation_set_name(module, &type->members[i].annotations, inst_name(variable));
        for (uint32_t k = 0; k < COUNT_OF(inherited); k++) {
            if (has_decoration(variable, inherited[k]))
                decorate(module, pack->variable, inherited[k]);
        }
    }
}

/* The pack for an entry point's variables, or NULL. Entry points with the same variables share
 * one. */
static Pack *pack_for(Packer *p, CallGraph *calls, const EntryPoint *entry)
{
    Module *module = p->module;
    InstList globals = call_tree_globals(calls, entry->function);
    Field *fields = NEW_ARRAY(module->scratch, Field, globals.count);
    uint32_t count = 0;
    EACH(Inst, global, globals) {
        if (!is_candidate(global, p))
            continue;
        Extent extent = layout_extent(&p->layouts, type_pointee(global->type), NULL, LAYOUT_STD430);
        fields[count++] = (Field){global, extent.alignment};
    }
    if (count > MAX_STRUCT_MEMBERS)
        context_fail(module->context, FAILURE_REFUSED,
                     "entry point '%s' uses %u variables, and a struct holds at most %u",
                     entry->name, count, MAX_STRUCT_MEMBERS);
    sort_items(p->module->scratch, fields, count, sizeof *fields, compare_fields);

    Pack *pack = NULL;
    for (uint32_t i = 0; i < count; i++) /* each pack leads to those with one more variable */
        pack = MAP_RECORD(Pack, &p->packs, fields[i].variable, (uintptr_t)pack);
    if (!pack)
        return NULL;
    bool is_packed =
        count == 1 && type_pointee(fields[0].variable->type)->opcode == SpvOpTypeStruct;
    if (!pack->variable && !is_packed)
        build_pack(p, pack, fields, count);
    return pack;
}

/* --- One struct for each function --- */

static void find_member_users(Packer *p, const InstList *candidates)
{
    InstList work = {0};
    EACH(Inst, candidate, *candidates)
        VEC_PUSH(p->module->scratch, work, candidate);
    while (work.count) {
        EACH_USE(use, VEC_POP(work)) {
            Function *user = use->user->block ? use->user->block->function : NULL;
            if (user && map_add(&p->uses_members, user))
                VEC_PUSH(p->module->scratch, work, &user->def);
        }
    }
}

static const void *callers_pack(Inst *call, void *data)
{
    const Packer *p = data;
    if (!map_get(&p->uses_members, call_target(call)))
        return NULL;
    return map_get(&p->pack_of, call->block->function);
}

static void adopt_pack(Function *copy, Inst *call, void *data)
{
    Packer *p = data;
    map_put(&p->pack_of, copy, map_get(&p->pack_of, call->block->function));
    map_put(&p->takes_struct, copy, map_get(&p->takes_struct, call_target(call)));
}

static Inst *provide_global(Function *function, Inst *variable, void *data)
{
    const Packer *p = data;
    return map_get(&p->takes_struct, function) ? NULL : variable;
}

static void redirect_use(Threader *threader, Use use, Inst *whole, Inst *index)
{
    Module *module = threader->module;
    Inst *user = use.user;
    if (inst_is_access_chain(user)) {
        rebase_chain(module, user, whole, index, 1);
        return;
    }
    Builder b = user->opcode == SpvOpPhi ? thread_builder(threader, user->block->function)
                                         : builder_before(user);
    Inst *pointer_type = inst_arg(user, use.index)->type;
    inst_set_arg(user, use.index, build2(&b, SpvOpAccessChain, pointer_type, whole, index));
}

static void redirect_variable(Packer *p, Threader *threader, Inst *variable)
{
    UseList uses = uses_in_code(p->module, variable);
    while (uses.count) {
        Use use = VEC_POP(uses);
        Function *function = use.user->block->function;
        const Pack *pack = map_get(&p->pack_of, function);
        if (pack && pack->variable)
            redirect_use(threader, use,
                         thread_value(threader, function, pack->variable, pack->variable->type),
                         map_get(&pack->place, variable));
    }
    if (!variable->uses && !has_decoration(variable, SpvDecorationLinkageAttributes))
        inst_delete(p->module, variable);
}

/* Those that an entry point still uses come back with module_update_interfaces. */
static void unlist_candidates(Packer *p, EntryPoint *entry)
{
    uint32_t kept = 0;
    EACH(Inst, listed, entry->interface) {
        if (!is_candidate(listed, p))
            entry->interface.items[kept++] = listed;
    }
    entry->interface.count = kept;
}

void pack_variables(Module *module, SpvStorageClass storage)
{
    Map empty = {.arena = module->scratch};
    Packer p = {module, storage, empty, layouts_new(module), empty, empty, empty, empty};
    InstList candidates = find_candidates(&p);
    CallGraph *calls = call_graph_new(module);
    bool has_work = false;
    for (uint32_t i = 0; candidates.count && i < module->entry_points.count; i++) {
        const EntryPoint *entry = module->entry_points.items[i];
        Pack *pack = pack_for(&p, calls, entry);
        map_put(&p.pack_of, entry->function, pack);
        has_work |= pack && pack->variable;
    }
    if (!has_work)
        return;

    forward_pointer_copies(module);
    FunctionList bound = tailor_to_variables(module, is_candidate, &p);
    EACH(Function, function, bound)
        map_put(&p.takes_struct, function, function);
    find_member_users(&p, &candidates);
    tailor_calls(module, &(Tailoring){callers_pack, adopt_pack, &p});

    Threader threader = threader_new(module, provide_global, &p);
    EACH(Inst, candidate, candidates)
        redirect_variable(&p, &threader, candidate);
    thread_finish(&threader);
    EACH(EntryPoint, entry, module->entry_points)
        unlist_candidates(&p, entry);
    module_update_interfaces(module);
}

void pack_workgroup_vars(const PassRun *run)
{
    pack_variables(run->module, SpvStorageClassWorkgroup);
}
