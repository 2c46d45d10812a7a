/* The compute shader that carries a multisampled image's samples to or from a buffer: four words a
 * sample, then by x, y and layer. One workgroup handles one pixel. */
#include "ir/annotation.h"
#include "ir/capability.h"
#include "ir/constant.h"
#include "vk_runner/shaders/shaders.h"

enum {
    COMPONENTS = 4
};

static Inst *add_image(Module *module, Inst *scalar, bool to_image)
{
    if (to_image) {
        module_add_capability(module, SpvCapabilityStorageImageMultisample);
        module_add_capability(module, SpvCapabilityImageMSArray);
        module_add_capability(module, SpvCapabilityStorageImageWriteWithoutFormat);
    }
    Inst *type = inst_create_with(module, SpvOpTypeImage, NULL,
                                  ARGS(ID(scalar), LIT(SpvDim2D), LIT(0), LIT(1), LIT(1),
                                       LIT(to_image ? 2 : 1), LIT(SpvImageFormatUnknown)));
    type_summarize(module, type);
    module_add_global(module, type);
    Inst *image = module_add_variable(module, SpvStorageClassUniformConstant, type, NULL);
    decorate_with(module, image, SpvDecorationDescriptorSet, 0);
    decorate_with(module, image, SpvDecorationBinding, 0);
    if (to_image)
        decorate(module, image, SpvDecorationNonReadable);
    return image;
}

Spirv sample_copy_shader(Context *context, Numeric numeric, bool to_image)
{
    Builder b = begin_shader(context, SpvExecutionModelGLCompute);
    Module *module = b.module;
    add_mode(&b, SpvExecutionModeLocalSize, (uint32_t[]){SAMPLE_COUNT, 1, 1}, 3);
    Inst *u32 = type_u32(module);
    Inst *scalar = numeric == NUMERIC_FLOAT ? type_float(module, 32)
                                            : type_int(module, 32, numeric == NUMERIC_SINT);
    Inst *texel_type = type_vector(module, scalar, COMPONENTS);
    Inst *words_type = type_vector(module, u32, COMPONENTS);
    Inst *image = build_load(&b, add_image(module, scalar, to_image));
    Inst *buffer = add_word_buffer(module, 1);

    Inst *pixel = build_load_builtin(&b, SpvBuiltInWorkgroupId, 3);
    Inst *extent = build_load_builtin(&b, SpvBuiltInNumWorkgroups, 3);
    Inst *sample = build_load_builtin(&b, SpvBuiltInLocalInvocationIndex, 1);
    Inst *index = build_extract(&b, pixel, 2);
    for (uint32_t axis = 2; axis-- > 0;) {
        Inst *size = build_extract(&b, extent, axis);
        index = build_multiply_add(&b, index, size, build_extract(&b, pixel, axis));
    }
    index = build_multiply_add(&b, index, const_u32(module, SAMPLE_COUNT), sample);
    Inst *words[COMPONENTS];
    for (uint32_t i = 0; i < COMPONENTS; i++)
        words[i] = build_word_pointer(
            &b, buffer,
            build_multiply_add(&b, index, const_u32(module, COMPONENTS), const_u32(module, i)));

    if (to_image) {
        for (uint32_t i = 0; i < COMPONENTS; i++)
            words[i] = build_load(&b, words[i]);
        Inst *texel =
            build1(&b, SpvOpBitcast, texel_type,
                   build_list(&b, SpvOpCompositeConstruct, words_type, words, COMPONENTS));
        build(&b, SpvOpImageWrite, NULL,
              ARGS(ID(image), ID(pixel), ID(texel), LIT(SpvImageOperandsSampleMask), ID(sample)));
    } else {
        Inst *texel =
            build(&b, SpvOpImageFetch, texel_type,
                  ARGS(ID(image), ID(pixel), LIT(SpvImageOperandsSampleMask), ID(sample)));
        texel = build1(&b, SpvOpBitcast, words_type, texel);
        for (uint32_t i = 0; i < COMPONENTS; i++)
            build_store(&b, words[i], build_extract(&b, texel, i));
    }
    return finish_shader(module);
}
