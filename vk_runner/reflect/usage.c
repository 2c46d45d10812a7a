/* What the code does with its resources, where their types do not say: which samplers compare
 * depths or meet integer images (and so must not filter), which images take atomics, and which
 * buffers of integers really hold floats. Each such use is traced back to variables. */
#include "analysis/memory.h"
#include "ir/annotation.h"
#include "ir/cfg.h"
#include "ir/constant.h"
#include "ir/traits.h"
#include "ir/walk.h"
#include "vk_runner/reflect/interface.h"
#include "vk_runner/util.h"

Usage variable_usage(const Interface *interface, const Inst *variable)
{
    const Usage *usage = map_get(&interface->usage, variable);
    return usage ? *usage : 0;
}

static bool can_lead_to_resource(const Inst *value, Usage usage)
{
    return value && value->type && value->opcode != SpvOpFunction &&
           (usage == USED_AS_FLOATS || type_is_pointer(value->type) ||
            (value->type->contents & CONTAINS_HANDLE));
}

/* How many leading operands pass their bits on to the result; an index or a sum does not. */
static uint32_t count_carried_operands(const Inst *value)
{
    switch (value->opcode) {
    case SpvOpLoad:
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpVectorExtractDynamic:
    case SpvOpShiftRightLogical:
    case SpvOpUConvert:
        return 1;
    case SpvOpCopyObject:
    case SpvOpBitcast:
    case SpvOpCompositeExtract:
    case SpvOpCompositeConstruct:
    case SpvOpVectorShuffle:
    case SpvOpSelect:
    case SpvOpPhi:
        return value->operand_count;
    default:
        return 0;
    }
}

static void push_stored_values(Arena *arena, InstList *pending, const Inst *variable)
{
    EACH_USE(use, variable)
        if (use->user->opcode == SpvOpStore)
            VEC_PUSH(arena, *pending, inst_arg(use->user, 1));
}

static void push_arguments(Arena *arena, InstList *pending, const Inst *param)
{
    const Function *function = param->function;
    uint32_t index = 0;
    while (function->params.items[index] != param)
        index++;
    EACH_USE(use, &function->def)
        if (use->user->opcode == SpvOpFunctionCall)
            VEC_PUSH(arena, *pending, inst_arg(use->user, index + 1));
}

static void mark_origins(Interface *interface, Inst *start, Usage usage)
{
    Arena *arena = interface->module->arena;
    InstList pending = {0};
    VEC_PUSH(arena, pending, start);
    while (pending.count) {
        Inst *value = VEC_POP(pending);
        if (!can_lead_to_resource(value, usage) || (variable_usage(interface, value) & usage))
            continue;
        Usage *marks = NEW(arena, Usage);
        *marks = variable_usage(interface, value) | usage;
        map_put(&interface->usage, value, marks);
        if (value->opcode == SpvOpFunctionParameter)
            push_arguments(arena, &pending, value);
        if (value->opcode == SpvOpFunctionCall && usage == USED_AS_FLOATS)
            EACH_BLOCK(block, call_target(value))
                if (block->last->opcode == SpvOpReturnValue)
                    VEC_PUSH(arena, pending, inst_arg(block->last, 0));
        if (value->opcode == SpvOpVariable && value->block)
            push_stored_values(arena, &pending, value);
        uint32_t count =
            usage == USED_AS_FLOATS ? count_carried_operands(value) : value->operand_count;
        for (uint32_t i = 0; i < count; i++)
            VEC_PUSH(arena, pending, inst_arg(value, i));
    }
}

bool ends_invocation(const Inst *inst)
{
    uint32_t exit = TRAIT_TERMINATOR | TRAIT_WRITES;
    return (inst_traits(inst) & exit) == exit || inst->opcode == SpvOpDemoteToHelperInvocation;
}

Inst *sent_variable(const Inst *inst)
{
    bool sends = inst->opcode == SpvOpTraceRayKHR || inst->opcode == SpvOpExecuteCallableKHR;
    return sends ? inst_arg(inst, inst->operand_count - 1) : NULL;
}

static bool starts_another_shader(const Inst *inst)
{
    return sent_variable(inst) || inst->opcode == SpvOpReportIntersectionKHR ||
           inst->opcode == SpvOpTraceNV || inst->opcode == SpvOpExecuteCallableNV;
}

static bool is_host_memory(SpvStorageClass storage)
{
    return storage == SpvStorageClassStorageBuffer || storage == SpvStorageClassUniform ||
           storage == SpvStorageClassPhysicalStorageBuffer || storage == SpvStorageClassImage;
}

static void note_effect(Interface *interface, const Inst *inst)
{
    interface->writes_outputs |= ends_invocation(inst) || emits_vertex(inst) ||
                                 starts_another_shader(inst) ||
                                 inst->opcode == SpvOpSetMeshOutputsEXT;
    const Inst *written = written_operand(inst);
    if (written && type_is_pointer(written->type)) {
        SpvStorageClass storage = type_storage(written->type);
        interface->writes_incoming |= storage_is_incoming(storage);
        interface->writes_outputs |=
            storage_is_incoming(storage) || storage == SpvStorageClassOutput;
        interface->writes_memory |= is_host_memory(storage);
    } else if (written) {
        interface->writes_memory = true;
    }
}

/* A bit for each lane of a vector variable that the code picks out as it reads it. */
static uint32_t picked_lanes(const Inst *variable)
{
    uint32_t lanes = 0;
    EACH_USE(use, variable) {
        const Inst *user = use->user;
        uint32_t lane;
        if (inst_is_access_chain(user) && user->operand_count == 2 &&
            const_as_index(inst_arg(user, 1), &lane) && lane < 3)
            lanes |= 1U << lane;
        EACH_USE(next, user)
            if (user->opcode == SpvOpLoad && next->user->opcode == SpvOpCompositeExtract &&
                next->user->operand_count == 2 && inst_literal(next->user, 1) < 3)
                lanes |= 1U << inst_literal(next->user, 1);
    }
    return lanes;
}

static bool compares_depth(uint32_t opcode)
{
    return strstr(opcode_name(opcode), "Dref") != NULL;
}

static void note_address_cast(Interface *interface, const Inst *cast)
{
    if (!interface->address_cast)
        interface->address_cast = cast;
    if (type_lanes(inst_arg(cast, 0)->type) == 1)
        interface->casts_scalars = true;
    else
        interface->casts_pairs = true;
}

static void note_instruction(Interface *interface, Inst *inst)
{
    note_effect(interface, inst);
    switch (inst->opcode) {
    case SpvOpExtInst:
        if (inst_glsl_op(inst) == GLSLstd450UnpackHalf2x16)
            mark_origins(interface, inst_arg(inst, 2), USED_AS_FLOATS);
        break;
    case SpvOpImageTexelPointer:
        mark_origins(interface, inst_arg(inst, 0), USED_FOR_ATOMICS);
        break;
    case SpvOpSampledImage:
        if (inst_arg(inst_arg(inst, 0)->type, 0)->opcode == SpvOpTypeInt)
            mark_origins(interface, inst, USED_WITH_INTEGERS);
        break;
    case SpvOpConvertUToPtr:
    case SpvOpBitcast:
        if (type_is_pointer(inst->type) && !type_is_pointer(inst_arg(inst, 0)->type))
            note_address_cast(interface, inst);
        if (type_scalar(inst->type)->opcode == SpvOpTypeFloat)
            mark_origins(interface, inst, USED_AS_FLOATS);
        break;
    default:
        if (compares_depth(inst->opcode))
            mark_origins(interface, inst_arg(inst, 0), USED_FOR_COMPARISON);
    }
}

/* How deep constructs would nest if every call were inlined. `functions` has callees first, so the
 * last is the entry point. */
static uint32_t deepest_nesting(Module *module, const FunctionList *functions)
{
    Walk depths = walk_begin(module);
    uint32_t deepest = 0;
    EACH(Function, function, *functions) {
        deepest = 0;
        if (function->first)
            cfg_require(function);
        EACH(Block, block, function->dom_order) {
            deepest = MAX(deepest, block->nesting);
            EACH_INST(inst, block)
                if (inst->opcode == SpvOpFunctionCall)
                    deepest = MAX(deepest, block->nesting + walk_number(depths, inst_arg(inst, 0)));
        }
        walk_set_number(depths, &function->def, deepest);
    }
    return deepest;
}

void reflect_usage(Interface *interface)
{
    interface->nesting = deepest_nesting(interface->module, &interface->functions);
    EACH(Function, function, interface->functions) {
        EACH_BLOCK(block, function) {
            interface->has_loops |= block_is_loop(block);
            EACH_INST(inst, block)
                note_instruction(interface, inst);
        }
    }
    EACH(Inst, variable, interface->globals) {
        interface->writes_outputs |=
            variable_storage(variable) == SpvStorageClassOutput && variable_initializer(variable);
        if (annotation_is_builtin(variable->annotations, SpvBuiltInWorkgroupId) ||
            annotation_is_builtin(variable->annotations, SpvBuiltInLaunchIdKHR) ||
            annotation_is_builtin(variable->annotations, SpvBuiltInGlobalInvocationId))
            interface->position_axes |= picked_lanes(variable);
    }
}
