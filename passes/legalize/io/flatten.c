/* Splits an Input or Output variable into one for each part: a struct into its members, or an array
 * or a matrix into its elements. A per-vertex array stays around each piece.
 *
 *     layout(location = 2) out struct { vec4 a, b; } s;    =>    s_a at location 2, s_b at 3
 *
 * Two stages that matched before must still match, and each is rewritten without seeing the
 * other. So only what both declare decides whether a variable is split, and not whether or how it
 * is used. Transform feedback, an initializer, per-view members and computed indices are known to
 * one stage alone: the pieces inherit them, and where they cannot the pass refuses.
 *
 * Left whole, because the pieces could not keep their locations: whatever holds an array whose
 * length is a specialization constant and, when structs are split, arrays of them. */
#include "passes/legalize/io/flatten.h"

#include "ir/annotation.h"
#include "ir/constant.h"
#include "ir/decorations.h"
#include "ir/grammar.h"
#include "ir/type.h"
#include "rewrite/layout.h"
#include "rewrite/pointers.h"

typedef struct Split {
    Module *module;
    Layouts *layouts;
    const Port *port;
    Inst **pieces; /* the new variables */
} Split;

/* A pointer to the contents, or to the per-vertex array of them while `vertex` is NULL. */
typedef struct View {
    Inst *pointer, *vertex;
} View;

typedef VEC(View) ViewList;

static _Noreturn void refuse_to_flatten(Module *module, const Port *port, const char *reason)
{
    context_fail(module->context, FAILURE_REFUSED, "cannot flatten %s to match the next stage: %s",
                 inst_describe(module, port->variable), reason);
}

/* --- The new variables --- */

static Inst *initializer_part(const Split *s, Inst *whole, uint32_t index)
{
    Inst *part = const_element(s->module, whole, index);
    if (!part)
        refuse_to_flatten(s->module, s->port, "its initializer is computed by specialization");
    return part;
}

static Inst *piece_initializer(const Split *s, uint32_t part, Inst *type)
{
    Module *module = s->module;
    Inst *whole = variable_initializer(s->port->variable);
    if (!whole)
        return NULL;
    if (whole->opcode == SpvOpConstantNull)
        return const_zero(module, type);
    if (!s->port->is_arrayed)
        return initializer_part(s, whole, part);
    uint32_t count = type_element_count(type);
    Inst **parts = NEW_ARRAY(module->scratch, Inst *, count);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = initializer_part(s, initializer_part(s, whole, i), part);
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

/* Gives a piece of a port that transform feedback captures whole its own offset, and returns its
 * end. Vulkan packs the members tightly, each component on a multiple of its size. GLSL also pads
 * a nested struct to its widest component, so where that makes a difference we cannot choose. */
static uint64_t capture_at(const Split *s, Inst *variable, Inst *type, uint64_t next)
{
    Inst *bare = layout_apply(s->layouts, type, LAYOUT_NONE);
    Extent extent = layout_extent(s->layouts, bare, NULL, LAYOUT_SCALAR);
    uint64_t offset = round_up(next, extent.alignment);
    if (type_without_arrays(type)->opcode == SpvOpTypeStruct &&
        (offset != next || extent.size % extent.alignment))
        refuse_to_flatten(s->module, s->port,
                          "drivers may differ on where transform feedback puts its nested struct");
    if (offset > UINT32_MAX)
        refuse_to_flatten(s->module, s->port, "its transform feedback offset is too large");
    decorate_with(s->module, variable, SpvDecorationOffset, (uint32_t)offset);
    return offset + extent.size;
}

/* Nothing is interpolated on its way into a vertex shader or out of a fragment shader. Vulkan lets
 * a member say that it is, but not a variable (VUIDs 06201, 06202). */
static void drop_idle_interpolation(const Split *s, Inst *variable)
{
    static const SpvDecoration interpolations[] = {SpvDecorationFlat, SpvDecorationNoPerspective,
                                                   SpvDecorationCentroid, SpvDecorationSample};
    bool is_input = port_is_input(s->port);
    bool is_forbidden = false;
    bool is_interpolated = false;
    EACH(EntryPoint, entry, s->port->entries) {
        bool is_fragment = entry->model == SpvExecutionModelFragment;
        is_forbidden |= is_input ? entry->model == SpvExecutionModelVertex : is_fragment;
        is_interpolated |= is_input && is_fragment;
    }
    for (size_t i = 0; is_forbidden && i < COUNT_OF(interpolations); i++) {
        if (is_interpolated && has_decoration(variable, interpolations[i]))
            refuse_to_flatten(s->module, s->port,
                              "a vertex shader shares it with a fragment shader's interpolation");
        undecorate(s->module, variable, interpolations[i]);
    }
}

/* All views of a per-view member share one view's locations. */
static uint32_t part_location_count(const Port *port, uint32_t index)
{
    Inst *type = type_element(port->contents, index);
    if (port->record && type_is_array(type) &&
        annotation_find(port->record->members[index].annotations, SpvDecorationPerViewNV))
        type = inst_arg(type, 0);
    uint32_t count = 0;
    type_location_count(type, &count);
    return count;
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

static Inst *add_piece(const Split *s, uint32_t part)
{
    Module *module = s->module;
    const Port *port = s->port;
    Inst *type = type_element(port->contents, part);
    if (port->is_arrayed)
        type = array_like(module, type_pointee(port->variable->type), type, 0);
    Inst *variable = module_add_variable(module, variable_storage(port->variable), type,
                                         piece_initializer(s, part, type));
    copy_annotations(variable, port->variable);
    if (port->record) {
        inherit_from_member(module, variable, port->record, part);
        inst_set_name(module, variable, member_name(s, part));
    }
    return variable;
}

static void add_to_interfaces(const Split *s, Inst *variable)
{
    EACH(EntryPoint, entry, s->port->entries) {
        VEC_PUSH(s->module->arena, entry->interface, variable);
        if (entry->model == SpvExecutionModelFragment && needs_flat(variable))
            decorate(s->module, variable, SpvDecorationFlat);
    }
    drop_idle_interpolation(s, variable);
}

static void add_pieces(const Split *s)
{
    const Port *port = s->port;
    const Inst *record = port->record;
    uint32_t location = 0;
    decoration_value(port->variable, SpvDecorationLocation, &location);
    uint32_t first_offset = 0;
    bool is_captured = decoration_value(port->variable, SpvDecorationOffset, &first_offset);
    uint64_t offset = first_offset;
    for (uint32_t i = 0; i < type_element_count(port->contents); i++) {
        Inst *variable = s->pieces[i] = add_piece(s, i);
        if (is_captured && !(record && type_is_block(record) && member_is_captured(record, i)))
            offset = capture_at(s, variable, type_element(port->contents, i), offset);
        if (record)
            annotation_value(record->members[i].annotations, SpvDecorationLocation, &location);
        decorate_with(s->module, variable, SpvDecorationLocation, location);
        location += part_location_count(port, i);
        add_to_interfaces(s, variable);
    }
}

/* --- The accesses --- */

static _Noreturn void refuse(const Split *s, const Inst *user)
{
    context_fail(s->module->context, FAILURE_REFUSED, "cannot flatten %s, which %s uses whole",
                 inst_describe(s->module, s->port->variable), opcode_name(user->opcode));
}

/* Does `access`, a load or a store of `value`, part by part. Returns what was loaded. */
static Inst *access_parts(const Split *s, Builder *b, const Inst *access, Inst *vertex, Inst *value)
{
    bool over_vertices = s->port->is_arrayed && !vertex;
    Inst *type = over_vertices ? type_pointee(s->port->variable->type) : s->port->contents;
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
        Inst *pointer = build_chain(b, s->pieces[i], &vertex, vertex ? 1 : 0);
        parts[i] = access_like(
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
    uint32_t part;
    if (!const_as_index(inst_arg(chain, next++), &part) ||
        part >= type_element_count(s->port->contents))
        refuse_to_flatten(module, s->port, "an index into it is not a constant within its bounds");
    Inst *variable = s->pieces[part];
    if (!vertex && next == chain->operand_count)
        inst_replace(module, chain, variable);
    else
        rebase_chain(module, chain, variable, vertex, next);
}

static void redirect_use(const Split *s, Use use, Inst *vertex, ViewList *views)
{
    Inst *user = use.user;
    if (inst_derives_pointer(user)) {
        redirect_chain(s, user, vertex, views);
        return;
    }
    if (use.index != 0 || (user->opcode != SpvOpLoad && user->opcode != SpvOpStore))
        refuse(s, user);
    Builder b = builder_before(user);
    if (user->opcode == SpvOpLoad) {
        replace_value(s->module, user, access_parts(s, &b, user, vertex, NULL));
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

/* --- Which ports --- */

/* Splits each port that is chosen, and then each of its pieces that is. */
static void split_ports(Ports *ports, bool (*is_chosen)(Module *module, const Port *port))
{
    Module *module = ports->module;
    Layouts layouts = layouts_new(module);
    for (uint32_t i = 0; i < ports->all.count; i++) {
        const Port *port = ports->all.items[i];
        if (!is_chosen(module, port))
            continue;
        uint32_t count = type_element_count(port->contents);
        Split split = {module, &layouts, port, NEW_ARRAY(module->scratch, Inst *, count)};
        add_pieces(&split);
        redirect_accesses(&split);
        for (uint32_t k = 0; k < count; k++) {
            Port *piece = NEW(module->scratch, Port);
            *piece = *port;
            piece->variable = split.pieces[k];
            piece->contents = type_element(port->contents, k);
            piece->record = piece->contents->opcode == SpvOpTypeStruct ? piece->contents : NULL;
            VEC_PUSH(module->scratch, ports->all, piece);
        }
    }
}

static bool has_parts_with_locations(const Port *port)
{
    uint32_t locations;
    return port->contents && type_element_count(port->contents) &&
           type_location_count(port->contents, &locations) &&
           !interface_has_decoration(port->variable, SpvDecorationBuiltIn) &&
           !interface_has_decoration(port->variable, SpvDecorationPerTaskNV);
}

static bool is_struct_to_split(Module *module, const Port *port)
{
    /* A mesh shader holds a per-view struct in an array of views, which cannot be split. The next
     * stage sees one view, so a plain struct, and would split it. */
    const Inst *variable = port->variable;
    if (has_decoration(variable, SpvDecorationPerViewNV) &&
        type_without_arrays(type_pointee(variable->type))->opcode == SpvOpTypeStruct)
        refuse_to_flatten(module, port, "it holds a struct for each view");
    return port->record && has_parts_with_locations(port);
}

static bool is_array_or_matrix(const Inst *type)
{
    return type->opcode == SpvOpTypeArray || type->opcode == SpvOpTypeMatrix;
}

static bool is_array_to_split(Module *module, const Port *port)
{
    const Inst *variable = port->variable;
    if (!has_parts_with_locations(port) || !is_array_or_matrix(port->contents))
        return false;
    /* The members' own locations could not tell one element from the next. */
    const Inst *inside = type_without_arrays(port->contents);
    for (uint32_t i = 0; inside->opcode == SpvOpTypeStruct && i < inside->operand_count; i++) {
        if (annotation_find(inside->members[i].annotations, SpvDecorationLocation))
            return false;
        if (member_is_captured(inside, i))
            refuse_to_flatten(module, port, "transform feedback gives each block its own buffer");
    }
    /* An array of views is no array to the next stage. */
    bool is_per_view = has_decoration(variable, SpvDecorationPerViewNV);
    if (is_per_view ? is_array_or_matrix(inst_arg(port->contents, 0))
                    : interface_has_decoration(variable, SpvDecorationPerViewNV))
        refuse_to_flatten(module, port, "it holds an array for each view");
    return !is_per_view;
}

void flatten_ports(Ports *ports)
{
    split_ports(ports, is_struct_to_split);
}

void scalarize_ports(Ports *ports)
{
    split_ports(ports, is_array_to_split);
}
