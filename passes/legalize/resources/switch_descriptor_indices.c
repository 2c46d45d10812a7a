/* --replace-desc-array-access-using-var-index: an array of descriptors is indexed only by
 * constants, with a switch to choose among them.
 *
 *     x = sample(t[i])   =>   switch (i) { case 0: x0 = sample(t[0]);  case 1: x1 = sample(t[1]); }
 *                             x = phi(x0, x1, zero by default)
 *
 * Logical pointers and handles cannot go through a phi, so the switch must stand around the first
 * instruction that gives something else: the access. What leads to it from the variable, here
 * called carriers, neither reads nor writes anything that changes, and so is made again in each
 * case. An access with two such indices, as of an image and a sampler, gets one switch inside the
 * other. The work is linear in the output, which a budget bounds. */
#include "base/bits.h"
#include "base/map.h"
#include "ir/builder.h"
#include "ir/cfg.h"
#include "ir/clone.h"
#include "ir/constant.h"
#include "ir/decorations.h"
#include "ir/grammar.h"
#include "ir/image.h"
#include "ir/type.h"
#include "passes/legalize/resources/resources_passes.h"
#include "rewrite/pointers.h"

#define MAX_CASES 16383 /* the specification's limit for one switch */
#define MAX_CARRIERS_IN_A_ROW 256
/* The cases may add this many times the module's instructions, and more for small ones. */
#define GROWTH_FACTOR 16
#define GROWTH_ALLOWANCE (1 << 20)

typedef struct Switcher {
    Module *module;
    Map chains;        /* by carrier: a chain with a variable index that it depends on */
    InstList carriers; /* each after its operands */
    InstList accesses; /* still to be switched, from the last, so that no split moves one twice */
    uint64_t growth;
    uint64_t growth_limit; /* 0 until the first switch */
} Switcher;

static _Noreturn void refuse(const Switcher *s, const Inst *chain, const char *reason)
{
    context_fail(s->module->context, FAILURE_REFUSED, "cannot index %s by constants: %s",
                 inst_describe(s->module, inst_arg(chain, 0)), reason);
}

/* 0 unless it is an array of descriptors whose length is known. */
static uint32_t descriptor_count(const Inst *variable)
{
    if (variable->opcode != SpvOpVariable || !has_decoration(variable, SpvDecorationBinding) ||
        !has_decoration(variable, SpvDecorationDescriptorSet))
        return 0;
    const Inst *type = type_pointee(variable->type);
    return type->opcode == SpvOpTypeArray ? type_element_count(type) : 0;
}

static bool has_variable_index(const Inst *inst)
{
    return inst_is_access_chain(inst) && inst->operand_count > 1 &&
           !inst_is_constant(inst_arg(inst, 1)) && descriptor_count(inst_arg(inst, 0));
}

static bool is_opaque(const Inst *type)
{
    return type && (type->contents & (CONTAINS_LOGICAL_POINTER | CONTAINS_HANDLE));
}

static bool can_carry(const Inst *inst)
{
    switch (inst->opcode) {
    case SpvOpLoad:
        return type_storage(inst_arg(inst, 0)->type) == SpvStorageClassUniformConstant &&
               is_opaque(inst->type);
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpPtrAccessChain:
    case SpvOpRawAccessChainNV:
    case SpvOpImageTexelPointer:
    case SpvOpCopyObject:
    case SpvOpCompositeExtract:
    case SpvOpSampledImage:
    case SpvOpImage:
        return is_opaque(inst->type);
    default:
        return false;
    }
}

static Inst *chain_behind(const Switcher *s, Inst *inst)
{
    if (has_variable_index(inst))
        return inst;
    EACH_OPERAND(operand, inst) {
        Inst *def = operand->def;
        Inst *chain = def && is_opaque(def->type) ? map_get(&s->chains, def) : NULL;
        if (chain)
            return chain;
    }
    return NULL;
}

/* Files an instruction as a carrier or an access, if it is one. Its operands are filed already. */
static void classify(Switcher *s, Inst *inst)
{
    Inst *chain = chain_behind(s, inst);
    if (chain && can_carry(inst)) {
        map_put(&s->chains, inst, chain);
        VEC_PUSH(s->module->scratch, s->carriers, inst);
    } else if (chain) {
        VEC_PUSH(s->module->scratch, s->accesses, inst);
    }
}

/* One case of the switch on the index of `chain`. */
typedef struct Case {
    Builder builder;
    const Inst *chain;
    Inst *index;
} Case;

/* An image and a sampler that go in step need only one switch. */
static bool shares_index(const Inst *inst, const Inst *chain)
{
    return has_variable_index(inst) && inst_arg(inst, 1) == inst_arg(chain, 1) &&
           descriptor_count(inst_arg(inst, 0)) == descriptor_count(inst_arg(chain, 0));
}

/* NOLINTNEXTLINE(misc-no-recursion): at most MAX_CARRIERS_IN_A_ROW deep. */
static Inst *copy_into_case(Switcher *s, const Case *in, const Inst *original, uint32_t depth)
{
    if (depth > MAX_CARRIERS_IN_A_ROW)
        refuse(s, in->chain, "over 256 pointers and handles lie between it and an access");
    if (++s->growth > s->growth_limit)
        refuse(s, in->chain, "the cases would grow the module over 16-fold");
    Inst *copy = clone_inst(s->module, original);
    if (shares_index(original, in->chain))
        inst_set_arg(copy, 1, in->index);
    EACH_OPERAND(operand, copy) {
        if (operand->def && map_get(&s->chains, operand->def))
            operand_set(operand, ID(copy_into_case(s, in, operand->def, depth + 1)));
    }
    inst_insert(in->builder.block, NULL, copy);
    classify(s, copy);
    return copy;
}

static void require_switchable(const Switcher *s, const Inst *access, const Inst *chain)
{
    Module *module = s->module;
    if (is_opaque(access->type) || access == access->block->last)
        refuse(s, chain,
               context_format(module->context, "%s passes on a pointer or handle from it",
                              opcode_name(access->opcode)));
    if (access->type && type_is_storage_only(module, access->type))
        refuse(s, chain, "it gives 8- or 16-bit values that the capabilities allow in no phi");
    if (descriptor_count(inst_arg(chain, 0)) > MAX_CASES)
        refuse(s, chain, "it has more than the 16,383 elements that a switch can tell apart");
}

/* What an index out of bounds gives. A physical pointer has no null constant. */
static Inst *default_result(Module *module, Inst *type)
{
    return type->contents & CONTAINS_PHYSICAL_POINTER ? const_poison(module, type)
                                                      : const_zero(module, type);
}

static void switch_access(Switcher *s, Inst *access)
{
    Module *module = s->module;
    const Inst *chain = chain_behind(s, access);
    require_switchable(s, access, chain);
    if (!s->growth_limit)
        s->growth_limit = (uint64_t)code_size(module) * GROWTH_FACTOR + GROWTH_ALLOWANCE;
    Inst *selector = inst_arg(chain, 1);
    Case in = {builder_before(access), chain, NULL};
    Block *header = build_switch(&in.builder, selector);
    Inst *phi = NULL;
    if (access->type && access->type->opcode != SpvOpTypeVoid) {
        phi = build_phi(header->merge, access->type, default_result(module, access->type));
        inherit_decorations(module, phi, access);
    }
    /* Indices are signed, so a narrow one may not reach every element. */
    uint64_t reach = sign_bit(type_width(selector->type));
    for (uint32_t i = 0; i < descriptor_count(inst_arg(chain, 0)) && i < reach; i++) {
        build_case(&in.builder, header, i);
        s->growth += 2; /* its label and its branch */
        in.index = const_u32(module, i);
        Inst *result = copy_into_case(s, &in, access, 0);
        uint32_t place = build_branch(&in.builder, header->merge);
        if (phi)
            inst_set_arg(phi, place, result);
    }
    if (phi)
        inst_replace(module, access, phi);
    else
        inst_delete(module, access);
}

static void switch_function(Switcher *s, Function *function)
{
    InstList phis = {0}; /* whose operands may come later */
    EACH_FUNCTION_INST(inst, function) {
        if (has_variable_index(inst) && descriptor_count(inst_arg(inst, 0)) == 1)
            inst_set_arg(inst, 1, const_u32(s->module, 0));
        if (inst->opcode == SpvOpPhi)
            VEC_PUSH(s->module->scratch, phis, inst);
        else
            classify(s, inst);
    }
    if (!s->carriers.count)
        return;
    EACH(Inst, phi, phis)
        classify(s, phi);
    while (s->accesses.count)
        switch_access(s, VEC_POP(s->accesses));
    while (s->carriers.count) {
        Inst *carrier = VEC_POP(s->carriers);
        if (!carrier->uses)
            inst_delete(s->module, carrier);
    }
    keep_handles_local(function);
}

static bool has_aliased_array(const Module *module)
{
    EACH_GLOBAL(inst, module) {
        if (!descriptor_count(inst))
            continue;
        EACH_USE(use, inst) {
            if (inst_is_pointer_alias(use->user))
                return true;
        }
    }
    return false;
}

void switch_descriptor_indices(const PassRun *run)
{
    Module *module = run->module;
    if (has_aliased_array(module))
        forward_pointer_copies(module);
    Switcher s = {module, .chains = {.arena = module->scratch}};
    EACH_FUNCTION(function, module)
        switch_function(&s, function);
}
