/* Explains a fault of --legalize-hlsl in the source's terms. Promotion has by then removed the
 * variables, so what they were is noted first. */
#include "passes/legalize/hlsl/hlsl.h"

#include "analysis/pointers.h"
#include "ir/annotation.h"
#include "ir/type.h"

#define MAX_NAMED_SOURCES 4

typedef struct Trail {
    Module *module;
    Map is_seen;
    InstList steps;
} Trail;

static void follow(Trail *trail, Inst *inst)
{
    if (inst && inst->type && inst->opcode != SpvOpFunction && map_add(&trail->is_seen, inst))
        VEC_PUSH(trail->module->scratch, trail->steps, inst);
}

static bool carries_resource(const Inst *inst)
{
    return inst && inst->type &&
           (type_is_pointer(inst->type) ||
            (inst->type->contents & (CONTAINS_HANDLE | CONTAINS_LOGICAL_POINTER)));
}

/* Goes to where a resource came from: the operands, and for a local what is stored in it. */
static void follow_sources(Trail *trail, const Inst *inst)
{
    bool is_interpolation = inst_is_interpolation(trail->steps.items[0]);
    EACH_OPERAND(operand, inst) {
        if (is_interpolation || carries_resource(operand->def))
            follow(trail, operand->def);
    }
    if (!type_is_pointer(inst->type) || !inst->block)
        return;
    EACH_USE(use, inst) {
        if (inst_is_access_chain(use->user))
            follow(trail, use->user);
        else if (use->user->opcode == SpvOpStore && carries_resource(inst_arg(use->user, 1)))
            follow(trail, inst_arg(use->user, 1));
    }
}

/* glslang and DXC name the variables that they make up for arguments and results. */
static const char *source_name(const Inst *inst)
{
    const char *name = inst_name(inst);
    bool is_made_up = name && (!strcmp(name, "param") || strstr(name, ".var."));
    return is_made_up ? NULL : name;
}

static void survey_inst(Module *module, SourceNames *names, Inst *inst)
{
    if (inst->opcode == SpvOpVariable && !names->unassigned &&
        (type_pointee(inst->type)->contents & CONTAINS_LOGICAL_POINTER) && inst->uses &&
        !variable_initializer(inst) && is_only_loaded(inst))
        names->unassigned = inst;
    if (inst->opcode != SpvOpLoad || !carries_resource(inst) ||
        type_storage(inst_arg(inst, 0)->type) == SpvStorageClassUniformConstant)
        return;
    const Inst *pointer = inst_arg(inst, 0);
    const char *name = source_name(inst_is_access_chain(pointer) ? inst_arg(pointer, 0) : pointer);
    if (name)
        VEC_PUSH(module->arena, names->reads, ((NamedRead){inst, name}));
}

SourceNames find_source_names(Module *module)
{
    SourceNames names = {0};
    EACH_MODULE_INST(inst, module)
        survey_inst(module, &names, inst);
    return names;
}

/* The choice of a ?: or a return has no name, but may be what a variable was found to hold. */
static Inst *named_choice(Module *module, const SourceNames *names, Inst *unnamed)
{
    for (uint32_t i = 0; i < names->reads.count; i++) {
        Inst *value = inst_resolve(names->reads.items[i].load);
        if (value && inst_is_choice(value) && resource_choice_is_illegal(value)) {
            inst_set_name(module, value, names->reads.items[i].name);
            return value;
        }
    }
    return unnamed;
}

void refuse_hlsl_fault(Module *module, Failure failure, Fault fault, const SourceNames *names)
{
    if (inst_is_choice(fault.inst) && !source_name(fault.inst))
        fault.inst = named_choice(module, names, fault.inst);
    Trail trail = {module, .is_seen = {.arena = module->scratch}};
    map_put(&trail.is_seen, fault.inst, fault.inst);
    VEC_PUSH(module->scratch, trail.steps, fault.inst);
    const Inst *subject = NULL;
    const char *sources = "";
    uint32_t source_count = 0;
    for (uint32_t i = 0; i < trail.steps.count; i++) {
        const Inst *step = trail.steps.items[i];
        bool is_global = step->opcode == SpvOpVariable && !step->block;
        if (!subject && (is_global || (step->block && inst_name(step))))
            subject = step;
        else if (is_global && source_count++ < MAX_NAMED_SOURCES)
            sources =
                context_format(module->context, "%s%s%s", sources,
                               *sources ? ", " : "; it involves ", inst_describe(module, step));
        follow_sources(&trail, step);
    }
    subject = subject ? subject : names->unassigned;
    context_fail(module->context, failure, "cannot legalize %s: %s%s",
                 inst_describe(module, subject ? subject : fault.inst), fault.reason, sources);
}
