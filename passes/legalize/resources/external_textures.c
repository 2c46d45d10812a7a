/* --lower-external-textures: a shader written for an RGB texture reads two-plane video instead.
 * The texture must be a single 2D float one; a second plane and a block of parameters are added.
 *
 *     sample(texture, sampler, uv)    =>    external_sample(texture, plane1, sampler, uv)
 *
 * Functions that are passed the texture are first tailored to it, so that every read leads
 * straight back to the variable. Each read then becomes a call. An OpSampledImage result is no
 * valid argument, so the planes and the sampler are passed apart. */
#include "ir/annotation.h"
#include "ir/constant.h"
#include "ir/image.h"
#include "ir/traits.h"
#include "ir/type.h"
#include "passes/legalize/resources/external_texture_code.h"
#include "passes/legalize/resources/resources_passes.h"
#include "rewrite/interface.h"
#include "rewrite/tailor.h"
#include "rewrite/thread.h"

typedef struct Lowering {
    Module *module;
    ExternalTexture bindings;
    Inst *planes[2], *params;
    Function *sample, *sample_combined, *fetch, *size;
} Lowering;

static _Noreturn void refuse(const Lowering *l, const char *reason)
{
    context_fail(l->module->context, FAILURE_REFUSED, "cannot lower the external texture %u:%u: %s",
                 l->bindings.plane0.set, l->bindings.plane0.binding, reason);
}

static _Noreturn void refuse_use(const Lowering *l, const Inst *user, const char *what)
{
    refuse(l,
           context_format(l->module->context, "%s is used by %s%s",
                          inst_describe(l->module, l->planes[0]), opcode_name(user->opcode), what));
}

/* --- The variables --- */

/* Reads "SET:BINDING[,PLANE1,PARAMS]". Without the last two, all three bindings are the same. */
static bool parse_argument(const char *text, ExternalTexture *texture, bool *is_placed)
{
    text = parse_binding(text, &texture->plane0);
    if (!text)
        return false;
    texture->plane1 = texture->params = texture->plane0;
    *is_placed = *text == ',';
    if (*is_placed) {
        text = parse_decimal(text + 1, &texture->plane1.binding);
        text = text && *text == ',' ? parse_decimal(text + 1, &texture->params.binding) : NULL;
    }
    return text && !*text;
}

bool accepts_external_texture(const char *argument)
{
    ExternalTexture texture;
    bool is_placed;
    return parse_argument(argument, &texture, &is_placed);
}

static Inst *image_type_of(const Inst *variable)
{
    Inst *type = type_pointee(variable->type);
    return type->opcode == SpvOpTypeSampledImage ? inst_arg(type, 0) : type;
}

static bool is_plain_2d_float(Module *module, const Inst *image)
{
    return image->opcode == SpvOpTypeImage &&
           inst_arg(image, IMAGE_COMPONENT) == type_float(module, 32) &&
           inst_literal(image, IMAGE_DIM) == SpvDim2D && !inst_literal(image, IMAGE_ARRAYED) &&
           !inst_literal(image, IMAGE_MULTISAMPLED) && inst_literal(image, IMAGE_SAMPLED) == 1;
}

/* A sampler may share the binding: that is how HLSL spells a combined one. */
static Inst *find_texture(const Lowering *l)
{
    Inst *found = NULL;
    EACH_GLOBAL(global, l->module) {
        Binding binding;
        if (global->opcode != SpvOpVariable || !variable_binding(global, &binding) ||
            !same_binding(binding, l->bindings.plane0) ||
            type_pointee(global->type)->opcode == SpvOpTypeSampler)
            continue;
        const char *fault = NULL;
        if (found)
            fault = "shares the binding with another variable";
        else if (type_is_array(type_pointee(global->type)))
            fault = "is a descriptor array";
        else if (!is_plain_2d_float(l->module, image_type_of(global)))
            fault = "is not a single-sample 2D float texture";
        if (fault)
            refuse(l, context_format(l->module->context, "%s %s", inst_describe(l->module, global),
                                     fault));
        found = global;
    }
    if (!found)
        refuse(l, "no texture has that binding");
    return found;
}

static void place_after_last_binding(Lowering *l)
{
    uint32_t last = 0;
    EACH_GLOBAL(global, l->module) {
        Binding used;
        if (variable_binding(global, &used) && used.set == l->bindings.plane0.set &&
            used.binding > last)
            last = used.binding;
    }
    if (last > UINT32_MAX - 2)
        refuse(l, "no bindings are left above the highest one");
    l->bindings.plane1.binding = last + 1;
    l->bindings.params.binding = last + 2;
}

static const char *added_name(const Lowering *l, const char *role)
{
    return context_format(l->module->context, "external_%u_%u_%s", l->bindings.plane0.set,
                          l->bindings.plane0.binding, role);
}

/* Finds what an earlier run added. Lowering again would convert the colours twice. */
static bool find_added(const Lowering *l, const char *role, Binding *binding)
{
    const char *name = added_name(l, role);
    EACH_GLOBAL(global, l->module) {
        if (inst_name(global) && strcmp(inst_name(global), name) == 0)
            return variable_binding(global, binding);
    }
    return false;
}

static void add_variables(Lowering *l)
{
    Module *module = l->module;
    l->planes[1] =
        add_resource(module, SpvStorageClassUniformConstant, type_pointee(l->planes[0]->type),
                     l->bindings.plane1, added_name(l, "plane1"));
    l->params = add_resource(module, SpvStorageClassUniform, external_params_type(module),
                             l->bindings.params, added_name(l, "params"));
    /* The report names them even if the shader never reads the texture. */
    l->planes[1]->flags |= INST_PINNED;
    l->params->flags |= INST_PINNED;
}

/* --- The reads --- */

static Inst *load_image(Builder *b, Inst *plane)
{
    Inst *handle = build_load(b, plane);
    Inst *image_type = image_type_of(plane);
    return handle->type == image_type ? handle : build1(b, SpvOpImage, image_type, handle);
}

/* The first two components, in 32 bits: an instruction may be given more than it needs. */
static Inst *build_coordinate(const Lowering *l, Builder *b, const Inst *read, Inst *component)
{
    Inst *given = inst_arg(read, 1);
    Inst *scalar = type_scalar(given->type);
    if (type_lanes(given->type) < 2 || scalar->opcode != component->opcode)
        refuse_use(l, read, " with a coordinate of the wrong type");
    if (type_lanes(given->type) > 2)
        given = build(b, SpvOpVectorShuffle, type_vector(l->module, scalar, 2),
                      ARGS(ID(given), ID(given), LIT(0), LIT(1)));
    if (scalar == component)
        return given;
    SpvOp resize = scalar->opcode == SpvOpTypeFloat ? SpvOpFConvert : SpvOpUConvert;
    return build1(b, type_width(scalar) == 32 ? SpvOpBitcast : resize,
                  type_vector(l->module, component, 2), given);
}

/* Video has one level, so the operands that choose a level are dropped. */
static void check_read(const Lowering *l, const Inst *read)
{
    uint32_t offsets = SpvImageOperandsConstOffsetMask | SpvImageOperandsOffsetMask |
                       SpvImageOperandsConstOffsetsMask | SpvImageOperandsOffsetsMask;
    if (image_operands(read).mask & offsets)
        refuse_use(l, read, " with an offset");
    if (read->type != type_vector(l->module, type_float(l->module, 32), 4))
        refuse_use(l, read, " with a result that is not four 32-bit floats");
}

static void lower_sample(Lowering *l, Inst *read)
{
    Module *module = l->module;
    check_read(l, read);
    Builder b = builder_before(read);
    Inst *coordinate = build_coordinate(l, &b, read, type_float(module, 32));
    Inst *pair = inst_arg(read, 0);
    bool is_non_uniform = pair->flags & INST_NON_UNIFORM;
    if (pair->opcode == SpvOpCopyObject) /* lower_reads has shortened any run of them */
        pair = inst_arg(pair, 0);

    if (pair->opcode != SpvOpSampledImage) {
        Inst *luma = build_load(&b, l->planes[0]);
        Inst *chroma = build_load(&b, l->planes[1]);
        if (!l->sample_combined)
            l->sample_combined = external_sample_function(module, l->params, luma->type, NULL);
        inst_rewrite(module, read, SpvOpFunctionCall,
                     ARGS(ID(&l->sample_combined->def), ID(luma), ID(chroma), ID(coordinate)));
        return;
    }
    Inst *luma = load_image(&b, l->planes[0]);
    Inst *chroma = load_image(&b, l->planes[1]);
    Inst *sampler = inst_arg(pair, 1);
    if (!l->sample)
        l->sample = external_sample_function(module, l->params, luma->type, sampler->type);
    if (is_non_uniform || ((pair->flags | sampler->flags) & INST_NON_UNIFORM))
        external_sampler_is_non_uniform(l->sample);
    inst_rewrite(module, read, SpvOpFunctionCall,
                 ARGS(ID(&l->sample->def), ID(luma), ID(chroma), ID(sampler), ID(coordinate)));
}

static void lower_fetch(Lowering *l, Inst *read)
{
    check_read(l, read);
    Builder b = builder_before(read);
    Inst *texel = build_coordinate(l, &b, read, type_u32(l->module));
    Inst *luma = load_image(&b, l->planes[0]);
    Inst *chroma = load_image(&b, l->planes[1]);
    if (!l->fetch)
        l->fetch = external_fetch_function(l->module, l->params, luma->type);
    inst_rewrite(l->module, read, SpvOpFunctionCall,
                 ARGS(ID(&l->fetch->def), ID(luma), ID(chroma), ID(texel)));
}

static void lower_query(Lowering *l, Inst *query)
{
    const Inst *scalar = type_scalar(query->type);
    bool wants_levels = query->opcode == SpvOpImageQueryLevels;
    if (scalar->opcode != SpvOpTypeInt || type_lanes(query->type) != (wants_levels ? 1 : 2))
        refuse_use(l, query, " with a result of the wrong type");
    if (wants_levels) {
        inst_replace(l->module, query, const_scalar(l->module, query->type, 1));
        return;
    }
    if (!l->size)
        l->size = external_size_function(l->module, l->params);
    Builder b = builder_before(query);
    Inst *size = build_call(&b, l->size, NULL, 0);
    SpvOp resize = type_is_signed(scalar) ? SpvOpSConvert : SpvOpUConvert;
    if (size->type != query->type)
        size = build1(&b, type_width(scalar) == 32 ? SpvOpBitcast : resize, query->type, size);
    inst_replace(l->module, query, size);
}

static bool carries_texture(Use use)
{
    SpvOp opcode = use.user->opcode;
    return use.index == 0 &&
           (opcode == SpvOpLoad || opcode == SpvOpCopyObject || opcode == SpvOpSampledImage ||
            opcode == SpvOpImage || inst_is_access_chain(use.user));
}

static void lower_use(Lowering *l, Use use)
{
    switch (use.index == 0 ? use.user->opcode : SpvOpNop) {
    case SpvOpImageSampleImplicitLod:
    case SpvOpImageSampleExplicitLod:
        lower_sample(l, use.user);
        break;
    case SpvOpImageFetch:
        lower_fetch(l, use.user);
        break;
    case SpvOpImageQuerySize:
    case SpvOpImageQuerySizeLod:
    case SpvOpImageQueryLevels:
        lower_query(l, use.user);
        break;
    default:
        if (inst_ext_set(use.user) != EXT_NON_SEMANTIC)
            refuse_use(l, use.user, ", which has no form for two planes");
    }
}

static void lower_reads(Lowering *l)
{
    Module *module = l->module;
    InstList carriers = {0};
    VEC_PUSH(module->scratch, carriers, l->planes[0]);
    for (uint32_t i = 0; i < carriers.count; i++) {
        Inst *carrier = carriers.items[i];
        if (carrier->opcode == SpvOpCopyObject && inst_arg(carrier, 0)->opcode == SpvOpCopyObject)
            inst_set_arg(carrier, 0, inst_arg(inst_arg(carrier, 0), 0));
        UseList uses = uses_in_code(module, carrier);
        while (uses.count) {
            Use use = VEC_POP(uses);
            if (carries_texture(use))
                VEC_PUSH(module->scratch, carriers, use.user);
            else
                lower_use(l, use);
        }
    }
    while (carriers.count > 1) {
        Inst *carrier = VEC_POP(carriers);
        if (!carrier->uses)
            inst_delete(module, carrier);
    }
}

static bool is_texture(const Inst *variable, void *texture)
{
    return variable == texture;
}

void lower_external_textures(const PassRun *run)
{
    Module *module = run->module;
    Lowering l = {.module = module};
    bool is_placed = false;
    parse_argument(run->argument, &l.bindings, &is_placed);
    l.planes[0] = find_texture(&l);
    if (!find_added(&l, "plane1", &l.bindings.plane1) ||
        !find_added(&l, "params", &l.bindings.params)) {
        if (!is_placed)
            place_after_last_binding(&l);
        add_variables(&l);
        tailor_to_variables(module, is_texture, l.planes[0]);
        lower_reads(&l);
        module_update_interfaces(module);
    }
    for (uint32_t i = 0; i < run->report->external_textures.count; i++) {
        if (same_binding(run->report->external_textures.items[i].plane0, l.bindings.plane0))
            return;
    }
    VEC_PUSH(module->arena, run->report->external_textures, l.bindings);
}
