#include "rewrite/texel.h"

#include "ir/capability.h"
#include "ir/constant.h"
#include "ir/image.h"
#include "ir/type.h"

Inst *build_queried_image(Builder *b, const Inst *texel_pointer)
{
    module_add_capability(b->module, SpvCapabilityImageQuery);
    Inst *variable = inst_arg(texel_pointer, 0);
    Inst *image = build_load(b, variable);
    image->flags |= (texel_pointer->flags | variable->flags) & INST_NON_UNIFORM;
    return image;
}

/* A cube's third coordinate counts faces, where its size counts whole cubes or is absent. */
Inst *build_image_extent(Builder *b, Inst *image, Inst *coordinate_type)
{
    Module *module = b->module;
    if (inst_literal(image->type, IMAGE_DIM) != SpvDimCube)
        return build1(b, SpvOpImageQuerySize, coordinate_type, image);
    Inst *scalar = type_scalar(coordinate_type);
    Inst *one = const_scalar(module, scalar, 1);
    Inst *six = const_scalar(module, scalar, 6);
    if (!inst_literal(image->type, IMAGE_ARRAYED)) {
        Inst *face = build1(b, SpvOpImageQuerySize, type_vector(module, scalar, 2), image);
        return build2(b, SpvOpCompositeConstruct, coordinate_type, face, six);
    }
    Inst *cubes = build1(b, SpvOpImageQuerySize, coordinate_type, image);
    Inst *scale = const_composite(module, coordinate_type, (Inst *[]){one, one, six}, 3);
    return build2(b, SpvOpIMul, coordinate_type, cubes, scale);
}
