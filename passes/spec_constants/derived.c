/* Once a specialization constant is frozen, the globals that are computed from it are known too.
 * Each is rewritten in place:
 *
 *     %n = OpConstant %int 4                       %n = OpConstant %int 4
 *     %m = OpSpecConstantOp %int IMul %n %n   =>   %m = OpConstant %int 16
 *
 * An array of %m elements then has a known length. The module's constants and indices may not fit
 * that length, which would make it invalid, so they are checked afterwards. */
#include "passes/spec_constants/derived.h"

#include "analysis/evaluate/evaluate.h"
#include "ir/annotation.h"
#include "ir/builtin.h"
#include "ir/constant.h"
#include "ir/intern.h"
#include "ir/type.h"

/* A frozen global's state in Frozen.sources. Its number there is the SpecId, or one of them. */
enum {
    FROM_NO_ID = 1,
    FROM_ONE_ID,
    FROM_SEVERAL_IDS
};

Frozen nothing_frozen(Module *module)
{
    return (Frozen){.sources = walk_begin(module)};
}

static void add_frozen(Module *module, Frozen *frozen, Inst *global, uint32_t state, uint32_t id)
{
    walk_set_state(frozen->sources, global, state);
    walk_set_number(frozen->sources, global, id);
    VEC_PUSH(module->scratch, frozen->globals, global);
}

void note_frozen(Module *module, Frozen *frozen, Inst *constant)
{
    uint32_t id = 0;
    bool has_id = decoration_value(constant, SpvDecorationSpecId, &id);
    add_frozen(module, frozen, constant, has_id ? FROM_ONE_ID : FROM_NO_ID, id);
}

/* Call it while the global still has the operands that it is computed from. */
static void note_derived(Module *module, Frozen *frozen, Inst *global)
{
    uint32_t state = FROM_NO_ID, id = 0;
    EACH_OPERAND(operand, global) {
        uint32_t its_state = operand->def ? walk_state(frozen->sources, operand->def) : 0;
        if (its_state <= FROM_NO_ID)
            continue;
        uint32_t its_id = walk_number(frozen->sources, operand->def);
        if (state == FROM_NO_ID)
            id = its_id;
        if (state != FROM_SEVERAL_IDS)
            state = its_id == id ? its_state : FROM_SEVERAL_IDS;
    }
    add_frozen(module, frozen, global, state, id);
}

void become_constant(Module *module, Inst *global, const Inst *constant)
{
    inst_rewrite(module, global, constant->opcode, NULL, 0);
    EACH_OPERAND(operand, constant)
        inst_add_operand(module, global, operand_as_arg(operand));
}

static bool operands_are_known(const Inst *inst)
{
    EACH_OPERAND(operand, inst)
        if (operand->def && !inst_is_constant(operand->def) && operand->def->opcode != SpvOpUndef)
            return false;
    return true;
}

/* An extraction needs only the part that it picks to be known. So one axis of a workgroup's size
 * folds while the others are still specialization constants. */
static Inst *known_value(Module *module, const FloatMode *floats, const Inst *spec_op)
{
    if (inst_literal(spec_op, 0) != SpvOpCompositeExtract && !operands_are_known(spec_op))
        return NULL;
    Inst **values = NEW_ARRAY(module->scratch, Inst *, spec_op->operand_count);
    for (uint32_t i = 0; i < spec_op->operand_count; i++)
        values[i] = inst_arg(spec_op, i);
    return evaluate_spec_op(module, floats, spec_op, values);
}

static bool fold_global(Module *module, const FloatMode *floats, Frozen *frozen, Inst *global)
{
    if (global->opcode == SpvOpSpecConstantOp) {
        const Inst *value = known_value(module, floats, global);
        if (!value)
            return false;
        note_derived(module, frozen, global);
        become_constant(module, global, value);
        return true;
    }
    bool replicates = global->opcode == SpvOpSpecConstantCompositeReplicateEXT;
    if ((global->opcode != SpvOpSpecConstantComposite && !replicates) ||
        !operands_are_known(global))
        return false;
    note_derived(module, frozen, global);
    global->opcode = replicates ? SpvOpConstantCompositeReplicateEXT : SpvOpConstantComposite;
    return true;
}

/* Whether the literal indices that follow operand `composite` lie within its type. */
static bool indices_fit(const Inst *inst, uint32_t composite)
{
    const Inst *type = inst_arg(inst, composite)->type;
    for (uint32_t i = composite + 1; type && i < inst->operand_count; i++) {
        uint32_t count = type_element_count(type);
        if (count && inst_literal(inst, i) >= count)
            return false;
        type = type_element(type, inst_literal(inst, i));
    }
    return true;
}

static bool fits_array_lengths(const Inst *inst)
{
    uint32_t length = 0;
    switch (inst->opcode) {
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
    case SpvOpCompositeConstruct:
        length = inst->type->opcode == SpvOpTypeArray ? type_element_count(inst->type) : 0;
        return length == 0 || length == inst->operand_count;
    case SpvOpCompositeExtract:
        return indices_fit(inst, 0);
    case SpvOpCompositeInsert:
        return indices_fit(inst, 1);
    case SpvOpSpecConstantOp: {
        Inst operation = spec_op_as_inst(inst);
        return (operation.opcode != SpvOpCompositeExtract || indices_fit(&operation, 0)) &&
               (operation.opcode != SpvOpCompositeInsert || indices_fit(&operation, 1));
    }
    default:
        return true;
    }
}

static void require_fit(Module *module, const Inst *inst)
{
    if (!fits_array_lengths(inst))
        inst_fail(module, FAILURE_REFUSED, inst,
                  "the specialization constants give an array a length that is not valid here");
}

void check_array_lengths(Module *module)
{
    EACH_GLOBAL(global, module)
        require_fit(module, global);
    EACH_FUNCTION(function, module)
        EACH_BLOCK(block, function)
            EACH_INST(inst, block)
                require_fit(module, inst);
}

static _Noreturn void blame_source(Module *module, const Frozen *frozen, const Inst *global,
                                   const char *effect)
{
    uint32_t state = walk_state(frozen->sources, global);
    if (state == FROM_NO_ID)
        inst_fail(module, FAILURE_REFUSED, global, "this constant gives %s", effect);
    context_fail(module->context, FAILURE_REFUSED, "SpecId %u%s gives %s",
                 walk_number(frozen->sources, global),
                 state == FROM_SEVERAL_IDS ? ", with others," : "", effect);
}

/* An OpTypeArray's length must be at least 1. Returns whether any array has got its length. */
static bool check_new_arrays(Module *module, const Frozen *frozen)
{
    bool sizes_arrays = false;
    EACH(Inst, global, frozen->globals) {
        EACH_USE(use, global) {
            uint32_t length = 0;
            if (use->user->opcode != SpvOpTypeArray)
                continue;
            if (!const_as_index(global, &length) || length == 0)
                blame_source(module, frozen, global, "an array a length that is not valid");
            sizes_arrays = true;
        }
    }
    return sizes_arrays;
}

static void check_workgroup_sizes(Module *module, const Frozen *frozen)
{
    Inst *constant = find_workgroup_size_constant(module);
    EACH(EntryPoint, entry, module->entry_points) {
        for (uint32_t axis = 0; axis < 3; axis++) {
            const Inst *extent = workgroup_extent(entry, constant, axis);
            if (!extent || !inst_is_constant(extent) || const_bits(extent) != 0)
                continue;
            const Inst *source = constant && !walk_has(frozen->sources, extent) ? constant : extent;
            if (walk_has(frozen->sources, source))
                blame_source(module, frozen, source, "the workgroup a size of 0");
        }
    }
}

bool fold_derived_globals(Module *module, const FloatMode *floats, Frozen frozen)
{
    /* A global nearly always follows its operands, so one round folds all and a second confirms
     * it. */
    for (bool changed = true; changed;) {
        changed = false;
        EACH_GLOBAL(global, module)
            changed |=
                inst_is_spec_constant(global) && fold_global(module, floats, &frozen, global);
    }
    check_workgroup_sizes(module, &frozen);
    bool sizes_arrays = check_new_arrays(module, &frozen);
    intern_new_constants(module, frozen.globals);
    return sizes_arrays;
}

void fold_derived_constants(const PassRun *run, Frozen frozen)
{
    FloatMode floats = float_mode_of(run->module, run->options->strict_float);
    if (fold_derived_globals(run->module, &floats, frozen))
        check_array_lengths(run->module);
}
