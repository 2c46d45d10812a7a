#include "passes/optimize/promote/places.h"

#include "analysis/pointers.h"
#include "ir/constant.h"
#include "ir/limits.h"
#include "ir/type.h"

static bool extend_place(Module *module, Place *place, const Inst *chain)
{
    uint32_t added = chain->operand_count - 1;
    if (!added)
        return true;
    if (place->length + added > MAX_CHAIN_INDICES)
        return false;
    uint32_t *path = NEW_ARRAY(module->scratch, uint32_t, place->length + added);
    for (uint32_t i = 0; i < place->length; i++)
        path[i] = place->path[i];
    place->path = path;
    const Inst *type = type_pointee(inst_arg(chain, 0)->type);
    for (uint32_t i = 1; i <= added; i++) {
        Inst *index = inst_arg(chain, i);
        uint32_t *step = &path[place->length];
        if (const_as_index(index, step) && *step < type_element_count(type))
            place->length++;
        else if (type->opcode == SpvOpTypeVector && !inst_is_constant(index))
            place->lane = index;
        else
            return false;
        type = type_element_at(type, index);
    }
    return type == type_pointee(chain->type);
}

static bool note_users(Module *module, Inst *pointer, PlaceNotes places, InstList *pointers)
{
    EACH_USE(use, pointer) {
        Inst *user = use->user;
        if (use != user->operands)
            return false;
        if (user->opcode == SpvOpLoad || user->opcode == SpvOpStore) {
            if (!access_is_simple(user))
                return false;
            continue;
        }
        if (!inst_derives_pointer(user) || !edit_is_allowed(user, EDIT_REPLACE))
            return false;
        Place *place = NEW(module->scratch, Place);
        *place = *NOTE(Place, places, pointer);
        NOTE_SET(places, user, place);
        VEC_PUSH(module->scratch, *pointers, user);
        if (!extend_place(module, place, user))
            return false;
    }
    return true;
}

bool find_places(const Optimizer *o, Inst *variable, void *owner, PlaceNotes places,
                 InstList *pointers)
{
    Module *module = o->module;
    const Inst *type = type_pointee(variable->type);
    if ((type->contents & (CONTAINS_OBJECT | CONTAINS_RUNTIME_ARRAY | CONTAINS_VOLATILE)) ||
        !edit_is_allowed(variable, EDIT_REPLACE) || type_is_storage_only(module, type))
        return false;
    Place *whole = NEW(module->scratch, Place);
    whole->owner = owner;
    NOTE_SET(places, variable, whole);

    uint32_t first = pointers->count;
    bool simple = note_users(module, variable, places, pointers);
    for (uint32_t i = first; simple && i < pointers->count; i++)
        simple = note_users(module, pointers->items[i], places, pointers);
    if (!simple) {
        whole->owner = NULL;
        while (pointers->count > first)
            NOTE(Place, places, VEC_POP(*pointers))->owner = NULL;
    }
    return simple;
}

static Inst *build_on_path(Builder *b, SpvOp opcode, Inst *type, const Arg *ids, uint32_t id_count,
                           const Place *place)
{
    Arg *args = NEW_ARRAY(b->module->scratch, Arg, id_count + place->length);
    memcpy(args, ids, id_count * sizeof *ids);
    for (uint32_t i = 0; i < place->length; i++)
        args[id_count + i] = LIT(place->path[i]);
    return build(b, opcode, type, args, id_count + place->length);
}

static Inst *extract_path(Builder *b, const Place *place, Inst *whole)
{
    Inst *type = whole->type;
    for (uint32_t i = 0; i < place->length; i++)
        type = type_element(type, place->path[i]);
    return place->length ? build_on_path(b, SpvOpCompositeExtract, type, ARGS(ID(whole)), place)
                         : whole;
}

Inst *read_place(Builder *b, const Place *place, Inst *whole, const Inst *load)
{
    Inst *part = extract_path(b, place, whole);
    if (place->lane)
        part = build2(b, SpvOpVectorExtractDynamic, load->type, part, inst_resolve(place->lane));
    return part == whole ? whole : inherit_decorations(b->module, part, load);
}

Inst *write_place(Builder *b, const Place *place, Inst *whole, Inst *part)
{
    if (place->lane) {
        Inst *vector = extract_path(b, place, whole);
        part = build3(b, SpvOpVectorInsertDynamic, vector->type, vector, part,
                      inst_resolve(place->lane));
    }
    if (!place->length)
        return part;
    return build_on_path(b, SpvOpCompositeInsert, whole->type, ARGS(ID(part), ID(whole)), place);
}

bool convert_local_chains(Optimizer *o, Function *function)
{
    PlaceNotes places = {walk_begin(o->module)};
    InstList pointers = {0};
    InstList variables = local_variables(function);
    EACH(Inst, variable, variables)
        find_places(o, variable, variable, places, &pointers);
    bool has_chains = pointers.count;
    while (pointers.count) { /* derived pointers first, so that only accesses remain */
        Inst *pointer = VEC_POP(pointers);
        const Place *place = NOTE(Place, places, pointer);
        EACH_USE(use, pointer) {
            Inst *access = use->user;
            Builder b = builder_before(access);
            Inst *whole = build_load(&b, place->owner);
            if (access->opcode == SpvOpLoad) {
                replace_value(o->module, access, read_place(&b, place, whole, access));
            } else {
                build_store(&b, place->owner, write_place(&b, place, whole, inst_arg(access, 1)));
                inst_delete(o->module, access);
            }
        }
        inst_delete(o->module, pointer);
    }
    return has_chains;
}
