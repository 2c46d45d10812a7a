/* Which calls must be inlined and which loops unrolled, for the code to become legal.
 *
 * The answers err towards yes: whether a constant argument or a loop's counter settles a choice of
 * resources shows only once the work is done. */
#include "passes/legalize/hlsl/hlsl.h"

#include "analysis/call_graph.h"
#include "ir/cfg.h"
#include "ir/constant.h"
#include "ir/type.h"

/* --- Calls --- */

/* What code needs of the callers of its function, from the least to the most. */
typedef enum Need {
    NEEDS_NOTHING,
    NEEDS_ARGUMENTS,   /* their values may decide which resource, offset or input it uses */
    NEEDS_ENTRY_POINT, /* only there can a static become a local, or interlocks be merged */
} Need;

/* Whether the value is a resource, or points at a local or static that holds one. */
static bool carries_resource(const Module *module, const Inst *value)
{
    const Inst *type = value->type;
    if (type_is_pointer(type))
        type = type_pointee(type);
    return type && type_is_resource(module, type);
}

static Need need_of(const Module *module, const Map *needs, const Inst *inst)
{
    if (inst->opcode == SpvOpBeginInvocationInterlockEXT ||
        inst->opcode == SpvOpEndInvocationInterlockEXT)
        return NEEDS_ENTRY_POINT;
    EACH_OPERAND(operand, inst) {
        const Inst *def = operand->def;
        if (def && def->opcode == SpvOpVariable &&
            variable_storage(def) == SpvStorageClassPrivate && carries_resource(module, def))
            return NEEDS_ENTRY_POINT;
    }
    if (inst->opcode == SpvOpFunctionCall)
        return *(const Need *)map_get(needs, call_target(inst));
    bool is_open = (inst->opcode == SpvOpVariable && carries_resource(module, inst)) ||
                   (inst_is_choice(inst) && resource_choice_is_illegal(inst)) ||
                   inst_is_interpolation(inst) || offset_fault(inst);
    return is_open ? NEEDS_ARGUMENTS : NEEDS_NOTHING;
}

static Need need_of_body(const Function *function, const Map *needs)
{
    Need most = NEEDS_NOTHING;
    EACH_FUNCTION_INST(inst, function) {
        Need need = need_of(function->module, needs, inst);
        most = need > most ? need : most;
    }
    return most == NEEDS_ARGUMENTS && !function->params.count ? NEEDS_NOTHING : most;
}

/* A driver takes a matrix's layout from the chain that leads to it, which a call would hide. */
static bool passes_physical_part(const Inst *call)
{
    for (uint32_t i = 1; i < call->operand_count; i++) {
        const Inst *argument = inst_arg(call, i);
        if (inst_is_access_chain(argument) &&
            type_storage(argument->type) == SpvStorageClassPhysicalStorageBuffer)
            return true;
    }
    return false;
}

static bool passes_resources(const Function *function)
{
    EACH(Inst, param, function->params) {
        if (carries_resource(function->module, param))
            return true;
    }
    EACH_USE(use, &function->def) {
        if (use->user->opcode == SpvOpFunctionCall &&
            (call_is_illegal(use->user) || passes_physical_part(use->user)))
            return true;
    }
    return type_is_resource(function->module, function->def.type);
}

Map functions_to_inline(Module *module)
{
    Map needs = {.arena = module->scratch};
    Map required = {.arena = module->scratch};
    FunctionList functions = functions_callees_first(module);
    EACH(Function, function, functions) {
        Need need = need_of_body(function, &needs);
        if (need == NEEDS_NOTHING && passes_resources(function))
            need = NEEDS_ARGUMENTS;
        *MAP_RECORD(Need, &needs, function, 0) = need;
        if (need != NEEDS_NOTHING)
            map_add(&required, function);
    }
    return required;
}

/* --- Loops --- */

/* Local arrays of resources, and arrays of structs of descriptors, must be split into their parts,
 * which takes a constant index. */
static bool indexes_what_must_be_split(const Inst *inst)
{
    if (!inst_is_access_chain(inst))
        return false;
    const Inst *base = inst_arg(inst, 0)->type;
    SpvStorageClass storage = type_storage(base);
    bool is_local = storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate;
    Inst *type = type_pointee(base);
    for (uint32_t i = 1; i < inst->operand_count; i++) {
        if (!type || !type_is_resource(inst->block->function->module, type))
            return false;
        if (!inst_is_constant(inst_arg(inst, i)) &&
            (is_local || type_without_arrays(type)->opcode == SpvOpTypeStruct))
            return true;
        type = type_element_at(type, inst_arg(inst, i));
    }
    return false;
}

typedef enum Urgency {
    NO_UNROLLING,
    UNLESS_FORBIDDEN, /* the source's [loop] is respected */
    EVEN_IF_FORBIDDEN,
} Urgency;

static Urgency urgency_of(const Block *block)
{
    Urgency urgency = NO_UNROLLING;
    EACH_INST(inst, block) {
        if (indexes_what_must_be_split(inst))
            return EVEN_IF_FORBIDDEN;
        if (inst_is_choice(inst) ? resource_choice_is_illegal(inst) : offset_fault(inst) != NULL)
            urgency = UNLESS_FORBIDDEN;
    }
    return urgency;
}

bool may_need_unrolling(const Block *block)
{
    return urgency_of(block) != NO_UNROLLING;
}

static Block *next_loop_to_hint(const Block *block, Urgency urgency)
{
    uint32_t settled = urgency == EVEN_IF_FORBIDDEN ? SpvLoopControlUnrollMask : UINT32_MAX;
    cfg_require(block->function);
    Block *loop = innermost_loop(block);
    while (loop && (block_control(loop) & settled))
        loop = loop->loop;
    return loop;
}

bool hint_loops_around_faults(Module *module)
{
    static const uint32_t unroll = SpvLoopControlUnrollMask;
    BlockList loops = {0};
    EACH_FUNCTION(function, module) {
        EACH_BLOCK(block, function) {
            Urgency urgency = urgency_of(block);
            Block *loop = urgency == NO_UNROLLING ? NULL : next_loop_to_hint(block, urgency);
            if (loop)
                VEC_PUSH(module->scratch, loops, loop);
        }
    }
    EACH(Block, loop, loops) {
        loop->control = &unroll;
        loop->control_count = 1;
    }
    return loops.count;
}
