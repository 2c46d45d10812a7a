#include "passes/legalize/resources/external_texture_code.h"

#include "ir/annotation.h"
#include "ir/builder.h"
#include "ir/cfg.h"
#include "ir/constant.h"
#include "ir/intern.h"
#include "ir/type.h"

typedef enum Param {
    PARAM_PLANES,
    PARAM_MATRIX_ONLY,
    PARAM_SIZE,
    PARAM_TO_RGB,
    PARAM_DECODE,
    PARAM_ENCODE,
    PARAM_GAMUT,
    PARAM_SAMPLE_ROWS,
    PARAM_FETCH_ROWS,
    PARAM_LUMA_RECT,
    PARAM_CHROMA_RECT,
    PARAM_CHROMA_SCALE,
    PARAM_COUNT
} Param;

/* sign(x) * (|x| < d ? c|x| + f : (a|x| + b)^g + e) */
typedef enum CurveTerm {
    CURVE_G,
    CURVE_A,
    CURVE_B,
    CURVE_C,
    CURVE_D,
    CURVE_E,
    CURVE_F,
    CURVE_TERMS
} CurveTerm;

#define ROW_STRIDE 16

typedef struct Field {
    const char *name;
    uint32_t offset;
    Inst *type;
} Field;

static Inst *vec(Module *module, uint32_t lanes)
{
    return type_vector(module, type_float(module, 32), lanes);
}

static Inst *uvec2(Module *module)
{
    return type_vector(module, type_u32(module), 2);
}

static Inst *rows(Module *module, uint32_t count)
{
    return type_array(module, vec(module, 4), const_u32(module, count), ROW_STRIDE);
}

static Inst *laid_out_struct(Module *module, const char *name, const Field *fields, uint32_t count)
{
    Inst *members[PARAM_COUNT] = {0};
    for (uint32_t i = 0; i < count; i++)
        members[i] = fields[i].type;
    Inst *type = type_struct(module, members, count);
    type->flags |= STRUCT_EXPLICIT_LAYOUT;
    inst_set_name(module, type, name);
    for (uint32_t i = 0; i < count; i++) {
        type->members[i].has_offset = true;
        type->members[i].offset = fields[i].offset;
        annotation_set_name(module, &type->members[i].annotations, fields[i].name);
    }
    return type;
}

Inst *external_params_type(Module *module)
{
    static const char *const term_names[CURVE_TERMS] = {"g", "a", "b", "c", "d", "e", "f"};
    Field terms[CURVE_TERMS];
    for (uint32_t i = 0; i < CURVE_TERMS; i++)
        terms[i] = (Field){term_names[i], i * (uint32_t)sizeof(float), vec(module, 1)};
    Inst *curve = laid_out_struct(module, "TransferCurve", terms, CURVE_TERMS);

    /* Made one by one: the order in which an initializer list is evaluated is the compiler's. */
    Inst *u32 = type_u32(module);
    Inst *size = uvec2(module);
    Inst *three_rows = rows(module, 3);
    Inst *two_rows = rows(module, 2);
    Inst *mat3 = type_matrix(module, vec(module, 3), 3);
    Inst *vec2 = vec(module, 2);
    const Field fields[PARAM_COUNT] = {
        [PARAM_PLANES] = {"planes", 0, u32},
        [PARAM_MATRIX_ONLY] = {"matrix_only", 4, u32},
        [PARAM_SIZE] = {"size", 8, size},
        [PARAM_TO_RGB] = {"to_rgb", 16, three_rows},
        [PARAM_DECODE] = {"decode", 64, curve},
        [PARAM_ENCODE] = {"encode", 96, curve},
        [PARAM_GAMUT] = {"gamut", 128, mat3},
        [PARAM_SAMPLE_ROWS] = {"sample_rows", 176, two_rows},
        [PARAM_FETCH_ROWS] = {"fetch_rows", 208, two_rows},
        [PARAM_LUMA_RECT] = {"luma_rect", 240, vec(module, 4)},
        [PARAM_CHROMA_RECT] = {"chroma_rect", 256, vec(module, 4)},
        [PARAM_CHROMA_SCALE] = {"chroma_scale", 272, vec2},
    };
    Inst *block = laid_out_struct(module, "ExternalTextureParams", fields, PARAM_COUNT);
    block->flags |= STRUCT_BLOCK;
    block->members[PARAM_GAMUT].matrix_stride = ROW_STRIDE;
    block->members[PARAM_GAMUT].order = MATRIX_COLUMN_MAJOR;
    return block;
}

/* --- Pieces of the functions --- */

typedef struct Writer {
    Module *module;
    Builder b;
    Inst *params;
    Inst *const *arguments;
} Writer;

static Writer begin_function(Module *module, Inst *params, const char *name, Inst *result,
                             Inst *const *types, uint32_t count)
{
    Function *function = function_create(module, type_function(module, result, types, count));
    inst_set_name(module, &function->def, name);
    return (Writer){module, builder_at_end(block_create(function, NULL)), params,
                    function->params.items};
}

static Function *end_function(Writer *w, Inst *result)
{
    build1(&w->b, SpvOpReturnValue, NULL, result);
    return w->b.block->function;
}

static Inst *load_param(Writer *w, Param param)
{
    return build_load(&w->b, build_member_chain(&w->b, w->params, param));
}

static Inst *load_param_part(Writer *w, Param param, uint32_t part)
{
    Inst *indices[2];
    indices[0] = const_u32(w->module, param);
    indices[1] = const_u32(w->module, part);
    return build_load(&w->b, build_chain(&w->b, w->params, indices, 2));
}

static Inst *param_equals(Writer *w, Param param, uint32_t value)
{
    Inst *loaded = load_param(w, param);
    Inst *constant = const_u32(w->module, value);
    return build2(&w->b, SpvOpIEqual, type_bool(w->module), loaded, constant);
}

/* Lanes first to first + count - 1. */
static Inst *lanes(Writer *w, Inst *vector, uint32_t first, uint32_t count)
{
    Arg args[] = {ID(vector), ID(vector), LIT(first), LIT(first + 1), LIT(first + 2)};
    return build(&w->b, SpvOpVectorShuffle, vec(w->module, count), args, 2 + count);
}

static Inst *with_one(Writer *w, Inst *vector)
{
    Inst *type = vec(w->module, type_lanes(vector->type) + 1);
    return build2(&w->b, SpvOpCompositeConstruct, type, vector, const_f32(w->module, 1));
}

/* The product of a matrix, stored as rows, and `point` extended by a 1. */
static Inst *transform(Writer *w, Param matrix, Inst *point)
{
    uint32_t count = type_lanes(point->type);
    Inst *extended = with_one(w, point);
    Inst *parts[3];
    for (uint32_t i = 0; i < count; i++) {
        Inst *row = load_param_part(w, matrix, i);
        row = count == 3 ? row : lanes(w, row, 0, 3);
        parts[i] = build2(&w->b, SpvOpDot, vec(w->module, 1), row, extended);
    }
    return build_list(&w->b, SpvOpCompositeConstruct, point->type, parts, count);
}

static Inst *multiply_add(Writer *w, Inst *x, Inst *y, Inst *z)
{
    return build2(&w->b, SpvOpFAdd, x->type, build2(&w->b, SpvOpFMul, x->type, x, y), z);
}

static Inst *apply_curve(Writer *w, Param curve, Inst *rgb)
{
    Builder *b = &w->b;
    Inst *vec3 = rgb->type;
    Inst *k[CURVE_TERMS];
    for (uint32_t i = 0; i < CURVE_TERMS; i++) {
        Inst *term = load_param_part(w, curve, i);
        k[i] = build3(b, SpvOpCompositeConstruct, vec3, term, term, term);
    }
    Inst *size = build_glsl(b, GLSLstd450FAbs, vec3, &rgb, 1);
    Inst *linear = multiply_add(w, k[CURVE_C], size, k[CURVE_F]);
    Inst *base = multiply_add(w, k[CURVE_A], size, k[CURVE_B]);
    Inst *power = build_glsl(b, GLSLstd450Pow, vec3, (Inst *[]){base, k[CURVE_G]}, 2);
    Inst *curved = build2(b, SpvOpFAdd, vec3, power, k[CURVE_E]);
    Inst *bvec3 = type_vector(w->module, type_bool(w->module), 3);
    Inst *is_linear = build2(b, SpvOpFOrdLessThan, bvec3, size, k[CURVE_D]);
    Inst *chosen = build3(b, SpvOpSelect, vec3, is_linear, linear, curved);
    return build2(b, SpvOpFMul, vec3, build_glsl(b, GLSLstd450FSign, vec3, &rgb, 1), chosen);
}

/* Closes an `if`, and gives `inside` where it was entered and `otherwise` where not. */
static Inst *end_if(Writer *w, Block *merge, Inst *inside, Inst *otherwise)
{
    const Block *arm = w->b.block;
    build_if_end(&w->b, merge);
    Inst *phi = build_phi(merge, inside->type, otherwise);
    for (uint32_t i = 0; i < merge->preds.count; i++) {
        if (block_pred(merge, i) == arm)
            inst_set_arg(phi, i, inside);
    }
    return phi;
}

/* Reads one plane at a place in plane 0's coordinates. */
typedef Inst *(*PlaneReader)(Writer *w, uint32_t plane, Inst *place);

static Function *finish_reading(Writer *w, PlaneReader read, Inst *place)
{
    Builder *b = &w->b;
    Inst *first = read(w, 0, place);
    Block *merge = build_if_begin(b, param_equals(w, PARAM_PLANES, 2));
    Inst *luma = build_extract(b, first, 0);
    Inst *chroma = lanes(w, read(w, 1, place), 0, 2);
    Inst *yuv = build2(b, SpvOpCompositeConstruct, vec(w->module, 3), luma, chroma);
    Inst *color = end_if(w, merge, with_one(w, transform(w, PARAM_TO_RGB, yuv)), first);

    merge = build_if_begin(b, param_equals(w, PARAM_MATRIX_ONLY, 0));
    Inst *rgb = apply_curve(w, PARAM_DECODE, lanes(w, color, 0, 3));
    rgb = build2(b, SpvOpMatrixTimesVector, rgb->type, load_param(w, PARAM_GAMUT), rgb);
    rgb = apply_curve(w, PARAM_ENCODE, rgb);
    Inst *converted =
        build2(b, SpvOpCompositeConstruct, color->type, rgb, build_extract(b, color, 3));
    return end_function(w, end_if(w, merge, converted, color));
}

/* --- The functions --- */

enum {
    ARGUMENT_SAMPLER = 2
};

static Inst *sample_plane(Writer *w, uint32_t plane, Inst *place)
{
    Module *module = w->module;
    Inst *rect = load_param(w, plane ? PARAM_CHROMA_RECT : PARAM_LUMA_RECT);
    Inst *low = lanes(w, rect, 0, 2);
    Inst *high = lanes(w, rect, 2, 2);
    Inst *inside =
        build_glsl(&w->b, GLSLstd450FClamp, place->type, (Inst *[]){place, low, high}, 3);
    Inst *texture = w->arguments[plane];
    if (texture->type->opcode == SpvOpTypeImage) {
        Inst *type = intern(module, SpvOpTypeSampledImage, NULL, ARGS(ID(texture->type)), 0);
        texture = build2(&w->b, SpvOpSampledImage, type, texture, w->arguments[ARGUMENT_SAMPLER]);
    }
    Inst *level = const_f32(module, 0);
    return build(&w->b, SpvOpImageSampleExplicitLod, vec(module, 4),
                 ARGS(ID(texture), ID(inside), LIT(SpvImageOperandsLodMask), ID(level)));
}

Function *external_sample_function(Module *module, Inst *params, Inst *plane_type,
                                   Inst *sampler_type)
{
    Inst *types[] = {plane_type, plane_type, sampler_type, NULL};
    uint32_t coordinate = sampler_type ? ARGUMENT_SAMPLER + 1 : ARGUMENT_SAMPLER;
    types[coordinate] = vec(module, 2);
    Writer w =
        begin_function(module, params, "external_sample", vec(module, 4), types, coordinate + 1);
    return finish_reading(&w, sample_plane,
                          transform(&w, PARAM_SAMPLE_ROWS, w.arguments[coordinate]));
}

void external_sampler_is_non_uniform(Function *sample)
{
    Inst *sampler = sample->params.items[ARGUMENT_SAMPLER];
    sampler->flags |= INST_NON_UNIFORM;
    EACH_USE(use, sampler)
        use->user->flags |= INST_NON_UNIFORM;
}

static Inst *fetch_plane(Writer *w, uint32_t plane, Inst *place)
{
    Module *module = w->module;
    if (plane)
        place = build2(&w->b, SpvOpFMul, place->type, place, load_param(w, PARAM_CHROMA_SCALE));
    Inst *ivec2 = type_vector(module, type_int(module, 32, true), 2);
    Inst *texel = build1(&w->b, SpvOpConvertFToS, ivec2, place);
    Inst *level = const_zero(module, type_scalar(ivec2));
    return build(&w->b, SpvOpImageFetch, vec(module, 4),
                 ARGS(ID(w->arguments[plane]), ID(texel), LIT(SpvImageOperandsLodMask), ID(level)));
}

Function *external_fetch_function(Module *module, Inst *params, Inst *image_type)
{
    Inst *types[] = {image_type, image_type, uvec2(module)};
    Writer w = begin_function(module, params, "external_fetch", vec(module, 4), types, 3);
    Inst *size = load_param(&w, PARAM_SIZE);
    Inst *last = build2(&w.b, SpvOpISub, size->type, size, const_splat(module, size->type, 1));
    Inst *texel = build_glsl(&w.b, GLSLstd450UMin, size->type, (Inst *[]){w.arguments[2], last}, 2);
    Inst *place = build1(&w.b, SpvOpConvertUToF, vec(module, 2), texel);
    place = transform(&w, PARAM_FETCH_ROWS, place);
    return finish_reading(&w, fetch_plane,
                          build_glsl(&w.b, GLSLstd450Round, place->type, &place, 1));
}

Function *external_size_function(Module *module, Inst *params)
{
    Writer w = begin_function(module, params, "external_size", uvec2(module), NULL, 0);
    return end_function(&w, load_param(&w, PARAM_SIZE));
}
