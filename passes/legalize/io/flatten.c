/* Splits a user's interface struct into a variable for each member. Unused and directly accessed
 * structs are split too, so that two stages that matched before still do.
 *
 * Left whole, because the pieces could not keep their places: arrays of structs, structs with
 * specialization-sized or per-view members, and structs that transform feedback captures whole. */
#include "passes/legalize/io/ports.h"

#include "ir/annotation.h"
#include "ir/constant.h"
#include "ir/grammar.h"
#include "ir/type.h"

typedef struct Split {
    Module *module;
    const Port *port;
    Inst **members; /* the new variables */
} Split;

/* A pointer to the struct, or to the per-vertex array of them while `vertex` is NULL. */
typedef struct View {
    Inst *pointer, *vertex;
} View;

typedef VEC(View) ViewList;

static bool can_flatten(const Port *port)
{
    const Inst *variable = port->variable;
    uint32_t locations;
    return port->record && port->record->operand_count &&
           type_location_count(port->record, &locations) &&
           !interface_has_decoration(variable, SpvDecorationBuiltIn) &&
           !interface_has_decoration(variable, SpvDecorationPerTaskNV) &&
           !interface_has_decoration(variable, SpvDecorationPerViewNV) &&
           !has_decoration(variable, SpvDecorationOffset) &&
           (!variable_initializer(variable) || inst_is_constant(variable_initializer(variable)));
}

/* --- The new variables --- */

static Inst *member_initializer(const Split *s, uint32_t member, Inst *type)
{
    Module *module = s->module;
    Inst *whole = variable_initializer(s->port->variable);
    if (!whole)
        return NULL;
    if (whole->opcode == SpvOpConstantNull)
        return const_zero(module, type);
    if (!s->port->is_arrayed)
        return const_element(module, whole, member);
    uint32_t count = type_element_count(type);
    Inst **parts = NEW_ARRAY(module->scratch, Inst *, count);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = const_element(module, const_element(module, whole, i), member);
    return const_composite(module, type, parts, count);
}

static void inherit_from_member(Module *module, Inst *variable, const Inst *record, uint32_t index)
{
    const Member *member = &record->members[index];
    for (const Annotation *a = member->annotations; a; a = a->next) {
        if (a->decoration == ANNOTATION_NAME)
            continue;
        undecorate(module, variable, a->decoration);
        if (decoration_flag(a->decoration))
            decorate(module, variable, a->decoration);
        else
            annotation_add(module, &variable->annotations, a);
    }
    if (member_is_captured(record, index) && has_decoration(variable, SpvDecorationXfbBuffer))
        decorate_with(module, variable, SpvDecorationOffset, member->offset);
}

/* The validator asks this of a variable, but not of a struct's member. */
static bool needs_flat(const Inst *variable)
{
    const Inst *scalar = type_scalar(type_without_arrays(type_pointee(variable->type)));
    return variable_storage(variable) == SpvStorageClassInput &&
           !has_decoration(variable, SpvDecorationPerVertexKHR) &&
           (scalar->opcode == SpvOpTypeInt ||
            (scalar->opcode == SpvOpTypeFloat && type_width(scalar) == 64));
}

static const char *member_name(const Split *s, uint32_t member)
{
    const char *outer = inst_name(s->port->variable);
    const char *inner = annotation_name(s->port->record->members[member].annotations);
    if (!outer || !*outer)
        return inner;
    return inner ? context_format(s->module->context, "%s_%s", outer, inner)
                 : context_format(s->module->context, "%s_%u", outer, member);
}

static void add_member_variables(const Split *s)
{
    Module *module = s->module;
    const Port *port = s->port;
    uint32_t location = 0;
    decoration_value(port->variable, SpvDecorationLocation, &location);
    for (uint32_t i = 0; i < port->record->operand_count; i++) {
        Inst *type = inst_arg(port->record, i);
        uint32_t locations;
        type_location_count(type, &locations);
        if (port->is_arrayed) {
            const Inst *vertices = type_pointee(port->variable->type);
            type = type_array(module, type,
                              vertices->operand_count > 1 ? inst_arg(vertices, 1) : NULL, 0);
        }
        Inst *variable = module_add_variable(module, variable_storage(port->variable), type,
                                             member_initializer(s, i, type));
        copy_annotations(variable, port->variable);
        inherit_from_member(module, variable, port->record, i);
        annotation_value(port->record->members[i].annotations, SpvDecorationLocation, &location);
        decorate_with(module, variable, SpvDecorationLocation, location);
        location += locations;
        inst_set_name(module, variable, member_name(s, i));
        EACH(EntryPoint, entry, port->entries) {
            VEC_PUSH(module->arena, entry->interface, variable);
            if (entry->model == SpvExecutionModelFragment && needs_flat(variable))
                decorate(module, variable, SpvDecorationFlat);
        }
        s->members[i] = variable;
    }
}

/* --- The accesses --- */

static _Noreturn void refuse(const Split *s, const Inst *user)
{
    context_fail(s->module->context, FAILURE_REFUSED, "cannot flatten %s, which %s uses whole",
                 inst_describe(s->module, s->port->variable), opcode_name(user->opcode));
}

static Inst *keep_memory_operands(Module *module, Inst *part, const Inst *whole)
{
    for (uint32_t i = part->operand_count; i < whole->operand_count; i++)
        inst_add_operand(module, part, operand_as_arg(&whole->operands[i]));
    return part;
}

/* Does `access`, a load or a store of `value`, part by part. Returns what was loaded. */
static Inst *access_parts(const Split *s, Builder *b, const Inst *access, Inst *vertex, Inst *value)
{
    bool over_vertices = s->port->is_arrayed && !vertex;
    Inst *type = over_vertices ? type_pointee(s->port->variable->type) : s->port->record;
    uint32_t count = type_element_count(type);
    uint32_t locations;
    if (!type_location_count(type, &locations))
        refuse(s, access);
    Inst **parts = NEW_ARRAY(s->module->scratch, Inst *, count);
    for (uint32_t i = 0; i < count; i++) {
        Inst *part = value ? build_extract(b, value, i) : NULL;
        if (over_vertices) {
            parts[i] = access_parts(s, b, access, const_u32(s->module, i), part);
            continue;
        }
        Inst *pointer = build_chain(b, s->members[i], &vertex, vertex ? 1 : 0);
        parts[i] = keep_memory_operands(
            s->module, part ? build_store(b, pointer, part) : build_load(b, pointer), access);
    }
    return value ? NULL : build_list(b, SpvOpCompositeConstruct, type, parts, count);
}

static void redirect_chain(const Split *s, Inst *chain, Inst *vertex, ViewList *views)
{
    Module *module = s->module;
    uint32_t next = 1;
    if (s->port->is_arrayed && !vertex && next < chain->operand_count)
        vertex = inst_arg(chain, next++);
    if (next == chain->operand_count) {
        VEC_PUSH(module->scratch, *views, ((View){chain, vertex}));
        return;
    }
    Inst *variable = s->members[const_bits(inst_arg(chain, next++))];
    Arg *args = NEW_ARRAY(module->scratch, Arg, chain->operand_count + 1);
    uint32_t count = 0;
    args[count++] = ID(variable);
    if (vertex)
        args[count++] = ID(vertex);
    while (next < chain->operand_count)
        args[count++] = ID(inst_arg(chain, next++));
    if (count == 1)
        inst_replace(module, chain, variable);
    else
        inst_rewrite(module, chain, chain->opcode, args, count);
}

static void redirect_use(const Split *s, Use use, Inst *vertex, ViewList *views)
{
    Inst *user = use.user;
    if (inst_is_access_chain(user) || user->opcode == SpvOpCopyObject) {
        redirect_chain(s, user, vertex, views);
        return;
    }
    if (use.index != 0 || (user->opcode != SpvOpLoad && user->opcode != SpvOpStore))
        refuse(s, user);
    Builder b = builder_before(user);
    if (user->opcode == SpvOpLoad) {
        inst_replace(s->module, user, access_parts(s, &b, user, vertex, NULL));
    } else {
        access_parts(s, &b, user, vertex, inst_arg(user, 1));
        inst_delete(s->module, user);
    }
}

static void redirect_accesses(const Split *s)
{
    ViewList views = {0};
    VEC_PUSH(s->module->scratch, views, ((View){s->port->variable, NULL}));
    for (uint32_t i = 0; i < views.count; i++) {
        UseList uses = uses_in_code(s->module, views.items[i].pointer);
        while (uses.count)
            redirect_use(s, VEC_POP(uses), views.items[i].vertex, &views);
    }
    while (views.count) {
        Inst *pointer = VEC_POP(views).pointer;
        if (pointer->uses)
            refuse(s, pointer->uses->user);
        unpin_type_of(pointer);
        inst_delete(s->module, pointer);
    }
}

void flatten_ports(Ports *ports)
{
    Module *module = ports->module;
    for (uint32_t i = 0; i < ports->all.count; i++) {
        const Port *port = ports->all.items[i];
        if (!can_flatten(port))
            continue;
        uint32_t count = port->record->operand_count;
        Split split = {module, port, NEW_ARRAY(module->scratch, Inst *, count)};
        add_member_variables(&split);
        redirect_accesses(&split);
        for (uint32_t k = 0; k < count; k++) {
            if (inst_arg(port->record, k)->opcode != SpvOpTypeStruct)
                continue;
            Port *nested = NEW(module->scratch, Port);
            *nested = *port;
            nested->variable = split.members[k];
            nested->record = inst_arg(port->record, k);
            VEC_PUSH(module->scratch, ports->all, nested);
        }
    }
}
