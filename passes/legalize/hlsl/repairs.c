/* What HLSL front ends leave beyond resources in locals: values where Vulkan wants the pointer
 * that they were loaded from, and pointers to copies where it wants the original. */
#include "passes/legalize/hlsl/hlsl.h"

#include "analysis/pointers.h"
#include "ir/annotation.h"
#include "ir/builder.h"
#include "ir/capability.h"
#include "ir/clone.h"
#include "ir/constant.h"
#include "ir/traits.h"
#include "ir/type.h"
#include "passes/legalize/hlsl/hlsl_passes.h"

bool inst_is_interpolation(const Inst *inst)
{
    enum GLSLstd450 op = inst_glsl_op(inst);
    return op == GLSLstd450InterpolateAtCentroid || op == GLSLstd450InterpolateAtSample ||
           op == GLSLstd450InterpolateAtOffset;
}

static bool points_at_a_local(const Inst *value)
{
    return value->type->opcode == SpvOpTypePointer &&
           (type_storage(value->type) == SpvStorageClassFunction ||
            type_storage(value->type) == SpvStorageClassPrivate);
}

/* The typed load from read-only `storage` of which `value` is all or a part, or NULL. */
static Inst *source_load(Inst *value, SpvStorageClass storage)
{
    if (value->opcode == SpvOpCompositeExtract)
        value = inst_arg(value, 0);
    if (value->opcode != SpvOpLoad)
        return NULL;
    const Inst *pointer = inst_arg(value, 0)->type;
    return type_pointee(pointer) && type_storage(pointer) == storage ? value : NULL;
}

/* Where a value with a source_load lies. */
static Inst *build_source_pointer(Builder *b, Inst *value)
{
    if (value->opcode == SpvOpLoad)
        return inst_arg(value, 0);
    uint32_t count = value->operand_count - 1;
    Inst **indices = NEW_ARRAY(b->module->scratch, Inst *, count);
    for (uint32_t i = 0; i < count; i++)
        indices[i] = const_u32(b->module, inst_literal(value, i + 1));
    Inst *base = inst_arg(inst_arg(value, 0), 0);
    Inst *pointer = build_chain(b, base, indices, count);
    pointer->flags |= base->flags & INST_NON_UNIFORM;
    return pointer;
}

/* The one vector that a shuffle reads, or NULL. */
static Inst *swizzled_vector(const Inst *value)
{
    if (value->opcode != SpvOpVectorShuffle)
        return NULL;
    Inst *first = inst_arg(value, 0);
    for (uint32_t i = 2; first != inst_arg(value, 1) && i < value->operand_count; i++) {
        if (inst_literal(value, i) >= type_lanes(first->type))
            return NULL;
    }
    return first;
}

/* DXC gives InterpolateAt* a pointer to a local copy of the input. Putting a load in its place
 * lets the optimizer find what the copy holds; interpolate_the_input then finishes the repair. */
static bool interpolate_the_copy(Inst *inst)
{
    Inst *pointer = inst_arg(inst, INTERPOLANT);
    if (!points_at_a_local(pointer))
        return false;
    Builder b = builder_before(inst);
    inst_set_arg(inst, INTERPOLANT, build_load(&b, pointer));
    return true;
}

/* glslang gives InterpolateAt* the input's value, where it needs the pointer. A swizzle moves to
 * the result:
 *
 *     interpolate((load input).yx)    =>    interpolate(input).yx
 */
static bool interpolate_the_input(Inst *inst)
{
    Inst *given = inst_arg(inst, INTERPOLANT);
    Inst *value = swizzled_vector(given) ? swizzled_vector(given) : given;
    if (!source_load(value, SpvStorageClassInput))
        return false;
    Builder b = builder_before(inst);
    inst_set_arg(inst, INTERPOLANT, build_source_pointer(&b, value));
    if (value != given) {
        Inst *swizzle = clone_inst(b.module, given);
        inst_insert(inst->block, inst->next, swizzle);
        inst_replace_uses(inst, swizzle);
        inst->type = value->type;
        inst_set_arg(swizzle, 0, inst);
        inst_set_arg(swizzle, 1, inst);
    }
    return true;
}

void fix_interpolants(const PassRun *run)
{
    if (!module_has_capability(run->module, SpvCapabilityInterpolationFunction))
        return;
    EACH_FUNCTION(function, run->module) {
        EACH_BLOCK(block, function) {
            EACH_INST(inst, block) {
                if (inst_is_interpolation(inst))
                    interpolate_the_input(inst);
            }
        }
    }
}

/* Descriptors must be loaded one at a time:
 *
 *     extract(load textures, 2)    =>    load(chain(textures, 2))
 */
static bool load_the_descriptor(Inst *extract)
{
    if (!source_load(extract, SpvStorageClassUniformConstant))
        return false;
    Builder b = builder_before(extract);
    Inst *pointer = build_source_pointer(&b, extract);
    inst_rewrite(b.module, extract, SpvOpLoad, ARGS(ID(pointer)));
    extract->flags |= pointer->flags & INST_NON_UNIFORM;
    return true;
}

/* An image atomic takes a pointer to its image. One to a local would keep that in memory, and hide
 * from the optimizer that the atomic reads it. So the image is loaded, and once promotion has found
 * which descriptor it is, the atomic points at that:
 *
 *     store local, (load tex)       a = address (load tex)
 *     texel local             =>    texel a                  =>    texel tex
 */
static void address_the_image(Inst *texel)
{
    Inst *pointer = inst_arg(texel, 0);
    if (!points_at_a_local(pointer))
        return;
    Builder b = builder_before(texel);
    Inst *image = build_load(&b, pointer);
    Inst *type = type_pointer(b.module, SpvStorageClassUniformConstant, image->type);
    inst_set_arg(texel, 0, build1(&b, OP_IMAGE_ADDRESS, type, image));
}

static bool point_at_the_descriptor(Inst *address)
{
    Inst *image = without_image_casts(inst_arg(address, 0));
    if (!address->uses || !source_load(image, SpvStorageClassUniformConstant))
        return false;
    Builder b = builder_before(address);
    inst_replace_uses(address, build_source_pointer(&b, image));
    return true;
}

void address_images_of_atomics(Module *module)
{
    EACH_MODULE_INST(inst, module) {
        if (inst->opcode == SpvOpImageTexelPointer)
            address_the_image(inst);
    }
}

/* The optimizer reads a local array from the descriptors that it copies, but only if it is written
 * once. So each access that is indexed at run time gets such a copy, of what the array holds then.
 */
static bool copy_before_indexing(Module *module, Inst *load)
{
    Inst *chain = inst_arg(load, 0);
    if (!type_is_resource(module, load->type) || !inst_is_access_chain(chain) ||
        chain_is_static(chain))
        return false;
    Inst *local = inst_arg(chain, 0);
    if (local->opcode != SpvOpVariable || !local->block)
        return false;
    Builder b = builder_before(load);
    Inst *copy = function_add_variable(load->block->function, type_pointee(local->type), NULL);
    inst_set_name(module, copy, inst_name(local));
    build_store(&b, copy, build_load(&b, local));
    Inst *element = clone_inst(module, chain);
    inst_insert(load->block, load, element);
    inst_set_arg(element, 0, copy);
    inst_set_arg(load, 0, element);
    return true;
}

bool copy_indexed_arrays(Module *module)
{
    bool changed = false;
    EACH_MODULE_INST(inst, module)
        changed |= inst->opcode == SpvOpLoad && copy_before_indexing(module, inst);
    return changed;
}

/* NonUniform must be on the very operand that is accessed, which a front end cannot know of a
 * resource that came through a variable. */
static void inherit_non_uniform(Inst *inst)
{
    bool is_derived = inst_is_access_chain(inst) || inst->opcode == SpvOpSampledImage ||
                      inst->opcode == SpvOpImage || inst->opcode == SpvOpImageTexelPointer ||
                      (inst->opcode == SpvOpLoad && (inst->type->contents & CONTAINS_HANDLE));
    if (!is_derived)
        return;
    inst->flags |= inst_arg(inst, 0)->flags & INST_NON_UNIFORM;
    if (inst->opcode == SpvOpSampledImage)
        inst->flags |= inst_arg(inst, 1)->flags & INST_NON_UNIFORM;
}

/* DXC returns null on a path that lacks a return statement, and no null resource can be used. */
static bool forget_null_resources(Inst *inst)
{
    bool changed = false;
    EACH_OPERAND(operand, inst) {
        Inst *null = operand->def;
        if (null && null->opcode == SpvOpConstantNull && !type_is_aggregate(null->type) &&
            type_is_resource(inst->block->function->module, null->type)) {
            operand_set(operand, ID(const_poison(inst->block->function->module, null->type)));
            changed = true;
        }
    }
    return changed;
}

static bool repair(Inst *inst, Map *is_seen)
{
    switch (inst->opcode) {
    case SpvOpPhi:
    case SpvOpSelect:
        return resolve_resource_choice(inst, is_seen);
    case SpvOpExtInst:
        return inst_is_interpolation(inst) &&
               (interpolate_the_copy(inst) || interpolate_the_input(inst));
    case SpvOpCompositeExtract:
        return load_the_descriptor(inst);
    case OP_IMAGE_CAST:
        return bypass_image_cast(inst);
    case OP_IMAGE_ADDRESS:
        return point_at_the_descriptor(inst);
    default:
        return false;
    }
}

bool repair_hlsl_forms(Module *module)
{
    Map is_seen = {.arena = module->scratch};
    bool changed = false;
    EACH_MODULE_INST(inst, module)
        changed |= forget_null_resources(inst);
    EACH_MODULE_INST(inst, module) {
        changed |= repair(inst, &is_seen);
        inherit_non_uniform(inst);
    }
    return changed;
}
