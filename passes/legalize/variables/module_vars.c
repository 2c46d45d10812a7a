/* --module-vars-to-params: for targets without global variables. Only entry points name Private,
 * Workgroup and handle variables, and Private ones become their locals; other functions receive
 * them:
 *
 *     int n;  f() { n++; }  main() { f(); }    =>    f(int *n) { ++*n; }  main() { int n; f(&n); }
 *
 * Without VariablePointers an argument must be a whole variable or parameter. So each variable
 * is its own parameter, and buffers, which cannot be passed, stay global. */
#include "ir/annotation.h"
#include "ir/decorations.h"
#include "ir/image.h"
#include "ir/type.h"
#include "passes/legalize/variables/variables_passes.h"
#include "rewrite/thread.h"

typedef struct Mover {
    Module *module;
    Threader threader;
    bool by_value; /* of the variable that is being moved */
} Mover;

/* QCOM image processing must see its textures come straight from their variables. */
static bool must_stay_global(const Inst *variable)
{
    for (const Annotation *a = variable->annotations; a; a = a->next) {
        if (a->decoration >= SpvDecorationWeightTextureQCOM &&
            a->decoration <= SpvDecorationBlockMatchSamplerQCOM)
            return true;
    }
    return false;
}

static bool compares_depth(const Inst *inst)
{
    switch (inst->opcode) {
    case SpvOpImageSampleDrefImplicitLod:
    case SpvOpImageSampleDrefExplicitLod:
    case SpvOpImageSampleProjDrefImplicitLod:
    case SpvOpImageSampleProjDrefExplicitLod:
    case SpvOpImageDrefGather:
        return true;
    default:
        return false;
    }
}

static bool is_loaded_to_compare(const Inst *variable)
{
    EACH_USE(load, variable) {
        EACH_USE(use, load->user) {
            if (compares_depth(use->user))
                return true;
        }
    }
    return false;
}

/* In Metal an image's type says whether it is read, written or compared with, and its atomics need
 * a buffer beside it. SPIRV-Cross learns all that from the instructions that name the variable, and
 * does not look through parameters. It passes such a global down by itself. */
static bool takes_metal_type_from_uses(const Inst *variable)
{
    const Inst *type = type_without_arrays(type_pointee(variable->type));
    if (type->opcode == SpvOpTypeImage)
        return inst_literal(type, IMAGE_SAMPLED) != 1;
    return type->opcode == SpvOpTypeSampledImage &&
           inst_literal(inst_arg(type, 0), IMAGE_DEPTH) != 1 && is_loaded_to_compare(variable);
}

/* SPIRV-Cross declares a workgroup's booleans as shorts, and before Metal 3 its matrices as
 * structs, but not a parameter that points to one. A member is alike in both places. */
static bool takes_metal_type_from_storage(const Inst *variable)
{
    Inst *type = type_without_arrays(type_pointee(variable->type));
    return variable_storage(variable) == SpvStorageClassWorkgroup &&
           (type->opcode == SpvOpTypeMatrix || type_scalar(type)->opcode == SpvOpTypeBool);
}

static InstList movable_variables(Module *module, bool for_metal)
{
    InstList variables = {0};
    EACH_GLOBAL(global, module) {
        if (global->opcode != SpvOpVariable || must_stay_global(global) ||
            (for_metal &&
             (takes_metal_type_from_uses(global) || takes_metal_type_from_storage(global))))
            continue;
        SpvStorageClass storage = variable_storage(global);
        if (storage == SpvStorageClassPrivate || storage == SpvStorageClassWorkgroup ||
            storage == SpvStorageClassUniformConstant)
            VEC_PUSH(module->scratch, variables, global);
    }
    return variables;
}

/* Whether functions receive the handle, not a pointer to it. Storage images need the pointer,
 * for atomics and for decorations such as NonWritable. */
static bool goes_by_value(const Inst *variable)
{
    const Inst *type = type_pointee(variable->type);
    if (variable_storage(variable) != SpvStorageClassUniformConstant || type_is_aggregate(type) ||
        !(type->contents & CONTAINS_HANDLE) ||
        (type->opcode == SpvOpTypeImage && inst_literal(type, IMAGE_SAMPLED) != 1))
        return false;
    EACH_USE(use, variable) {
        const Inst *user = use->user;
        bool can_go = user->opcode == SpvOpLoad && edit_is_allowed(user, EDIT_REPLACE);
        if (user->block && !can_go && !function_is_entry_point(user->block->function))
            return false;
    }
    return true;
}

static Inst *localized(Module *module, Inst *type)
{
    if (!type || type->opcode != SpvOpTypePointer || type_storage(type) != SpvStorageClassPrivate)
        return type;
    return type_pointer(module, SpvStorageClassFunction, type_pointee(type));
}

static Inst *provide_in_entry_point(Function *function, Inst *variable, void *data)
{
    Mover *mover = data;
    if (!function_is_entry_point(function))
        return NULL;
    if (variable_storage(variable) == SpvStorageClassPrivate) {
        Inst *local = function_add_variable(function, type_pointee(variable->type),
                                            variable_initializer(variable));
        copy_annotations(local, variable);
        return local;
    }
    if (!mover->by_value)
        return variable;
    Builder b = thread_builder(&mover->threader, function);
    return build_load(&b, variable);
}

/* A local's initializer may be the pointer to a global, but not a parameter, so it becomes a
 * store. */
static void initialize_by_store(Mover *mover, Inst *local, Inst *pointer)
{
    inst_truncate(local, 1);
    undecorate(mover->module, local, SpvDecorationNonWritable);
    Builder b = thread_builder(&mover->threader, local->block->function);
    build_store(&b, local, pointer);
}

static void move_variable(Mover *mover, Inst *variable)
{
    Module *module = mover->module;
    mover->by_value = goes_by_value(variable);
    Inst *type = mover->by_value ? type_pointee(variable->type) : localized(module, variable->type);
    UseList uses = uses_in_code(module, variable);
    while (uses.count) {
        Use use = VEC_POP(uses);
        Function *function = use.user->block->function;
        if (mover->by_value && function_is_entry_point(function))
            continue;
        Inst *value = thread_value(&mover->threader, function, variable, type);
        if (mover->by_value)
            inst_replace(module, use.user, value);
        else if (use.user->opcode == SpvOpVariable && value != variable)
            initialize_by_store(mover, use.user, value);
        else
            inst_set_arg(use.user, use.index, value);
    }
}

/* --- The decorations of the new parameters --- */

static void copy_memory_decorations(Module *module, Inst *param, const Inst *variable)
{
    static const SpvDecoration memory[] = {
        SpvDecorationCoherent,    SpvDecorationVolatile,       SpvDecorationRestrict,
        SpvDecorationAliased,     SpvDecorationAliasedPointer, SpvDecorationRestrictPointer,
        SpvDecorationNonReadable, SpvDecorationNonWritable,
    };
    for (uint32_t i = 0; i < COUNT_OF(memory); i++) {
        bool is_for_images =
            memory[i] == SpvDecorationNonReadable || memory[i] == SpvDecorationNonWritable;
        if (has_decoration(variable, memory[i]) &&
            (!is_for_images || variable_storage(variable) == SpvStorageClassUniformConstant))
            decorate(module, param, memory[i]);
    }
}

static void mark_aliased(Module *module, Inst *param)
{
    undecorate(module, param, SpvDecorationRestrict);
    decorate(module, param, SpvDecorationAliased);
}

static bool hands_pointer_on(const Operand *use)
{
    switch (use->user->opcode) {
    case SpvOpLoad:
        return false;
    case SpvOpStore:
        return use_index(use) == 1;
    case SpvOpFunctionCall:
    case SpvOpReturnValue:
    case SpvOpCompositeConstruct:
    case SpvOpCompositeInsert:
        return true;
    default:
        return type_is_pointer(use->user->type);
    }
}

/* Whether a pointer into the variable may already reach some parameter: one is passed, or goes
 * where its origin is lost. */
static bool is_passed_around(Module *module, Inst *variable)
{
    AccessList accesses = {0};
    collect_accesses(module, variable, &accesses);
    EACH(Operand, use, accesses) {
        if (hands_pointer_on(use))
            return true;
    }
    return false;
}

/* Parameters are taken not to overlap unless they say so. A new one can overlap only an old one,
 * and only if its variable was being passed around before. */
static void decorate_parameter(Module *module, Inst *param, const Inst *variable, bool is_passed,
                               const Map *variable_of)
{
    copy_memory_decorations(module, param, variable);
    SpvStorageClass storage = variable_storage(variable);
    if (!is_passed || storage == SpvStorageClassUniformConstant)
        return;
    EACH(Inst, old, param->function->params) {
        if (!map_get(variable_of, old) && type_is_pointer(old->type) &&
            type_storage(old->type) == storage) {
            mark_aliased(module, old);
            mark_aliased(module, param);
        }
    }
}

static void decorate_parameters(Mover *mover, const Map *passed)
{
    const Map *variable_of = &mover->threader.variable_of;
    EACH(Function, function, mover->threader.extended) {
        EACH(Inst, param, function->params) {
            const Inst *variable = map_get(variable_of, param);
            if (variable && type_is_pointer(param->type))
                decorate_parameter(mover->module, param, variable, map_get(passed, variable),
                                   variable_of);
        }
    }
}

/* Every Private variable has become a local, so each Private pointer becomes a Function one. */
static void localize_pointers(Function *function)
{
    EACH(Inst, param, function->params)
        param->type = localized(function->module, param->type);
    function_update_type(function);
    EACH_FUNCTION_INST(inst, function)
        inst->type = localized(function->module, inst->type);
}

/* The types that only the old code needed are then not written. */
static void unpin_old_types(Module *module)
{
    EACH_GLOBAL(type, module) {
        if (type->opcode == SpvOpTypeFunction || localized(module, type) != type)
            type->flags &= (uint16_t)~INST_PINNED;
    }
}

bool module_vars_to_params_accepts(const char *argument)
{
    return !strcmp(argument, "metal");
}

void module_vars_to_params(const PassRun *run)
{
    Module *module = run->module;
    bool for_metal = run->argument;
    /* Where parameters would run out, the variables travel together. */
    static const SpvStorageClass packable[] = {SpvStorageClassPrivate, SpvStorageClassWorkgroup};
    InstList variables = movable_variables(module, for_metal);
    for (uint32_t i = 0; i < COUNT_OF(packable) && !thread_has_room(module, &variables); i++) {
        pack_variables(module, packable[i]);
        variables = movable_variables(module, for_metal);
    }

    Map passed = {.arena = module->scratch};
    EACH(Inst, variable, variables) {
        if (is_passed_around(module, variable))
            map_add(&passed, variable);
    }
    Mover mover = {.module = module};
    mover.threader = threader_new(module, provide_in_entry_point, &mover);
    EACH(Inst, variable, variables)
        move_variable(&mover, variable);
    decorate_parameters(&mover, &passed);
    EACH_FUNCTION(function, module) {
        localize_pointers(function);
        if (function_is_entry_point(function))
            keep_handles_local(function);
    }
    unpin_old_types(module);

    EACH(Inst, variable, variables) {
        if (variable_storage(variable) != SpvStorageClassPrivate)
            continue;
        if (variable->uses || has_decoration(variable, SpvDecorationLinkageAttributes))
            context_fail(module->context, FAILURE_REFUSED,
                         "cannot make %s local: another global or another module refers to it",
                         inst_describe(module, variable));
        inst_delete(module, variable);
    }
}
