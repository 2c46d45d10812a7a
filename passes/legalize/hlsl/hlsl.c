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

/* A repair can give the optimizer new work, which can uncover the need for another repair. An
 * image atomic takes three rounds, and each level of a loop nest one. */
#define MAX_ROUNDS 8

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

void legalize_hlsl(const PassRun *run)
{
    Module *module = run->module;
    SourceNames names = find_source_names(module);
    wrap_kills(module); /* or a callee that discards could not be inlined into a loop's increment */
    cast_images_of_other_formats(module);
    bool is_repaired = true;
    for (uint32_t round = 0; is_repaired && round < MAX_ROUNDS; round++) {
        fix_storage_class(run);
        optimize_module(module, run->options,
                        (OptimizePlan){.may = all_mechanisms, .goal = GOAL_LEGALITY});
        is_repaired = repair_hlsl_forms(module) || spill_aggregate_choices(module) ||
                      hint_loops_around_faults(module);
        if (has_private_resource(
                module)) { /* one that entry points share, so it was not localized */
            module_vars_to_params(run);
            is_repaired = true;
        }
    }
    split_descriptors(module, SPLIT_DESCRIPTOR_STRUCTS);
    fix_storage_class(run);
    place_interlocks(module);
    Fault fault = find_hlsl_fault(module);
    if (fault.inst)
        refuse_hlsl_fault(module, fault, &names);
    if (needs_layout_fork(module))
        fork_explicit_layout(run);
    fix_ext_inst_opcodes(run);
    module_update_interfaces(module);
}
