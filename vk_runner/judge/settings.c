/* Chooses values for specialization constants.
 *
 * A driver compiles a module anew for each setting of them, so only two settings go through the
 * driver. To try many more, the search uses builds that read them from a buffer. That is possible
 * for the *free* constants: those that neither module uses where SPIR-V requires a constant. */
#include "vk_runner/judge/rig.h"
#include "vk_runner/shaders/shaders.h"

static bool may_vary(const Rig *rig, const SpecConstant *constant)
{
    return !constant->sizes_something && !rig->contract->changes_interface && !constant->is_given;
}

bool has_varying_constants(const Rig *rig)
{
    const Interface *original = rig->interfaces[ORIGINAL];
    for (uint32_t i = 0; i < original->spec_constants.count; i++)
        if (may_vary(rig, &original->spec_constants.items[i]))
            return true;
    return false;
}

bool setting_applies(const Rig *rig, ConstantSetting setting)
{
    const Interface *original = rig->interfaces[ORIGINAL];
    for (uint32_t i = 0; i < original->spec_constants.count; i++) {
        const SpecConstant *constant = &original->spec_constants.items[i];
        if (may_vary(rig, constant) &&
            setting == (constant->is_free ? SETTING_FREE : SETTING_OTHER))
            return true;
    }
    return setting == SETTING_DEFAULT;
}

ConstantSetting trial_setting(const Rig *rig, uint32_t trial)
{
    if (!trial_is_specialized(trial))
        return SETTING_DEFAULT;
    return setting_applies(rig, SETTING_OTHER) ? SETTING_OTHER : SETTING_FREE;
}

/* Never the default. Integers stay small, as they tend to switch, choose a mode or count rounds. */
static uint64_t other_value(const Rig *rig, const SpecConstant *constant)
{
    uint64_t random = mix(trial_key(rig, TRIAL_SPECIALIZED_TAME), constant->id);
    if (constant->shape->kind == SHAPE_BITS)
        return !constant->bits;
    if (constant->shape->kind == SHAPE_FLOAT)
        return random_tame_float(constant->shape, random);
    uint64_t value = 1 + random % 3;
    return value == constant->bits ? value % 3 + 1 : value;
}

static uint64_t value_under(const Rig *rig, const SpecConstant *constant, ConstantSetting setting)
{
    bool is_other = setting == SETTING_OTHER || (setting == SETTING_FREE && constant->is_free);
    return is_other && may_vary(rig, constant) ? other_value(rig, constant) : constant->bits;
}

/* Constants may share an id and differ in their defaults, so only one that is alone is free. */
static uint32_t count_with_id(const Interface *interface, uint32_t id)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < interface->spec_constants.count; i++)
        count += interface->spec_constants.items[i].id == id;
    return count;
}

/* The buffer would hide a default or a type that the rewrite has changed. */
static bool is_alike_in_rewritten(const Rig *rig, const SpecConstant *constant)
{
    const Interface *rewritten = rig->interfaces[REWRITTEN];
    for (uint32_t i = 0; i < rewritten->spec_constants.count; i++) {
        const SpecConstant *other = &rewritten->spec_constants.items[i];
        if (other->id == constant->id &&
            (other->bits != constant->bits || other->shape->size != constant->shape->size))
            return false;
    }
    return true;
}

const Shape *choose_free_constants(Rig *rig)
{
    Arena *arena = &rig->context->arena;
    const Interface *original = rig->interfaces[ORIGINAL];
    if (!rig->interfaces[REWRITTEN] || rig->feeders[ORIGINAL] || rig->options->skips_search ||
        !has_varying_constants(rig))
        return NULL;
    Map bound = {.arena = arena};
    for (int side = ORIGINAL; side <= REWRITTEN; side++)
        find_bound_constants(rig->interfaces[side]->module, &bound);
    VEC(Field) fields = {0};
    for (uint32_t i = 0; i < original->spec_constants.count; i++) {
        SpecConstant *constant = &original->spec_constants.items[i];
        if (!may_vary(rig, constant) || constant->shape->size != sizeof(uint32_t) ||
            map_get2(&bound, &bound, constant->id) || count_with_id(original, constant->id) > 1 ||
            !is_alike_in_rewritten(rig, constant))
            continue;
        /* Each has a shape of its own, which makes it a column of its own for the search. */
        ShapeKind kind = constant->shape->kind == SHAPE_BITS ? SHAPE_UINT : constant->shape->kind;
        Field field = {.offset = fields.count * (uint32_t)sizeof(uint32_t),
                       .shape = shape_scalar(arena, kind, sizeof(uint32_t))};
        VEC_PUSH(arena, fields, field);
        VEC_PUSH(arena, rig->free_constants, constant->id);
        constant->is_free = true;
    }
    return fields.count ? shape_struct(arena, fields.items, fields.count) : NULL;
}

void fill_free_constants(const Rig *rig, ConstantSetting setting, uint8_t *memory)
{
    uint8_t *bytes = memory + rig->resources.items[rig->constants].offset;
    const Interface *original = rig->interfaces[ORIGINAL];
    for (uint32_t i = 0; i < original->spec_constants.count; i++) {
        const SpecConstant *constant = &original->spec_constants.items[i];
        if (!constant->is_free)
            continue;
        scalar_store(constant->shape, bytes, value_under(rig, constant, setting));
        bytes += constant->shape->size;
    }
}

Span spec_values(const Rig *rig, ConstantSetting setting, bool omits_free)
{
    const Interface *original = rig->interfaces[ORIGINAL];
    VEC(SpecValue) values = {0};
    Map seen = {.arena = &rig->context->arena};
    for (uint32_t i = 0; i < original->spec_constants.count; i++) {
        SpecConstant *constant = &original->spec_constants.items[i];
        SpecValue value = {constant->id, (uint32_t)constant->shape->size,
                           value_under(rig, constant, setting)};
        if (map_get2(&seen, rig, constant->id) || (omits_free && constant->is_free) ||
            (!constant->is_given && value.value == constant->bits))
            continue;
        map_put2(&seen, rig, constant->id, constant);
        VEC_PUSH(&rig->context->arena, values, value);
    }
    return (Span){values.items, values.count * sizeof(SpecValue)};
}
