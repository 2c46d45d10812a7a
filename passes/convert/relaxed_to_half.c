/* --convert-relaxed-to-half: does in 16-bit floats what RelaxedPrecision allows to be done so.
 * Variables, calls and image instructions keep their types, so no interface changes.
 *
 *     %a = OpLoad %float %in                   %a  = OpLoad %float %in
 *     %b = OpFMul %float %a %a   relaxed       %a' = OpFConvert %half %a
 *     %c = OpFAdd %float %b %1   relaxed       %b' = OpFMul %half %a' %a'
 *          OpStore %out %c                     %c' = OpFAdd %half %b' %half_1
 *                                              %c  = OpFConvert %float %c'
 *                                                    OpStore %out %c
 *
 * Each function takes two steps, both linear. The first chooses the instructions: the decorated
 * ones, and the undecorated carriers, such as phis, in which 16 bits change no result. The second
 * gives each a 16-bit twin. A value is converted at most once, however many users it has. */
#include "analysis/evaluate/number.h"
#include "base/map.h"
#include "ir/builder.h"
#include "ir/capability.h"
#include "ir/cfg.h"
#include "ir/clone.h"
#include "ir/constant.h"
#include "ir/decorations.h"
#include "passes/convert/convert_passes.h"
#include "passes/convert/float_ops.h"

enum {
    CHOSEN = 1,
    CANDIDATE, /* an undecorated carrier, chosen unless a neighbour rules that out */
    REJECTED,
};

typedef struct Narrower {
    Module *module;
    Function *function;
    Walk states;
    InstList chosen;
    Map halves; /* of each value: its twin, or its conversion */
} Narrower;

/* --- Types and constants --- */

static Inst *with_width(Module *module, const Inst *type, uint32_t width)
{
    bool is_matrix = type->opcode == SpvOpTypeMatrix;
    uint32_t lanes = type_lanes(is_matrix ? inst_arg(type, 0) : type);
    Inst *column = type_vector(module, type_float(module, width), lanes);
    return is_matrix ? type_matrix(module, column, type_element_count(type)) : column;
}

static bool is_known(const Inst *value)
{
    return inst_is_constant(value) || value->opcode == SpvOpUndef;
}

typedef enum Fit {
    FIT_NONE, /* it would overflow, or become a denormal that a device may flush to zero */
    FIT_ROUNDED,
    FIT_EXACT,
} Fit;

/* NOLINTNEXTLINE(misc-no-recursion): a matrix, its columns and their components. */
static Fit constant_fit(Module *module, Inst *constant)
{
    if (constant->opcode == SpvOpUndef || constant->opcode == SpvOpConstantNull)
        return FIT_EXACT;
    if (type_is_scalar(constant->type)) {
        double value = float_value(const_bits(constant), 32);
        uint64_t bits = 0;
        if (!float_round(value, 16, &bits))
            return FIT_NONE;
        return float_value(bits, 16) == value ? FIT_EXACT : FIT_ROUNDED;
    }
    Fit worst = FIT_EXACT;
    for (uint32_t i = 0; i < type_element_count(constant->type); i++) {
        Inst *part = const_element(module, constant, i);
        Fit fit = is_known(part) ? constant_fit(module, part) : FIT_NONE;
        worst = fit < worst ? fit : worst;
    }
    return worst;
}

/* NOLINTNEXTLINE(misc-no-recursion): as above. */
static Inst *half_constant(Module *module, Inst *constant)
{
    Inst *type = with_width(module, constant->type, 16);
    if (constant->opcode == SpvOpUndef)
        return const_undefined(module, type, inst_is_poison(constant));
    if (constant->opcode == SpvOpConstantNull)
        return const_zero(module, type);
    if (type_is_scalar(type)) {
        uint64_t bits = 0;
        float_round(float_value(const_bits(constant), 32), 16, &bits);
        return const_scalar(module, type, bits);
    }
    uint32_t count = type_element_count(type);
    Inst **parts = NEW_ARRAY(module->scratch, Inst *, count);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = half_constant(module, const_element(module, constant, i));
    return const_composite(module, type, parts, count);
}

/* --- Choosing --- */

static bool is_f32_operand(const Operand *operand)
{
    return operand->def && type_is_of_f32(operand->def->type);
}

static bool can_narrow(Module *module, const Inst *inst)
{
    if (!type_is_of_f32(inst->type) || float_role(inst) == FLOAT_ROLE_NONE ||
        !edit_is_allowed(inst, EDIT_REMAKE))
        return false;
    /* A struct or an array keeps its type, and so does what is taken from it. */
    if (inst->opcode == SpvOpCompositeExtract && !is_f32_operand(&inst->operands[0]))
        return false;
    EACH_OPERAND(operand, inst) {
        if (is_f32_operand(operand) && is_known(operand->def) &&
            constant_fit(module, operand->def) == FIT_NONE)
            return false;
    }
    return true;
}

static void choose(Narrower *n, Inst *inst)
{
    walk_set_state(n->states, inst, CHOSEN);
    VEC_PUSH(n->module->scratch, n->chosen, inst);
}

static bool may_be_half(const Narrower *n, const Inst *inst)
{
    uint32_t state = walk_state(n->states, inst);
    return state == CHOSEN || state == CANDIDATE;
}

/* The undecorated carriers that a chosen value reaches, directly or through others. */
static InstList find_carriers(Narrower *n)
{
    InstList carriers = {0};
    for (uint32_t i = 0; i < n->chosen.count + carriers.count; i++) {
        Inst *value =
            i < n->chosen.count ? n->chosen.items[i] : carriers.items[i - n->chosen.count];
        EACH_USE(use, value) {
            Inst *user = use->user;
            if (walk_visit(n->states, user)) {
                walk_set_state(n->states, user, REJECTED);
                if (float_role(user) == FLOAT_ROLE_CARRIES && can_narrow(n->module, user))
                    VEC_PUSH(n->module->scratch, carriers, user);
            }
        }
    }
    return carriers;
}

/* The two reasons why a carrier loses nothing in 16 bits. */
typedef enum Reason {
    ALL_USERS_ARE_HALF,    /* they would round its result anyway */
    ALL_OPERANDS_ARE_HALF, /* it has no more bits to carry */
} Reason;

static bool reason_holds(const Narrower *n, const Inst *carrier, Reason reason)
{
    if (reason == ALL_USERS_ARE_HALF) {
        EACH_USE(use, carrier) {
            if (!may_be_half(n, use->user))
                return false;
        }
        return true;
    }
    EACH_OPERAND(operand, carrier) {
        if (is_f32_operand(operand) && !may_be_half(n, operand->def) &&
            !(is_known(operand->def) && constant_fit(n->module, operand->def) == FIT_EXACT))
            return false;
    }
    return true;
}

static void reject(Narrower *n, Inst *inst, InstList *rejected)
{
    if (inst && walk_state(n->states, inst) == CANDIDATE) {
        walk_set_state(n->states, inst, REJECTED);
        VEC_PUSH(n->module->scratch, *rejected, inst);
    }
}

/* Phis in a loop wait for each other, so this assumes the reason for all the carriers, and takes
 * that back from each one that fails and from those that relied on it. */
static void choose_carriers(Narrower *n, InstList carriers, Reason reason)
{
    EACH(Inst, carrier, carriers) {
        if (walk_state(n->states, carrier) != CHOSEN)
            walk_set_state(n->states, carrier, CANDIDATE);
    }
    InstList rejected = {0};
    EACH(Inst, carrier, carriers) {
        if (!reason_holds(n, carrier, reason))
            reject(n, carrier, &rejected);
    }
    while (rejected.count) {
        Inst *carrier = VEC_POP(rejected);
        if (reason == ALL_USERS_ARE_HALF) {
            EACH_OPERAND(operand, carrier)
                reject(n, operand->def, &rejected);
        } else {
            EACH_USE(use, carrier)
                reject(n, use->user, &rejected);
        }
    }
    EACH(Inst, carrier, carriers) {
        if (walk_state(n->states, carrier) == CANDIDATE)
            choose(n, carrier);
    }
}

/* Also drops the decoration from each float result, chosen or not. */
static void choose_instructions(Narrower *n)
{
    EACH_BLOCK(block, n->function) {
        EACH_INST(inst, block) {
            if (!(inst->flags & INST_RELAXED_PRECISION) || !type_is_of_f32(inst->type))
                continue;
            undecorate(n->module, inst, SpvDecorationRelaxedPrecision);
            if (can_narrow(n->module, inst))
                choose(n, inst);
        }
    }
    InstList carriers = find_carriers(n);
    choose_carriers(n, carriers, ALL_USERS_ARE_HALF);
    choose_carriers(n, carriers, ALL_OPERANDS_ARE_HALF);
}

/* --- Rewriting --- */

/* OpFConvert takes no matrix, so one is converted by columns. */
static Inst *build_conversion(Builder *b, Inst *value, uint32_t width)
{
    Inst *type = with_width(b->module, value->type, width);
    if (type->opcode != SpvOpTypeMatrix)
        return build1(b, SpvOpFConvert, type, value);
    uint32_t count = type_element_count(type);
    Inst **columns = NEW_ARRAY(b->module->scratch, Inst *, count);
    for (uint32_t i = 0; i < count; i++)
        columns[i] = build1(b, SpvOpFConvert, inst_arg(type, 0), build_extract(b, value, i));
    return build_list(b, SpvOpCompositeConstruct, type, columns, count);
}

static Inst *make_half(Narrower *n, Inst *value)
{
    if (is_known(value))
        return half_constant(n->module, value);
    if (value->opcode == SpvOpFConvert &&
        inst_arg(value, 0)->type == with_width(n->module, value->type, 16))
        return inst_arg(value, 0);
    /* What is not local is a specialization constant. */
    Builder b = inst_is_local(value) ? builder_after(value) : builder_at_start(n->function->first);
    return build_conversion(&b, value, 16);
}

static Inst *half_of(Narrower *n, Inst *value)
{
    Inst *half = map_get(&n->halves, value);
    if (!half) {
        half = make_half(n, value);
        map_put(&n->halves, value, half);
    }
    return half;
}

/* The last block that dominates all the uses, so that a sum which a loop builds is widened once,
 * behind the loop. It is the value's own block if that one would be in another loop. */
static Block *block_for_widening(const Inst *value)
{
    Block *common = NULL;
    EACH_USE(use, value) {
        Block *block = use->user->block;
        if (use->user->opcode == SpvOpPhi)
            block = block_pred(block, use_index(use));
        if (!block->reachable)
            return value->block;
        common = common ? common_dominator(common, block) : block;
    }
    const Block *loop = common ? innermost_loop(common) : NULL;
    return common && (!loop || construct_contains(loop, value->block)) ? common : value->block;
}

static void replace_with_widened(Narrower *n, Inst *inst)
{
    Block *block = block_for_widening(inst);
    Builder b = block == inst->block ? builder_after(inst) : builder_at_start(block);
    replace_value(n->module, inst, build_conversion(&b, half_of(n, inst), 32));
}

/* Twins, and not new types in place: debug information then never takes 16 bits for 32. */
static void narrow_chosen(Narrower *n)
{
    EACH(Inst, inst, n->chosen) {
        Inst *twin = clone_inst(n->module, inst);
        twin->type = with_width(n->module, inst->type, 16);
        inst_insert(inst->block, inst, twin);
        map_put(&n->halves, inst, twin);
        inst_truncate(inst, 0);
    }
    EACH(Inst, inst, n->chosen) {
        Inst *twin = half_of(n, inst);
        EACH_OPERAND(operand, twin) {
            if (is_f32_operand(operand))
                operand_set(operand, ID(half_of(n, operand->def)));
        }
    }
    /* The uses that are left want 32 bits. */
    cfg_require(n->function);
    EACH(Inst, inst, n->chosen) {
        if (inst->uses)
            replace_with_widened(n, inst);
        else
            inst_delete(n->module, inst);
    }
}

void convert_relaxed_to_half(const PassRun *run)
{
    Module *module = run->module;
    EACH_FUNCTION(function, module) {
        ArenaScope scope = arena_open_scope(module->scratch);
        Narrower n = {module, function, walk_begin(module), .halves.arena = module->scratch};
        choose_instructions(&n);
        if (n.chosen.count) {
            module_add_capability(module, SpvCapabilityFloat16);
            narrow_chosen(&n);
        }
        arena_close_scope(scope);
    }
    EACH_GLOBAL(global, module)
        undecorate(module, global, SpvDecorationRelaxedPrecision);
}
