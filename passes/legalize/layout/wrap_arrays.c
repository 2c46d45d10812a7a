/* --wrap-arrays-in-structs: each sized array becomes the one member of a struct, which every
 * target can copy, pass and return. No byte of a buffer moves.
 *
 *     float a[4];  a[i]    =>    struct { float elements[4]; } a;  a.elements[i]
 *
 * Vulkan wants runtime arrays (VUID 04680), descriptor arrays (04667) and builtins (04359) bare;
 * other inputs and outputs stay so too, as do payloads. An array type that lives only in
 * one-member structs, and is never copied by itself, counts as wrapped, so a second run changes
 * nothing. */
#include "ir/annotation.h"
#include "passes/legalize/layout/layout_passes.h"
#include "rewrite/retype.h"

typedef struct ArrayWrapper {
    Map held, bare; /* array types: inside a one-member struct; anywhere else */
    Map overlapped; /* array types whose last stride reaches into the next member */
    Map holders;    /* a member of some buffer that gives an array of matrices its layout */
    Map surveyed, wrapped;
} ArrayWrapper;

static bool stays_bare(SpvStorageClass storage)
{
    return storage_is_interface(storage) || storage_is_payload(storage);
}

/* HLSL's packing does this. A struct would claim all of that stride in other languages. */
static bool overlaps_next_member(const Inst *type, uint32_t i)
{
    const Inst *array = inst_arg(type, i);
    const Member *member = &type->members[i];
    return i + 1 < type->operand_count && member[1].offset > member->offset &&
           member[1].offset - member->offset <
               (uint64_t)array->array_stride * type_element_count(array);
}

static void survey_member(ArrayWrapper *w, Inst *type, uint32_t i)
{
    Inst *array = inst_arg(type, i);
    map_add(type->operand_count == 1 || type->members[i].is_filler ? &w->held : &w->bare, array);
    if (overlaps_next_member(type, i))
        map_add(&w->overlapped, array);
}

static void survey_parts(ArrayWrapper *w, Inst *type)
{
    if (!(type->contents & CONTAINS_ARRAY) || !map_add(&w->surveyed, type))
        return;
    bool is_struct = type->opcode == SpvOpTypeStruct;
    for (uint32_t i = 0; i < type_part_count(type); i++) {
        Inst *part = inst_arg(type, i);
        if (part->opcode == SpvOpTypeArray && is_struct)
            survey_member(w, type, i);
        else if (part->opcode == SpvOpTypeArray)
            map_add(&w->bare, part);
        if (is_struct && type->members[i].matrix_stride) {
            for (Inst *array = part; type_is_array(array); array = inst_arg(array, 0))
                map_put(&w->holders, array, &type->members[i]);
        }
        survey_parts(w, part);
    }
}

static void survey_declaration(ArrayWrapper *w, Inst *type)
{
    if (type_is_pointer(type)) {
        Inst *pointee = type_pointee(type);
        if (!pointee || stays_bare(type_storage(type)))
            return;
        type = is_buffer_array(type_storage(type), pointee) ? inst_arg(pointee, 0) : pointee;
    }
    if (type->opcode == SpvOpTypeArray)
        map_add(&w->bare, type);
    survey_parts(w, type);
}

static void survey_function(ArrayWrapper *w, const Function *function)
{
    survey_declaration(w, function->def.type);
    EACH(Inst, param, function->params)
        survey_declaration(w, param->type);
    EACH_FUNCTION_INST(inst, function) {
        if (inst->opcode == SpvOpLoad || inst->opcode == SpvOpStore ||
            inst->opcode == SpvOpCopyMemory)
            survey_declaration(w, inst_arg(inst, 0)->type);
        else if (inst->opcode == SpvOpVariable || inst->opcode == SpvOpPhi ||
                 inst->opcode == SpvOpSelect)
            survey_declaration(w, inst->type);
        if (inst->type && inst->type->opcode == SpvOpTypeStruct)
            survey_parts(w, inst->type);
    }
}

static void survey_module(ArrayWrapper *w, Module *module)
{
    EACH_GLOBAL(inst, module) {
        if (inst->opcode == SpvOpVariable)
            survey_declaration(w, inst->type);
        else if (inst->opcode == SpvOpTypePointer &&
                 type_storage(inst) == SpvStorageClassPhysicalStorageBuffer)
            survey_parts(w, type_pointee(inst));
    }
    EACH_FUNCTION(function, module)
        survey_function(w, function);
}

static bool needs_wrapper(const ArrayWrapper *w, Inst *type)
{
    return type->opcode == SpvOpTypeArray && !type_is_block(type_without_arrays(type)) &&
           type_without_arrays(type)->opcode != SpvOpTypeTensorARM && /* descriptors too */
           !(type->contents & (CONTAINS_HANDLE | CONTAINS_RUNTIME_ARRAY)) &&
           !map_get(&w->overlapped, type) && (map_get(&w->bare, type) || !map_get(&w->held, type));
}

static Inst *new_wrapper(Retype *r, Inst *array, const Member *holder)
{
    Inst *wrapper = type_struct(r->module, &array, 1);
    inst_set_name(r->module, wrapper, "array_wrapper");
    annotation_set_name(r->module, &wrapper->members[0].annotations, "elements");
    if (array->array_stride)
        layout_as_first_member(wrapper, holder);
    retype_box(r, wrapper);
    return wrapper;
}

static Inst *wrap(Retype *r, Inst *type, const Member *holder)
{
    ArrayWrapper *w = r->data;
    if (!(type->contents & CONTAINS_ARRAY))
        return type;
    if (!holder) /* a value shares a buffer's wrapper, and so needs no conversion */
        holder = map_get(&w->holders, type);
    uint64_t key = matrix_layout_key(type, holder);
    Inst *wrapped = map_get2(&w->wrapped, type, key);
    if (wrapped)
        return wrapped;
    bool is_struct = type->opcode == SpvOpTypeStruct;
    Inst **parts = NEW_ARRAY(r->module->scratch, Inst *, type_part_count(type));
    for (uint32_t i = 0; i < type_part_count(type); i++)
        parts[i] = wrap(r, inst_arg(type, i), is_struct ? &type->members[i] : holder);
    wrapped = type_with_parts(r->module, type, parts);
    if (is_struct && wrapped != type)
        drop_moved_matrix_layout(wrapped);
    if (needs_wrapper(w, type))
        wrapped = new_wrapper(r, wrapped, holder);
    map_put2(&w->wrapped, type, key, wrapped);
    return wrapped;
}

static Inst *value_type(Retype *r, Inst *type)
{
    return wrap(r, type, NULL);
}

static Inst *memory_type(Retype *r, const Inst *origin, SpvStorageClass storage, Inst *type)
{
    (void)origin;
    return stays_bare(storage) ? type : wrap(r, type, NULL);
}

static bool has_sized_arrays(const Module *module)
{
    EACH_GLOBAL(type, module) {
        if (type->opcode == SpvOpTypeArray)
            return true;
    }
    return false;
}

void wrap_arrays_in_structs(const PassRun *run)
{
    static const RetypePolicy policy = {memory_type, value_type, .not_only_memory = true,
                                        .boxes_are_values = true};
    if (!has_sized_arrays(run->module))
        return;
    Map empty = {.arena = run->module->scratch};
    ArrayWrapper w = {empty, empty, empty, empty, empty, empty};
    survey_module(&w, run->module);
    retype_module(run->module, &policy, &w);
}
