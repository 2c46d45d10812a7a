/* Derives float permissions. A function may serve several entry points, so the module gets what
 * all of them grant. */
#include "analysis/evaluate/float_mode.h"

#include "analysis/interface.h"
#include "ir/annotation.h"
#include "ir/capability.h"
#include "ir/constant.h"
#include "ir/type.h"

enum {
    /* FPFastMathMode bits that older headers lack. */
    FAST_MATH_ALLOW_REASSOC = 0x20000,
    FAST_MATH_ALLOW_TRANSFORM = 0x40000,

    FP_EXACT = FP_NEAREST | FP_UNFLUSHED | FP_OTHER_OPCODE,
    FP_REORDER = FP_RECIPROCAL | FP_REASSOCIATE | FP_APPROXIMATE,
};

static uint32_t width_slot(uint32_t width)
{
    return width <= 16 ? 0 : width == 32 ? 1 : 2;
}

static uint32_t fast_math_permissions(uint32_t mode)
{
    if (mode & SpvFPFastMathModeFastMask)
        return FP_ALL;
    uint32_t granted = FP_EXACT;
    if (mode & SpvFPFastMathModeNotNaNMask)
        granted |= FP_NO_NAN;
    if (mode & SpvFPFastMathModeNotInfMask)
        granted |= FP_NO_INF;
    if (mode & SpvFPFastMathModeNSZMask)
        granted |= FP_NO_SIGNED_ZERO;
    if (mode & SpvFPFastMathModeAllowRecipMask)
        granted |= FP_RECIPROCAL;
    if ((mode & FAST_MATH_ALLOW_REASSOC) && (mode & FAST_MATH_ALLOW_TRANSFORM))
        granted |= FP_REASSOCIATE | FP_APPROXIMATE;
    return granted;
}

static void forbid(FloatMode *floats, uint32_t width, uint32_t permissions)
{
    floats->limit[width_slot(width)] &= ~permissions;
    floats->by_default[width_slot(width)] &= ~permissions;
}

static void forbid_all_widths(FloatMode *floats, uint32_t permissions)
{
    for (uint32_t width = 16; width <= 64; width *= 2)
        forbid(floats, width, permissions);
}

/* Once an entry point sets a default for one type, the types without one get no fast math. */
static void apply_fast_math_defaults(FloatMode *floats, const Function *function)
{
    uint32_t granted[] = {FP_EXACT, FP_EXACT, FP_EXACT};
    bool sets_any = false;
    EACH(Inst, mode, function->modes) {
        if (inst_literal(mode, 0) != SpvExecutionModeFPFastMathDefault)
            continue;
        const Inst *type = inst_arg(mode, 1), *mask = inst_arg(mode, 2);
        uint32_t bits;
        sets_any = true;
        if (type && type->opcode == SpvOpTypeFloat && !(type->contents & CONTAINS_ENCODED_FLOAT) &&
            mask && const_as_index(mask, &bits))
            granted[width_slot(type_width(type))] = fast_math_permissions(bits);
    }
    for (uint32_t slot = 0; sets_any && slot < COUNT_OF(granted); slot++)
        floats->by_default[slot] &= granted[slot];
}

static void apply_mode(FloatMode *floats, const Inst *mode)
{
    switch (inst_literal(mode, 0)) {
    case SpvExecutionModeSignedZeroInfNanPreserve:
        forbid(floats, inst_literal(mode, 1), FP_FAST | FP_OTHER_OPCODE);
        break;
    case SpvExecutionModeDenormPreserve:
        forbid(floats, inst_literal(mode, 1), FP_OTHER_OPCODE);
        break;
    case SpvExecutionModeDenormFlushToZero:
        forbid(floats, inst_literal(mode, 1), FP_UNFLUSHED | FP_REORDER);
        break;
    case SpvExecutionModeRoundingModeRTZ:
        forbid(floats, inst_literal(mode, 1), FP_NEAREST | FP_REORDER);
        break;
    default:
        break;
    }
}

static bool is_invariant_output(const Inst *variable)
{
    return variable->opcode == SpvOpVariable &&
           variable_storage(variable) == SpvStorageClassOutput &&
           interface_has_decoration(variable, SpvDecorationInvariant);
}

static void apply_entry_point(FloatMode *floats, const EntryPoint *entry)
{
    EACH(Inst, mode, entry->function->modes)
        apply_mode(floats, mode);
    apply_fast_math_defaults(floats, entry->function);
    /* Two shaders with the same expression for an Invariant output must give the same bits. How
     * arithmetic is regrouped depends on the code around it, so none is. */
    EACH(Inst, listed, entry->interface) {
        const Inst *variable = inst_resolve(listed);
        if (variable && is_invariant_output(variable))
            forbid_all_widths(floats, FP_REORDER);
    }
}

FloatMode float_mode_of(const Module *module, bool strict_float)
{
    FloatMode floats;
    for (uint32_t slot = 0; slot < COUNT_OF(floats.limit); slot++)
        floats.by_default[slot] = floats.limit[slot] = FP_ALL;
    /* OpenCL has IEEE arithmetic, and a library's modes are those of an unknown entry point. */
    if (strict_float || module_has_capability(module, SpvCapabilityKernel) ||
        module_has_capability(module, SpvCapabilityLinkage))
        forbid_all_widths(&floats, FP_ALL & ~FP_EXACT);
    EACH(EntryPoint, entry, module->entry_points)
        apply_entry_point(&floats, entry);
    return floats;
}

uint32_t fp_permissions(const FloatMode *floats, const Inst *inst)
{
    const Inst *scalar = type_float_of(inst->type);
    const Inst *last = inst->operand_count ? inst_arg(inst, inst->operand_count - 1) : NULL;
    if (!scalar && last)
        scalar = type_float_of(last->type);
    uint32_t slot = width_slot(scalar ? type_width(scalar) : 32);

    uint32_t granted = floats->by_default[slot];
    if (inst->annotations) {
        uint32_t mode;
        if (decoration_value(inst, SpvDecorationFPFastMathMode, &mode))
            granted = floats->limit[slot] & fast_math_permissions(mode);
        if (decoration_value(inst, SpvDecorationFPRoundingMode, &mode))
            granted &= FP_UNFLUSHED;
    }
    return inst->flags & INST_NO_CONTRACTION ? granted & FP_EXACT : granted;
}
