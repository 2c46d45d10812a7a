/* --legalize-hlsl: HLSL lets a shader keep textures, samplers and buffers in locals and structs,
 * and pass and return them. Its front ends emit that as it stands, but Vulkan wants each access
 * to lead straight back to one global variable.
 *
 *     Texture2D t = albedo;  return shade(t);    =>    ... albedo.Sample(...) ...
 *
 * The optimizer does most of the work, by inlining, splitting and promoting. Between its rounds,
 * repairs mend the illegal forms that it has uncovered. The input need not be valid for Vulkan.
 * The pass ends with a check (faults.c), and refuses what it could not make legal. */
#include "passes/legalize/hlsl/hlsl.h"

#include "passes/legalize/hlsl/hlsl_passes.h"
#include "passes/legalize/layout/layout_passes.h"
#include "passes/legalize/pointers/pointers_passes.h"
#include "passes/legalize/resources/resources_passes.h"
#include "passes/legalize/variables/variables_passes.h"
#include "passes/module/module_passes.h"
#include "passes/optimize/optimize.h"
#include "rewrite/interface.h"
#include "rewrite/layout.h"

/* A repair can free code for the optimizer, which can uncover another. Each level of a loop nest
 * takes a round. */
#define MAX_ROUNDS 24
/* Work that seemed optional may be what settles a fault, so a spent budget is renewed. */
#define MAX_RENEWALS 2

/* Whether the variable's type may not have offsets and strides. Front ends give it some when
 * they reuse a buffer's struct. */
static bool forbids_layout(const Module *module, const Inst *variable)
{
    SpvStorageClass storage = variable_storage(variable);
    if (storage == SpvStorageClassWorkgroup)
        return !storage_needs_layout(module, storage, type_pointee(variable->type));
    return module->version >= SPIRV_VERSION(1, 5) &&
           (storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate);
}

static bool has_stray_layout(Layouts *layouts, const Inst *inst)
{
    return inst->opcode == SpvOpVariable && forbids_layout(layouts->module, inst) &&
           layout_apply(layouts, type_pointee(inst->type), LAYOUT_NONE) != type_pointee(inst->type);
}

/* glslang leaves out the offset of a counter that is passed to a function. */
static bool lacks_layout(const Module *module, const Inst *inst)
{
    if (inst->opcode != SpvOpVariable)
        return false;
    const Inst *block = type_without_arrays(type_pointee(inst->type));
    return storage_needs_layout(module, variable_storage(inst), type_pointee(inst->type)) &&
           type_is_block(block) && block->operand_count && !(block->flags & STRUCT_EXPLICIT_LAYOUT);
}

static bool needs_layout_fork(Module *module)
{
    Layouts layouts = layouts_new(module);
    EACH_GLOBAL(global, module) {
        if (has_stray_layout(&layouts, global) || lacks_layout(module, global))
            return true;
    }
    EACH_FUNCTION(function, module) {
        if (!function->first)
            continue;
        EACH_INST(inst, function->first) {
            if (has_stray_layout(&layouts, inst))
                return true;
        }
    }
    return false;
}

static bool has_private_resource(Module *module)
{
    const Inst *fault = find_hlsl_fault(module).inst;
    return fault && fault->opcode == SpvOpVariable &&
           variable_storage(fault) == SpvStorageClassPrivate;
}

/* Inlining and promotion bring a pointer to its origin, whose type may be another than declared. */
static void make_types_agree(const PassRun *run)
{
    fix_storage_class(run);
    cast_images_of_other_formats(run->module);
}

/* Optimizes, and repairs what that uncovers. Returns whether there is work for another round. */
static bool run_round(const PassRun *run, OptimizePlan plan)
{
    Module *module = run->module;
    Legality *legality = plan.legality;
    legality->must_inline = functions_to_inline(module);
    legality->lacked_optional = false;
    optimize_module(module, run->options, plan);
    make_types_agree(run);
    if (repair_hlsl_forms(module)) {
        make_types_agree(run);
        return true;
    }
    if (legality->lacked_required)
        return false;
    if ((plan.may.split && spill_aggregate_choices(module)) ||
        (plan.may.unroll && hint_loops_around_faults(module)))
        return true;
    if (!plan.may.localize || !has_private_resource(module))
        return false;
    module_vars_to_params(run); /* several entry points use it */
    return true;
}

/* Returns NULL if all that can be done was done, and otherwise which limit prevented that. */
static const char *dissolve_resources(const PassRun *run, OptimizePlan plan)
{
    make_types_agree(run);
    address_images_of_atomics(run->module);
    Legality legality = legality_for(run->module);
    legality.may_need_unrolling = may_need_unrolling;
    bool has_copied = false;
    plan.goal = GOAL_LEGALITY;
    plan.legality = &legality;
    for (uint32_t round = 0, renewals = 0; round < MAX_ROUNDS; round++) {
        if (run_round(run, plan))
            continue;
        if (!has_copied && !legality.lacked_required && copy_indexed_arrays(run->module)) {
            has_copied = true;
            continue;
        }
        if (!legality.lacked_required && !legality.lacked_optional)
            return NULL;
        if (legality.lacked_required || renewals++ == MAX_RENEWALS ||
            !find_hlsl_fault(run->module).inst)
            return "the limit on growth was reached before it could be resolved";
    }
    return "the limit on rounds of repair was reached before it could be resolved";
}

static void refuse_any_fault(Module *module, const char *limit, const SourceNames *names)
{
    Fault fault = find_hlsl_fault(module);
    if (!fault.inst)
        return;
    if (limit) /* the fault's own reason may be untrue of the source */
        fault.reason = limit;
    refuse_hlsl_fault(module, limit ? FAILURE_LIMIT : FAILURE_REFUSED, fault, names);
}

void legalize_hlsl(const PassRun *run)
{
    Module *module = run->module;
    SourceNames names = find_source_names(module);
    wrap_kills(module); /* or a callee that discards could not be inlined into a loop's increment */
    const char *limit = dissolve_resources(run, (OptimizePlan){.may = all_mechanisms});
    split_descriptors(module, SPLIT_DESCRIPTOR_STRUCTS);
    place_interlocks(module);
    refuse_any_fault(module, limit, &names);
    flatten_descriptor_arrays(run);
    if (needs_layout_fork(module))
        fork_explicit_layout(run);
    fix_ext_inst_opcodes(run);
    module_update_interfaces(module);
}

static bool holds_resource(const Module *module, const Inst *inst, SpvStorageClass storage)
{
    return inst->opcode == SpvOpVariable && variable_storage(inst) == storage &&
           type_is_resource(module, type_pointee(inst->type));
}

static bool has_resource_in_variable(Module *module)
{
    EACH_GLOBAL(global, module) {
        if (holds_resource(module, global, SpvStorageClassPrivate))
            return true;
    }
    EACH_FUNCTION(function, module) {
        const Inst *inst = function->first ? function->first->first : NULL;
        for (; inst && inst_is_variable(inst); inst = inst->next) {
            if (holds_resource(module, inst, SpvStorageClassFunction))
                return true;
        }
    }
    return false;
}

static bool has_private_opcode(Module *module)
{
    EACH_MODULE_INST(inst, module) {
        if (inst->opcode == OP_IMAGE_CAST || inst->opcode == OP_IMAGE_ADDRESS)
            return true;
    }
    return false;
}

/* Legalization lets handles go through phis, in the hope that the branches fold, so it is not for
 * a module that is legal already. What stays illegal is left for the client's later passes, unless
 * SPIR-V has no way to write it. */
void optimize_and_legalize(const PassRun *run, const OptimizePlan *plan)
{
    Module *module = run->module;
    if (!has_resource_in_variable(module)) {
        optimize_module(module, run->options, *plan);
        return;
    }
    SourceNames names = find_source_names(module);
    const char *limit = dissolve_resources(run, *plan);
    if (has_private_opcode(module))
        refuse_any_fault(module, limit, &names);
    module_update_interfaces(module);
}
