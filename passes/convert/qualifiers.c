/* Qualifiers start at the variables and parameters that have them, and at the access chains that
 * pass a member which has them. They flow to whatever is made of such a pointer or image, through
 * calls too. A value gains each of the two at most once, so the work is linear. */
#include "passes/convert/qualifiers.h"

#include "analysis/memory.h"
#include "ir/annotation.h"
#include "ir/type.h"
#include "ir/visit.h"

typedef struct Tracer {
    Module *module;
    Walk found;
    InstList changed;
    /* Pointers and images may be kept in variables. Which load reads which store is not traced:
     * each of these loads gets the qualifiers of all that are stored. */
    InstList reloads;
    uint32_t stored;
} Tracer;

static bool leads_to_memory(const Inst *type)
{
    return type && (type->contents & (CONTAINS_LOGICAL_POINTER | CONTAINS_HANDLE));
}

static void qualify(Tracer *t, Inst *value, uint32_t qualifiers)
{
    uint32_t known = walk_number(t->found, value);
    if (qualifiers & ~known) {
        walk_set_number(t->found, value, known | qualifiers);
        VEC_PUSH(t->module->scratch, t->changed, value);
    }
}

/* An untyped variable or chain names a type, and may reach any member of it. */
static uint32_t qualifiers_of_named_types(const Inst *inst)
{
    uint32_t contents = 0;
    EACH_OPERAND(operand, inst)
        contents |= operand->def && inst_is_type(operand->def) ? operand->def->contents : 0;
    return contents & (CONTAINS_COHERENT | CONTAINS_VOLATILE);
}

static void find_source(Inst *inst, void *data)
{
    Tracer *t = data;
    if (!leads_to_memory(inst->type))
        return;
    qualify(t, inst, memory_qualifiers(inst->annotations));
    if (inst_is_access_chain(inst) || inst_is_pointer_step(inst))
        qualify(t, inst, chain_qualifiers(inst));
    else if (inst->type->opcode == SpvOpTypeUntypedPointerKHR)
        qualify(t, inst, qualifiers_of_named_types(inst));
    bool is_read = inst->opcode == SpvOpLoad &&
                   type_storage(inst_arg(inst, 0)->type) != SpvStorageClassUniformConstant;
    if (is_read)
        VEC_PUSH(t->module->scratch, t->reloads, inst);
}

static void qualify_reloads(Tracer *t, uint32_t qualifiers)
{
    if (!(qualifiers & ~t->stored))
        return;
    t->stored |= qualifiers;
    EACH(Inst, load, t->reloads)
        qualify(t, load, qualifiers);
}

/* A function stands for what it returns, so its calls inherit as any other user does. */
static void follow(Tracer *t, const Operand *use, uint32_t qualifiers)
{
    Inst *user = use->user;
    if (user->opcode == SpvOpFunctionCall && use_index(use) > 0)
        qualify(t, call_parameter(use), qualifiers);
    else if (user->opcode == SpvOpReturnValue)
        qualify(t, &user->block->function->def, qualifiers);
    else if (user->opcode == SpvOpStore && use_index(use) == 1)
        qualify_reloads(t, qualifiers);
    else if (leads_to_memory(user->type))
        qualify(t, user, qualifiers);
}

Walk trace_qualifiers(Module *module)
{
    Tracer t = {.module = module, .found = walk_begin(module)};
    visit_insts(module, find_source, &t);
    while (t.changed.count) {
        Inst *value = VEC_POP(t.changed);
        EACH_USE(use, value)
            follow(&t, use, walk_number(t.found, value));
    }
    return t.found;
}
