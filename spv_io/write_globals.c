/* Types, constants, variables and debug information, each after what it refers to.
 *
 * This is a depth-first search: a global is opened, its operands are written, and then it is. The
 * search has its own stack, since the input decides how long a chain of constants is. Types can
 * form a cycle only through a pointer, which is declared forward and put off:
 *
 *     struct Node { Node *next; }     =>          OpTypeForwardPointer %ptr
 *                                         %Node = OpTypeStruct %ptr
 *                                          %ptr = OpTypePointer %Node
 */
#include "ir/annotation.h"
#include "ir/capability.h"
#include "ir/constant.h"
#include "ir/intern.h"
#include "ir/type.h"
#include "spv_io/writer_state.h"

static Module *extras(Writer *w)
{
    if (!w->extras)
        w->extras = module_create(w->module->context, w->module->version);
    return w->extras;
}

Inst *output_global(Writer *w, SpvOp opcode, Inst *type, const Arg *literals, uint32_t count)
{
    Inst *found = intern_find(w->module, opcode, type, literals, count, 0);
    return found ? found : intern(extras(w), opcode, type, literals, count, 0);
}

/* SPIR-V has no poison, so it shares the plain OpUndef of its type if the module has one. */
static Inst *written_as(const Writer *w, Inst *inst)
{
    Inst *undef =
        inst_is_poison(inst) ? intern_find(w->module, SpvOpUndef, inst->type, NULL, 0, 0) : NULL;
    return undef ? undef : inst;
}

Inst *weak_operand(Writer *w, const Inst *user, Inst *def)
{
    Inst *live = inst_resolve(def);
    /* A variable that became a local one is gone too, as far as a global can tell. */
    bool is_gone = !live || (live->block && (user->flags & INST_PINNED));
    /* The validator lets a DebugGlobalVariable name only a typed variable. */
    if (!is_gone &&
        (live->opcode != SpvOpUntypedVariableKHR || inst_debug_op(user) != DEBUG_GLOBAL_VARIABLE))
        return live;
    Inst *import = inst_arg(user, 0);
    Inst *none = map_get(&w->debug_nones, import);
    if (!none) {
        none = inst_create_weak(extras(w), SpvOpExtInst, user->type, 2);
        inst_set_arg(none, 0, import);
        none->operands[1].literal = DEBUG_INFO_NONE;
        map_put(&w->debug_nones, import, none);
    }
    return none;
}

static bool is_global(const Inst *inst)
{
    return !inst_is_local(inst) && inst->opcode != SpvOpFunction;
}

/* A pointer to a struct that holds pointers may be part of a cycle. */
static bool may_close_cycle(const Writer *w, const Inst *inst)
{
    const Inst *pointee = inst->opcode == SpvOpTypePointer ? type_pointee(inst) : NULL;
    if (!pointee || pointee->opcode != SpvOpTypeStruct || walk_state(w->ids, pointee) == WRITTEN)
        return false;
    if (type_storage(inst) == SpvStorageClassPhysicalStorageBuffer)
        return pointee->contents & CONTAINS_PHYSICAL_POINTER;
    return (pointee->contents & CONTAINS_LOGICAL_POINTER) &&
           module_has_capability(w->module, SpvCapabilityAddresses);
}

/* Whether a pointer gets an OpTypeForwardPointer although it closes no cycle.
 *
 * The input's declarations stay, because translators to other languages declare a buffer reference
 * where they meet one. A pointer that a pass made gets one if its struct holds 8- or 16-bit values.
 * Khronos' validator looks behind every pointer that is not declared forward, and would then treat
 * the pointer itself as such a value, which may only be loaded and stored. */
static bool keeps_forward_declaration(const Inst *inst)
{
    if (inst->opcode != SpvOpTypePointer)
        return inst->opcode == SpvOpTypeUntypedPointerKHR &&
               (inst->flags & POINTER_DECLARED_FORWARD);
    const Inst *pointee = type_pointee(inst);
    if (pointee->opcode != SpvOpTypeStruct)
        return false;
    return (inst->flags & POINTER_DECLARED_FORWARD) ||
           (!(inst->flags & INST_DECLARED_BY_INPUT) &&
            type_storage(inst) == SpvStorageClassPhysicalStorageBuffer &&
            (pointee->contents & (CONTAINS_INT8 | CONTAINS_INT16 | CONTAINS_FLOAT16)));
}

/* The operands of id decorations must come before their target. */
static void open_decoration_operands(Writer *w, const Annotation *list)
{
    for (; list; list = list->next) {
        if (list->opcode == SpvOpDecorateId)
            VEC_PUSH(w->module->scratch, w->open_globals, ((OpenGlobal){list->ids, 0}));
    }
}

static void open_global(Writer *w, Inst *inst)
{
    number(w, inst);
    walk_set_state(w->ids, inst, OPEN);
    bool is_put_off = may_close_cycle(w, inst);
    if (is_put_off || keeps_forward_declaration(inst)) {
        uint32_t *out = begin_inst(w, SECTION_GLOBALS, SpvOpTypeForwardPointer, 2);
        out[0] = walk_number(w->ids, inst);
        out[1] = type_storage(inst);
    }
    if (is_put_off) {
        VEC_PUSH(w->module->scratch, w->forward_pointers, inst);
        return;
    }
    VEC_PUSH(w->module->scratch, w->open_globals, ((OpenGlobal){inst, 0}));
    open_decoration_operands(w, inst->annotations);
    for (uint32_t i = 0; inst->opcode == SpvOpTypeStruct && i < inst->operand_count; i++)
        open_decoration_operands(w, inst->members[i].annotations);
}

/* Debug instructions may name each other in a cycle, as a struct and its member do. They keep the
 * input's order, and with it the forward references that they came with. */
static bool is_forward_reference(const Inst *user, const Inst *def)
{
    return inst_is_ext(def) && (def->flags & INST_DECLARED_BY_INPUT) &&
           (def->flags & user->flags & INST_PINNED) && def->index > user->index;
}

/* The next global that must be written before this one, or NULL. */
static Inst *next_prerequisite(Writer *w, OpenGlobal *open)
{
    Inst *inst = open->inst;
    if (inst->type && walk_state(w->ids, inst->type) < OPEN)
        return inst->type;
    while (open->next_operand < inst->operand_count) {
        Inst *def = inst->operands[open->next_operand++].def;
        if (def && (inst->flags & INST_WEAK))
            def = inst_is_ext(inst) ? weak_operand(w, inst, def) : inst_resolve(def);
        def = def ? written_as(w, def) : NULL;
        if (!def || walk_state(w->ids, def) >= OPEN || !is_global(def))
            continue;
        if (!is_forward_reference(inst, def))
            return def;
        number(w, def);
    }
    return NULL;
}

static void write_global(Writer *w, Inst *inst)
{
    if (!inst->type && (inst->flags & INST_WEAK))
        return; /* a decoration's operands, opened only for their order */
    if (inst->location || w->global_location.file)
        write_line(w, SECTION_GLOBALS, &w->global_location, inst->location);
    write_inst(w, SECTION_GLOBALS, inst);
    if (!inst->type)
        write_type_layout(w, inst);
}

/* Pointers that were put off are defined once no type is open. Only a type may refer to one before
 * that, so a constant or a variable waits for them. */
static bool forward_pointer_is_due(const Writer *w)
{
    if (!w->forward_pointers.count)
        return false;
    if (!w->open_globals.count)
        return true;
    const Inst *type = VEC_LAST(w->open_globals).inst->type;
    return type && (type->contents & (CONTAINS_PHYSICAL_POINTER | CONTAINS_LOGICAL_POINTER));
}

/* With `may_wait`, the pointers that nothing needs yet stay put off. */
static void write_open_globals(Writer *w, bool may_wait)
{
    w->writing_globals = true;
    while (w->open_globals.count || (w->forward_pointers.count && !may_wait)) {
        if (forward_pointer_is_due(w))
            VEC_PUSH(w->module->scratch, w->open_globals,
                     ((OpenGlobal){VEC_POP(w->forward_pointers), 0}));
        Inst *first = next_prerequisite(w, &VEC_LAST(w->open_globals));
        if (first)
            open_global(w, first);
        else
            write_global(w, VEC_POP(w->open_globals).inst);
    }
    w->writing_globals = false;
}

uint32_t require_unwritten(Writer *w, Inst *inst)
{
    assert(!inst_is_dead(inst));
    inst = written_as(w, inst);
    if (!is_global(inst) || walk_state(w->ids, inst) >= OPEN || w->writing_globals)
        return number(w, inst);
    open_global(w, inst);
    write_open_globals(w, false);
    return walk_number(w->ids, inst);
}

/* A pointer that was put off is defined where the input had it, after the structs that hold it.
 * SPIRV-Cross compares each struct with earlier ones of its name, and would follow a pointer that
 * is complete by then round its cycle for ever. */
void write_pinned_global(Writer *w, Inst *inst)
{
    inst = written_as(w, inst);
    if (walk_state(w->ids, inst) < OPEN)
        open_global(w, inst);
    write_open_globals(w, !type_is_pointer(inst) && inst->opcode != SpvOpTypeFunction);
}

void define_forward_pointers(Writer *w)
{
    write_open_globals(w, false);
}
