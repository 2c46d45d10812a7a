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
 * A device may stop a helper that no neighbour needs any more, and shaders count on that: a loop
 * may wait for a write that is masked, or have the demotion as its only way out. So a demoted
 * invocation is killed at the start of any loop that is not known to end, unless a derivative or
 * the like can still follow. If one can, it runs the loop however long that takes, as a real helper
 * must. */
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
    ATOMIC_COMPARATOR = 5, /* the operand of OpAtomicCompareExchange */
};

typedef struct Lowering {
    Module *module;
    Map summaries; /* of the code as it was */
    /* These are made when they are first needed. */
    Inst *demoted, *started_as_helper; /* Private booleans */
    Function *kill_if_demoted;
} Lowering;

/* Returns `*flag`, which the first call makes. */
static Inst *private_flag(Module *module, Inst **flag, const char *name)
{
    if (!*flag) {
        Inst *initial = const_bool(module, false);
        *flag = module_add_variable(module, SpvStorageClassPrivate, initial->type, initial);
        inst_set_name(module, *flag, name);
    }
    return *flag;
}

static Inst *demoted_flag(Lowering *l)
{
    return private_flag(l->module, &l->demoted, "demoted");
}

static Inst *started_as_helper(Lowering *l)
{
    return private_flag(l->module, &l->started_as_helper, "started_as_helper");
}

/* --- Killing --- */

/* Vulkan lets a device treat OpKill as a demotion, so the other opcode is used if there is one. */
static Function *make_kill_if_demoted(Lowering *l)
{
    Module *module = l->module;
    bool can_terminate = module->version >= SPIRV_VERSION(1, 6) ||
                         module_has_extension(module, "SPV_KHR_terminate_invocation");
    Builder b = begin_procedure(module);
    Function *function = b.block->function;
    build_if_begin(&b, build_load(&b, demoted_flag(l)));
    build0(&b, can_terminate ? SpvOpTerminateInvocation : SpvOpKill, NULL);
    inst_set_name(module, &function->def, "kill_if_demoted");
    return function;
}

/* The kill is in a function, since a call may stand in a continue construct and a kill may not. */
static void kill_if_demoted(Lowering *l, Builder at)
{
    if (!l->kill_if_demoted)
        l->kill_if_demoted = make_kill_if_demoted(l);
    build_call(&at, l->kill_if_demoted, NULL, 0);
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

/* `load` says whether the invocation started as a helper. Its users get "that, or demoted". */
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

/* Entry points that share a function may each have their own variable for the builtin. So each
 * copies it to a variable that all have. */
static void note_start(Lowering *l, EntryPoint *entry)
{
    Builtin builtin = require_builtin(entry, SpvStorageClassInput, SpvBuiltInHelperInvocation,
                                      type_bool(l->module));
    Builder b = builder_at_start(entry->function->first);
    Inst *is_helper = build_load(&b, build_part_pointer(&b, builtin));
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

/* Whether a demoted invocation ends here: at its entry point's return, or at an OpUnreachable,
 * which some front ends put behind a demotion because they take that for the end. */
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
            kill_if_demoted(l, builder_before(inst));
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
    EACH(Block, header, aftermath.needless_loops)
        kill_if_demoted(&l, builder_at_start(header));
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
