/* --fix-image-queries. An image that has levels of detail must be asked for the size of one, and no
 * other may be asked about levels at all. In Vulkan only sampled images have them, and of those not
 * the multisampled ones or texel buffers (VUID-StandaloneSpirv-OpImageQuerySizeLod-04659).
 *
 *     without levels:   SizeLod(image, 0)   =>   Size(image)
 *                       SizeLod(image, n)   =>   Size(image), halved n times
 *                       Levels(image)       =>   1
 *     with levels:      Size(image)         =>   SizeLod(image, 0)
 */
#include "ir/builder.h"
#include "ir/capability.h"
#include "ir/constant.h"
#include "ir/decorations.h"
#include "ir/image.h"
#include "passes/legalize/vulkan/vulkan_passes.h"

static bool has_levels(const Inst *image)
{
    return inst_literal(image, IMAGE_SAMPLED) == 1 && !inst_literal(image, IMAGE_MULTISAMPLED) &&
           inst_literal(image, IMAGE_DIM) <= SpvDimCube;
}

/* A side never shrinks below 1, but those of a null descriptor are 0 at every level. The last lane
 * of an array's size counts its layers, which all levels have. */
static Inst *build_size_at_level(Builder *b, Inst *size, Inst *level, bool is_arrayed)
{
    Module *module = b->module;
    Inst *type = size->type;
    uint32_t lanes = type_lanes(type);
    Inst **shifts = NEW_ARRAY(module->scratch, Inst *, lanes);
    for (uint32_t i = 0; i < lanes; i++)
        shifts[i] = is_arrayed && i == lanes - 1 ? const_zero(module, level->type) : level;
    Inst *shift = lanes == 1 ? level
                             : build_list(b, SpvOpCompositeConstruct,
                                          type_vector(module, level->type, lanes), shifts, lanes);
    Inst *halved = build2(b, SpvOpShiftRightLogical, type, size, shift);
    Inst *least =
        build_glsl(b, GLSLstd450UMin, type, (Inst *[]){size, const_splat(module, type, 1)}, 2);
    return build_glsl(b, GLSLstd450UMax, type, (Inst *[]){halved, least}, 2);
}

static void query_without_level(Module *module, Inst *query)
{
    Inst *image = inst_arg(query, 0), *level = inst_arg(query, 1);
    uint32_t known = 0;
    if (const_as_index(level, &known) && known == 0) {
        inst_rewrite(module, query, SpvOpImageQuerySize, ARGS(ID(image)));
        return;
    }
    if (!level->type || level->type->opcode != SpvOpTypeInt)
        inst_fail(module, FAILURE_INPUT, query, "its level must be an integer");
    Builder b = builder_before(query);
    Inst *size = build1(&b, SpvOpImageQuerySize, query->type, image);
    replace_value(module, query,
                  build_size_at_level(&b, size, level, inst_literal(image->type, IMAGE_ARRAYED)));
}

static void fix_query(Module *module, Inst *query)
{
    Inst *image = inst_arg(query, 0);
    if (image->type->opcode != SpvOpTypeImage || !inst_literal(image->type, IMAGE_SAMPLED))
        return; /* a module for OpenCL does not say which kind it is */
    if (has_levels(image->type)) {
        if (query->opcode == SpvOpImageQuerySize)
            inst_rewrite(module, query, SpvOpImageQuerySizeLod,
                         ARGS(ID(image), ID(const_u32(module, 0))));
    } else if (query->opcode == SpvOpImageQuerySizeLod) {
        query_without_level(module, query);
    } else if (query->opcode == SpvOpImageQueryLevels) {
        replace_value(module, query, const_scalar(module, query->type, 1));
    }
}

void fix_image_queries(const PassRun *run)
{
    if (!module_has_capability(run->module, SpvCapabilityImageQuery))
        return;
    EACH_MODULE_INST(inst, run->module) {
        if (inst->opcode == SpvOpImageQuerySizeLod || inst->opcode == SpvOpImageQuerySize ||
            inst->opcode == SpvOpImageQueryLevels)
            fix_query(run->module, inst);
    }
}
