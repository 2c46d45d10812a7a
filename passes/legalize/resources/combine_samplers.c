/* --convert-to-sampled-image: the image at each listed binding becomes a combined image sampler.
 *
 *     t: texture2D, s: sampler, both at 0:1          t: sampler2D, s: sampler
 *     sample(OpSampledImage(t, s));  fetch(t)   =>   sample(t);  fetch(OpImage(t))
 *
 * Vulkan lets an image and a sampler variable share a combined descriptor, so sampling with the
 * sampler of the same binding is sampling the combined one. Any other use gets the image alone. The
 * sampler's variable stays, as with spirv-opt, for dead-code removal to take. Functions that are
 * passed such a variable are first tailored to it, so that each use of it is a load. */
#include <ctype.h>
#include <stdlib.h>

#include "analysis/interface.h"
#include "base/map.h"
#include "ir/clone.h"
#include "ir/decorations.h"
#include "ir/grammar.h"
#include "ir/image.h"
#include "ir/intern.h"
#include "ir/type.h"
#include "passes/legalize/resources/resources_passes.h"
#include "rewrite/pointers.h"
#include "rewrite/tailor.h"

/* A number as C writes it, which is how spirv-opt reads these. Returns what follows, or NULL. */
static const char *parse_c_number(const char *text, uint32_t *value)
{
    char *end;
    long long number = strtoll(text, &end, 0);
    *value = (uint32_t)number;
    return !isspace((unsigned char)*text) && end != text && number == *value ? end : NULL;
}

/* Reads one SET:BINDING and the blanks after it. */
static const char *parse_pair(const char *text, Binding *binding)
{
    text = parse_c_number(text, &binding->set);
    text = text && *text == ':' ? parse_c_number(text + 1, &binding->binding) : NULL;
    return text && (!*text || isspace((unsigned char)*text)) ? skip_blanks(text) : NULL;
}

bool accepts_binding_list(const char *argument)
{
    const char *rest = skip_blanks(argument);
    for (Binding binding; rest && *rest;)
        rest = parse_pair(rest, &binding);
    return rest && *argument;
}

/* What the module has at a listed binding. */
typedef struct Slot {
    Inst *image, *sampler;
} Slot;

typedef struct Combiner {
    Module *module;
    Map slots; /* by binding */
} Combiner;

static _Noreturn void refuse(Module *module, const Inst *variable, const char *reason)
{
    context_fail(module->context, FAILURE_REFUSED, "cannot make %s a combined image sampler: %s",
                 inst_describe(module, variable), reason);
}

static Slot *slot_of(const Combiner *c, const Inst *variable)
{
    Binding binding;
    bool is_bound = variable->opcode == SpvOpVariable && variable_binding(variable, &binding);
    return is_bound ? map_get2(&c->slots, c, binding_rank(binding)) : NULL;
}

static bool is_listed_handle(const Inst *variable, void *combiner)
{
    if (!slot_of(combiner, variable))
        return false;
    SpvOp kind = type_pointee(variable->type)->opcode;
    return kind == SpvOpTypeImage || kind == SpvOpTypeSampler;
}

/* The rules of OpTypeSampledImage. */
static bool can_be_sampled(const Module *module, const Inst *image)
{
    uint32_t dim = inst_literal(image, IMAGE_DIM);
    return inst_literal(image, IMAGE_SAMPLED) != 2 && dim != SpvDimSubpassData &&
           (dim != SpvDimBuffer || module->version < SPIRV_VERSION(1, 6));
}

static void convert_load(const Combiner *c, Inst *load, Inst *variable)
{
    Module *module = c->module;
    Inst *combined = clone_inst(module, load);
    combined->type = type_pointee(variable->type);
    inst_insert(load->block, load, combined);
    inst_rewrite(module, load, SpvOpImage, ARGS(ID(combined)));
    EACH_USE(use, load) {
        Inst *user = use->user;
        if (user->opcode != SpvOpSampledImage || user->type != combined->type)
            continue;
        const Inst *sampler = inst_arg(user, 1);
        if (sampler->opcode == SpvOpLoad &&
            slot_of(c, inst_arg(sampler, 0)) == slot_of(c, variable))
            replace_value(module, user, combined);
    }
    if (!load->uses)
        inst_replace(module, load, combined);
}

static bool is_loaded(const Inst *variable)
{
    EACH_USE(use, variable) {
        if (use->user->opcode == SpvOpLoad)
            return true;
    }
    return false;
}

static void convert_image(const Combiner *c, Inst *variable)
{
    Module *module = c->module;
    Inst *image = type_pointee(variable->type);
    if (!can_be_sampled(module, image))
        refuse(module, variable, "its kind of image cannot be sampled");
    variable->type = type_pointer(module, SpvStorageClassUniformConstant,
                                  intern(module, SpvOpTypeSampledImage, NULL, ARGS(ID(image)), 0));
    EACH_USE(use, variable) {
        if (use->user->opcode == SpvOpLoad)
            convert_load(c, use->user, variable);
        else if (!inst_is_ext(use->user))
            refuse(module, variable,
                   context_format(module->context, "its address is an operand of %s",
                                  opcode_name(use->user->opcode)));
    }
}

static InstList listed_images(Combiner *c)
{
    Module *module = c->module;
    InstList variables = variables_in(module, SpvStorageClassUniformConstant);
    InstList images = {0};
    EACH(Inst, variable, variables) {
        Slot *slot = slot_of(c, variable);
        if (!slot)
            continue;
        Inst *type = type_pointee(variable->type);
        if (type->opcode == SpvOpTypeSampler)
            slot->sampler = variable;
        if (type->opcode == SpvOpTypeImage || type->opcode == SpvOpTypeSampledImage)
            slot->image = variable;
        if (type->opcode == SpvOpTypeImage)
            VEC_PUSH(module->scratch, images, variable);
        else if (type_without_arrays(type)->opcode == SpvOpTypeImage)
            context_warn(module->context, "%s is an array, and is left uncombined",
                         inst_describe(module, variable));
    }
    EACH(Inst, variable, variables) {
        const Slot *slot = slot_of(c, variable);
        if (slot && slot->sampler && !slot->image)
            refuse(module, slot->sampler, "no image has its binding");
    }
    return images;
}

void combine_samplers(const PassRun *run)
{
    Module *module = run->module;
    Combiner c = {module, {.arena = module->scratch}};
    for (const char *rest = skip_blanks(run->argument); rest && *rest;) {
        Binding binding = {0};
        rest = parse_pair(rest, &binding);
        map_put2(&c.slots, &c, binding_rank(binding), NEW(module->scratch, Slot));
    }
    InstList images = listed_images(&c);
    if (!images.count)
        return;
    forward_pointer_copies(module);
    tailor_to_variables(module, is_listed_handle, &c);
    EACH(Inst, image, images) {
        if (is_loaded(image)) /* spirv-opt leaves the others, which reflection would show */
            convert_image(&c, image);
    }
    EACH_FUNCTION(function, module)
        keep_handles_local(function);
}
