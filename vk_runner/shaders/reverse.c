/* Makes the invocations of a dispatch trade places, first with last.
 *
 * A device tends to schedule the same dispatch the same way twice, so running it again seldom shows
 * a race. With every identifier mirrored the same work is done in the opposite order, and only a
 * module that depends on the order computes anything else. */
#include "analysis/pointers.h"
#include "ir/annotation.h"
#include "ir/capability.h"
#include "ir/constant.h"
#include "vk_runner/shaders/shaders.h"

/* Subgroup operations, cooperative matrices and compute derivatives give results that depend on
 * which invocations are neighbours. Reversing would change those, with no race at all. */
static bool has_groups_within_workgroup(const Module *module)
{
    const uint32_t cooperative_matrix_khr = 6022; /* which older headers lack */
    const SpvCapability capabilities[] = {
        SpvCapabilityGroupNonUniform, /* which Vote, Ballot, Shuffle and their like imply */
        SpvCapabilitySubgroupBallotKHR,
        SpvCapabilitySubgroupVoteKHR,
        SpvCapabilityGroups,
        SpvCapabilityCooperativeMatrixNV,
        (SpvCapability)cooperative_matrix_khr,
        SpvCapabilityComputeDerivativeGroupQuadsNV,
        SpvCapabilityComputeDerivativeGroupLinearNV,
    };
    for (size_t i = 0; i < COUNT_OF(capabilities); i++)
        if (module_has_capability(module, capabilities[i]))
            return true;
    return false;
}

/* The largest value of an identifier, or NULL if the variable is not one. */
static Inst *last_identifier(const Interface *interface, const Inst *variable,
                             const uint32_t groups[3])
{
    uint32_t builtin;
    if (variable->opcode != SpvOpVariable ||
        !decoration_value(variable, SpvDecorationBuiltIn, &builtin))
        return NULL;
    Inst *type = type_pointee(variable->type);
    const uint32_t *size = interface->local_size;
    if (builtin == SpvBuiltInLocalInvocationIndex)
        return const_scalar(interface->module, type, size[0] * size[1] * size[2] - 1);
    bool spans_groups = builtin == SpvBuiltInWorkgroupId || builtin == SpvBuiltInGlobalInvocationId;
    if ((!spans_groups && builtin != SpvBuiltInLocalInvocationId) || type_lanes(type) != 3)
        return NULL;
    Inst *last[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        uint32_t count =
            (spans_groups ? groups[axis] : 1) * (builtin == SpvBuiltInWorkgroupId ? 1 : size[axis]);
        last[axis] = const_scalar(interface->module, type_scalar(type), count - 1);
    }
    return const_composite(interface->module, type, last, 3);
}

static void mirror_load(Inst *load, Inst *last)
{
    Builder b = builder_before(load);
    Inst *pointer = inst_arg(load, 0);
    if (load->type != last->type) {
        const Inst *chain = pointer;
        while (chain->operand_count < 2)
            chain = inst_arg(chain, 0);
        last = build2(&b, SpvOpVectorExtractDynamic, load->type, last, inst_arg(chain, 1));
    }
    Inst *value = build_load(&b, pointer);
    inst_rewrite(b.module, load, SpvOpISub, ARGS(ID(last), ID(value)));
}

/* Adds the loads through `variable` to the list; false if code reads it in some other way. */
static bool collect_loads(Module *module, Inst *variable, InstList *loads)
{
    AccessList accesses = {0};
    collect_accesses(module, variable, &accesses);
    EACH(Operand, access, accesses) {
        if (access->user->opcode == SpvOpLoad)
            VEC_PUSH(module->arena, *loads, access->user);
        else if (access->user->block)
            return false;
    }
    return true;
}

bool probe_reverse(const Interface *interface, const uint32_t groups[3])
{
    const uint32_t *size = interface->local_size;
    if (interface->stage != STAGE_COMPUTE || interface->makes_meshes ||
        has_groups_within_workgroup(interface->module) ||
        (size[0] | size[1] | size[2] | groups[0] | groups[1] | groups[2]) == 1)
        return false;
    InstList loads = {0};
    EACH(Inst, variable, interface->globals) {
        bool is_block = variable_storage(variable) == SpvStorageClassInput &&
                        !has_decoration(variable, SpvDecorationBuiltIn);
        if (is_block || (last_identifier(interface, variable, groups) &&
                         !collect_loads(interface->module, variable, &loads)))
            return false;
    }
    EACH(Inst, load, loads)
        mirror_load(load, last_identifier(interface, pointer_root(inst_arg(load, 0)), groups));
    return loads.count != 0;
}
