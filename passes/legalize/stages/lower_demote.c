/* --lower-demote: for devices without OpDemoteToHelperInvocation. A demoted invocation must run on,
 * for its neighbours' derivatives, but leave no trace. So it only sets a flag, which masks its
 * later writes to memory and has it killed at the end:
 *
 *     if (c) demote;                     if (c) demoted = true;
 *     color = texture(map, uv);    =>    color = texture(map, uv);
 *     n = atomicAdd(count, 1);           n = demoted ? 0 : atomicAdd(count, 1);
 *     return;                            if (demoted) kill; return;
 *
 * The rest is as Vulkan has it for helpers ("Helper Invocations"): they may take part in subgroup
 * operations, and their atomics give undefined values. An interlock ends before the kill.
 *
 * A device may stop a quad that has only helpers left, and shaders count on that: a loop may wait
 * for a write that is masked, or have the demotion as its only way out. In such a loop, a demoted
 * invocation is killed at once if no other can need it, and else after MAX_HELPER_TRIPS. */
#include "analysis/call_graph.h"
#include "ir/capability.h"
#include "ir/cfg.h"
#include "ir/constant.h"
#include "ir/image.h"
#include "ir/memory_access.h"
#include "ir/traits.h"
#include "ir/visit.h"
#include "passes/legalize/stages/demotion.h"
#include "passes/legalize/stages/stages_passes.h"
#include "rewrite/interface.h"
#include "rewrite/tailor.h"

enum {
    MAX_HELPER_TRIPS = 4096, /* through all such loops together */
    ATOMIC_COMPARATOR = 5,   /* the operand of OpAtomicCompareExchange */
};

typedef struct Lowering {
    Module *module;
    Map summaries; /* of the code as it was */
    /* These are made when they are first needed. */
    Inst *demoted, *started_as_helper; /* Private booleans */
    Function *kill_if_demoted, *count_helper_trip;
} Lowering;

static Inst *add_private(Module *module, Inst *initial, const char *name)
{
    Inst *variable = module_add_variable(module, SpvStorageClassPrivate, initial->type, initial);
    inst_set_name(module, variable, name);
    return variable;
}

static Inst *demoted_flag(Lowering *l)
{
    if (!l->demoted)
        l->demoted = add_private(l->module, const_bool(l->module, false), "demoted");
    return l->demoted;
}

/* --- Killing: in functions, since a call may stand where a kill may not --- */

/* Vulkan lets a device treat OpKill as a demotion, so the other opcode is used if there is one. */
static Function *end_procedure_with_kill(Builder *b, Inst *condition, const char *name)
{
    bool can_terminate = b->module->version >= SPIRV_VERSION(1, 6) ||
                         module_has_extension(b->module, "SPV_KHR_terminate_invocation");
    Block *merge = build_if_begin(b, condition);
    build0(b, can_terminate ? SpvOpTerminateInvocation : SpvOpKill, NULL);
    inst_set_name(b->module, &merge->function->def, name);
    return merge->function;
}

static Function *kill_if_demoted(Lowering *l)
{
    if (!l->kill_if_demoted) {
        Builder b = begin_procedure(l->module);
        l->kill_if_demoted =
            end_procedure_with_kill(&b, build_load(&b, demoted_flag(l)), "kill_if_demoted");
    }
    return l->kill_if_demoted;
}

static Function *count_helper_trip(Lowering *l)
{
    Module *module = l->module;
    if (l->count_helper_trip)
        return l->count_helper_trip;
    Builder b = begin_procedure(module);
    Inst *zero = const_u32(module, 0);
    Inst *one = const_u32(module, 1);
    Inst *most = const_u32(module, MAX_HELPER_TRIPS);
    Inst *counter = add_private(module, zero, "helper_trips");
    Inst *step = build3(&b, SpvOpSelect, one->type, build_load(&b, demoted_flag(l)), one, zero);
    Inst *trips = build2(&b, SpvOpIAdd, one->type, build_load(&b, counter), step);
    build_store(&b, counter, trips);
    Inst *is_over = build2(&b, SpvOpUGreaterThan, type_bool(module), trips, most);
    return l->count_helper_trip = end_procedure_with_kill(&b, is_over, "count_helper_trip");
}

static bool may_trap_helper(const Aftermath *aftermath, Loop loop)
{
    return (loop.deeds & DEED_DEMOTES) || (aftermath->deeds & DEED_USES_OLD_VALUE) ||
           ((aftermath->deeds & DEED_WRITES) && (loop.deeds & DEED_READS));
}

static void end_trapped_helpers(Lowering *l, const Aftermath *aftermath)
{
    for (uint32_t i = 0; i < aftermath->loops.count; i++) {
        Loop loop = aftermath->loops.items[i];
        if (!may_trap_helper(aftermath, loop))
            continue;
        Builder b = builder_at_start(loop.header);
        build_call(&b,
                   aftermath->deeds & DEED_COOPERATES ? count_helper_trip(l) : kill_if_demoted(l),
                   NULL, 0);
    }
}

/* --- Masking --- */

/* A comparison seems to succeed and an exchange to find 0, so that the usual loops around them end
 * at once. A type that is only for storage has no constants. */
static Inst *masked_result(Module *module, const Inst *atomic)
{
    if (atomic->opcode == SpvOpAtomicCompareExchange)
        return inst_arg(atomic, ATOMIC_COMPARATOR);
    return type_is_storage_only(module, atomic->type) ? inst_arg(atomic, atomic->operand_count - 1)
                                                      : const_zero(module, atomic->type);
}

/* A helper needs the first result of Modf and Frexp. The second gets a store of its own. */
static Inst *split_off_store(Inst *inst)
{
    Inst *target = inst_arg(inst, inst->operand_count - 1);
    if (!type_pointee(target->type))
        inst_fail(inst->block->function->module, FAILURE_REFUSED, inst, "its pointer has no type");
    Inst *local = function_add_variable(inst->block->function, type_pointee(target->type), NULL);
    inst_set_arg(inst, inst->operand_count - 1, local);
    Builder b = builder_after(inst);
    return build_store(&b, target, build_load(&b, local));
}

static void mask_write(Lowering *l, Inst *write)
{
    if (has_result_pointer(write))
        write = split_off_store(write);
    Builder b = builder_before(write);
    Inst *demoted = build_load(&b, demoted_flag(l));
    Block *merge = build_if_begin(&b, build1(&b, SpvOpLogicalNot, demoted->type, demoted));
    inst_insert(b.block, NULL, write);
    uint32_t edge = build_branch(&b, merge);
    if (write->uses) {
        Inst *result = build_phi(merge, write->type, masked_result(l->module, write));
        inst_replace_uses(write, result);
        inst_set_arg(result, edge, write);
    }
}

/* --- Being a helper --- */

/* Gives the users of a load that says whether the invocation started as a helper the whole truth.
 */
static void add_demotion(Lowering *l, Inst *load)
{
    Builder b = builder_after(load);
    Inst *demoted = build_load(&b, demoted_flag(l));
    Inst *either = build2(&b, SpvOpLogicalOr, demoted->type, demoted, demoted);
    inst_replace_uses(load, either);
    inst_set_arg(either, 0, load);
}

static bool reads_helper_builtin(const Inst *inst)
{
    bool is_copy = inst->opcode == SpvOpCopyMemory;
    if (!is_copy && inst->opcode != SpvOpLoad)
        return false;
    Inst *source = inst_arg(inst, is_copy);
    return type_pointee(source->type) && type_pointee(source->type)->opcode == SpvOpTypeBool &&
           annotation_is_builtin(pointer_root(source)->annotations, SpvBuiltInHelperInvocation);
}

static Inst *started_as_helper(Lowering *l)
{
    if (!l->started_as_helper)
        l->started_as_helper =
            add_private(l->module, const_bool(l->module, false), "started_as_helper");
    return l->started_as_helper;
}

/* Entry points that share a function may each have their own variable for the builtin. So each
 * copies it to a variable that all have. */
static void note_start(Lowering *l, EntryPoint *entry)
{
    Builtin builtin = require_builtin(entry, SpvStorageClassInput, SpvBuiltInHelperInvocation,
                                      type_bool(l->module));
    Builder b = builder_at_start(entry->function->first);
    Inst *is_helper = build_load(&b, build_builtin_pointer(&b, builtin));
    build_store(&b, started_as_helper(l), is_helper);
}

static void replace_instructions(Lowering *l)
{
    Module *module = l->module;
    EACH_MODULE_INST(inst, module) {
        if (inst->opcode == SpvOpDemoteToHelperInvocation) {
            Inst *flag = demoted_flag(l);
            inst_rewrite(module, inst, SpvOpStore, ARGS(ID(flag), ID(const_bool(module, true))));
        } else if (inst->opcode == SpvOpIsHelperInvocationEXT) {
            inst_rewrite(module, inst, SpvOpLoad, ARGS(ID(started_as_helper(l))));
            add_demotion(l, inst);
        }
    }
}

/* --- The module --- */

static bool may_be_edited(const Inst *inst)
{
    return (own_deeds(inst) & DEED_WRITES) || block_is_loop(inst->block);
}

/* Other stages may not kill, and need no masks. */
static void separate_demoting_entry_points(Module *module)
{
    Map summaries = summarize_deeds(module);
    Map kinds = {.arena = module->scratch};
    EACH_FUNCTION(function, module) {
        if (function_is_exported(function) &&
            (deeds_of(&summaries, function) & (DEED_DEMOTES | DEED_ASKS)))
            context_fail(module->context, FAILURE_REFUSED,
                         "%s is exported, so not all of its callers can be changed; link first",
                         inst_describe(module, &function->def));
    }
    bool has_shared_start = false; /* note_start needs a function for each entry point */
    EACH(EntryPoint, entry, module->entry_points) {
        uint32_t deeds = deeds_of(&summaries, entry->function);
        has_shared_start |= (deeds & DEED_ASKS) && entry->function->entry_point_count > 1;
        if (deeds & DEED_DEMOTES)
            map_put(&kinds, entry, module);
    }
    if (has_shared_start)
        tailor_entry_points(module);
    tailor_to_entry_points(module, &kinds, may_be_edited);
}

/* Some front ends take a demotion for the end of the invocation, and put OpUnreachable behind it.
 */
static bool ends_helper(const Lowering *l, const Inst *inst)
{
    const Function *function = inst->block->function;
    if (inst->opcode == SpvOpUnreachable)
        return deeds_of(&l->summaries, function) & DEED_DEMOTES;
    return inst->opcode == SpvOpReturn && function_is_entry_point(function);
}

/* Last first, so that splitting a block moves each instruction only once. */
static void lower_aftermath(Lowering *l, Aftermath *aftermath)
{
    Map is_split = {.arena = l->module->scratch};
    while (aftermath->insts.count) {
        Inst *inst = VEC_POP(aftermath->insts);
        Function *function = inst->block->function;
        if (inst->opcode == SpvOpFunctionCall && !call_target(inst)->first)
            inst_fail(l->module, FAILURE_REFUSED, inst,
                      "the writes of an imported function cannot be masked; link first");
        if (reads_helper_builtin(inst))
            add_demotion(l, inst->opcode == SpvOpLoad ? inst : split_copy_memory(inst));
        if (own_deeds(inst) & DEED_WRITES) {
            mask_write(l, inst);
            map_add(&is_split, function);
        } else if (ends_helper(l, inst)) {
            Builder b = builder_before(inst);
            build_call(&b, kill_if_demoted(l), NULL, 0);
        }
    }
    EACH_FUNCTION(function, l->module) {
        if (map_get(&is_split, function))
            keep_handles_local(function);
    }
}

void lower_demote(const PassRun *run)
{
    Module *module = run->module;
    if (!module_has_capability(module, SpvCapabilityDemoteToHelperInvocation))
        return;
    separate_demoting_entry_points(module);
    Lowering l = {module, .summaries = summarize_deeds(module)};
    Aftermath aftermath = find_aftermath(module, &l.summaries);
    end_trapped_helpers(&l, &aftermath);
    lower_aftermath(&l, &aftermath);
    replace_instructions(&l);
    EACH(EntryPoint, entry, module->entry_points) {
        if (deeds_of(&l.summaries, entry->function) & DEED_ASKS)
            note_start(&l, entry);
    }
    module_update_interfaces(module);

    module_remove_capability(module, SpvCapabilityDemoteToHelperInvocation);
    remove_extension(module, "SPV_EXT_demote_to_helper_invocation");
    if (!module_is_shader(module)) /* it was only implied */
        module_add_capability(module, SpvCapabilityShader);
}
