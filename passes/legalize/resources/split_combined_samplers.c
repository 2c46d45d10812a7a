/* --split-combined-image-sampler: each combined image sampler becomes an image and a sampler with
 * the same binding and decorations, for targets that have no combined kind.
 *
 *     t: sampler2D[4]          t_image: texture2D[4];  t_sampler: sampler[4]
 *     sample(t[i])       =>    sample(OpSampledImage(t_image[i], t_sampler[i]))
 *
 * A variable or parameter, and each pointer or value made from it, turns into its image half where
 * it stands, and gets a twin for the sampler. So interfaces and debug information go on to name the
 * image. The halves are joined again right before each instruction that samples, because SPIR-V
 * lets the result of OpSampledImage go nowhere else: not to another block, a call, a phi or memory.
 * Each use is visited once. */
#include "analysis/variables.h"
#include "ir/clone.h"
#include "ir/decorations.h"
#include "ir/grammar.h"
#include "ir/image.h"
#include "ir/intern.h"
#include "passes/legalize/resources/resources_passes.h"
#include "rewrite/layout.h"
#include "rewrite/retype.h"
#include "rewrite/thread.h"

typedef struct Pair {
    Inst *image, *sampler;
    Inst *combined_type;
    const Inst *declaration; /* the variable or parameter that it comes from, for refusals */
} Pair;

/* The argument at `position` of a call, whose sampler is still to be appended. */
typedef struct Argument {
    Inst *call;
    uint32_t position;
} Argument;

typedef struct Splitter {
    Module *module;
    VEC(Pair) pending; /* their users still expect the combined type */
    VEC(Argument) arguments;
    InstList declarations;
    Map samplers;      /* by image half */
    Map plain_structs; /* known to hold no combined image sampler */
} Splitter;

static _Noreturn void refuse(const Splitter *s, const Inst *subject, const char *reason)
{
    context_fail(s->module->context, FAILURE_REFUSED, "cannot split %s: %s",
                 inst_describe(s->module, subject), reason);
}

/* A combined image sampler, an array of them, or a pointer to such descriptors. */
static bool is_combined(Inst *type)
{
    if (type->opcode == SpvOpTypePointer && type_storage(type) == SpvStorageClassUniformConstant)
        type = type_pointee(type);
    return type_without_arrays(type)->opcode == SpvOpTypeSampledImage;
}

static bool holds_combined(Splitter *s, Inst *type)
{
    type = type_without_arrays(type);
    if (type->opcode != SpvOpTypeStruct || map_get(&s->plain_structs, type))
        return type->opcode == SpvOpTypeSampledImage;
    EACH_OPERAND(member, type) {
        if (holds_combined(s, member->def))
            return true;
    }
    map_put(&s->plain_structs, type, type);
    return false;
}

typedef enum Half {
    IMAGE_HALF,
    SAMPLER_HALF
} Half;

static Inst *half_type(Module *module, Inst *type, Half half)
{
    if (type->opcode == SpvOpTypePointer)
        return type_pointer(module, type_storage(type),
                            half_type(module, type_pointee(type), half));
    if (type_is_array(type))
        return array_like(module, type, half_type(module, inst_arg(type, 0), half), 0);
    type->flags &= (uint16_t)~INST_PINNED;
    return half == IMAGE_HALF ? inst_arg(type, 0)
                              : intern(module, SpvOpTypeSampler, NULL, NULL, 0, 0);
}

/* Turns `combined` into its image half, and `twin` into its sampler half. */
static void split(Splitter *s, Inst *combined, Inst *twin, const Inst *declaration)
{
    Inst *type = combined->type;
    combined->type = half_type(s->module, type, IMAGE_HALF);
    twin->type = half_type(s->module, type, SAMPLER_HALF);
    copy_annotations(twin, combined);
    map_put(&s->samplers, combined, twin);
    VEC_PUSH(s->module->scratch, s->pending, ((Pair){combined, twin, type, declaration}));
    if (combined == declaration)
        VEC_PUSH(s->module->scratch, s->declarations, combined);
}

static void split_variable(Splitter *s, Inst *variable)
{
    Inst *type = variable_data_type(variable);
    if (!type || !holds_combined(s, type))
        return;
    if (variable->opcode != SpvOpVariable)
        refuse(s, variable, "it is an untyped variable");
    if (!is_combined(type))
        refuse(s, variable, "it is a struct; run --descriptor-composite-scalar-replacement first");
    split(s, variable, module_add_variable(s->module, SpvStorageClassUniformConstant, type, NULL),
          variable);
}

static void split_parameters(Splitter *s, Threader *threader, Function *function)
{
    for (uint32_t i = 0, count = function->params.count; i < count; i++) {
        Inst *param = function->params.items[i];
        if (!is_combined(param->type))
            continue;
        InstList calls = {0};
        split(s, param, thread_parameter(threader, function, param->type, param, &calls), param);
        EACH(Inst, call, calls)
            VEC_PUSH(s->module->scratch, s->arguments, ((Argument){call, i + 1}));
    }
}

static void mend_use(Splitter *s, Pair pair, Operand *use)
{
    Inst *user = use->user;
    if (user->opcode == SpvOpCopyObject && !user->uses) {
        /* As with spirv-opt, it does not make the halves count as used when bindings are moved. */
        inst_delete(s->module, user);
        return;
    }
    switch (user->opcode) {
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpCopyObject:
    case SpvOpLoad:
    case SpvOpCompositeExtract: {
        if (!is_combined(user->type))
            break;
        Inst *twin = clone_inst(s->module, user);
        inst_set_arg(twin, 0, pair.sampler);
        inst_insert(user->block, user->next, twin);
        split(s, user, twin, pair.declaration);
        return;
    }
    case SpvOpFunctionCall: /* see pass_samplers */
        return;
    case SpvOpImage: /* its users join the front of the list, which the visit has passed */
        replace_value(s->module, user, pair.image);
        return;
    case SpvOpPhi:
    case SpvOpSelect:
    case SpvOpStore:
    case SpvOpReturnValue:
    case SpvOpCompositeConstruct:
    case SpvOpCompositeInsert:
        break;
    default:
        if (inst_is_ext(user)) /* non-semantic, so the image will do */
            return;
        if (pair.combined_type->opcode != SpvOpTypeSampledImage || !user->block)
            break;
        Builder b = builder_before(user);
        Inst *joined = build2(&b, SpvOpSampledImage, pair.combined_type, pair.image, pair.sampler);
        operand_set(use, ID(inherit_decorations(s->module, joined, pair.image)));
        return;
    }
    refuse(s, pair.declaration,
           context_format(s->module->context,
                          "it is an operand of %s, which cannot take two halves",
                          opcode_name(user->opcode)));
}

static void pass_samplers(const Splitter *s)
{
    for (uint32_t i = 0; i < s->arguments.count; i++) {
        Argument argument = s->arguments.items[i];
        Inst *image = inst_arg(argument.call, argument.position);
        Inst *sampler = map_get(&s->samplers, image);
        if (!sampler)
            refuse(s, call_target(argument.call)->params.items[argument.position - 1],
                   "a call passes it something that comes from no descriptor");
        inst_add_operand(s->module, argument.call, ID(sampler));
    }
}

/* Both halves are new declarations. So neither has an id of the input, and where they share a
 * binding with another variable, --resolve-binding-conflicts puts them after it. */
static void name_halves(const Splitter *s, Inst *image)
{
    Module *module = s->module;
    image->word = 0;
    const char *name = inst_name(image);
    if (!name)
        return;
    inst_set_name(module, image, context_format(module->context, "%s_image", name));
    inst_set_name(module, map_get(&s->samplers, image),
                  context_format(module->context, "%s_sampler", name));
}

static void list_samplers(const Splitter *s, EntryPoint *entry)
{
    for (uint32_t i = 0, count = entry->interface.count; i < count; i++) {
        Inst *variable = inst_resolve(entry->interface.items[i]);
        Inst *sampler = variable ? map_get(&s->samplers, variable) : NULL;
        if (sampler)
            VEC_PUSH(s->module->arena, entry->interface, sampler);
    }
}

void split_combined_samplers(const PassRun *run)
{
    Module *module = run->module;
    Map empty = {.arena = module->scratch};
    Splitter s = {module, .samplers = empty, .plain_structs = empty};
    InstList variables = variables_in(module, SpvStorageClassUniformConstant);
    EACH(Inst, variable, variables)
        split_variable(&s, variable);
    Threader threader = threader_new(module, NULL, NULL);
    EACH_FUNCTION(function, module)
        split_parameters(&s, &threader, function);
    if (!s.declarations.count)
        return;

    while (s.pending.count) {
        Pair pair = VEC_POP(s.pending);
        EACH_USE(use, pair.image)
            mend_use(&s, pair, use);
    }
    pass_samplers(&s);
    thread_finish(&threader);
    EACH(Inst, declaration, s.declarations)
        name_halves(&s, declaration);
    EACH(EntryPoint, entry, module->entry_points)
        list_samplers(&s, entry);
    EACH_FUNCTION(function, module)
        keep_handles_local(function);
    release_old_types(module);
}
