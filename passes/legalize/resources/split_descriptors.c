/* --descriptor-scalar-replacement: an array or struct of descriptors becomes a variable for each
 * part that is used. Indices must be constants, and the whole may not be passed to a function.
 *
 *     textures[3] at binding 4;  textures[2]    =>    "textures[2]" at binding 6
 *
 * The parts take consecutive bindings from the variable's own, each as many as it has
 * descriptors, so that the numbers do not depend on which are used. */
#include "analysis/pointers.h"
#include "ir/annotation.h"
#include "ir/constant.h"
#include "ir/decorations.h"
#include "ir/image.h"
#include "passes/legalize/resources/resources_passes.h"
#include "rewrite/interface.h"
#include "rewrite/pointers.h"
#include "rewrite/retype.h"

#define MAX_NEW_VARIABLES 65535 /* the specification's limit on global variables */

typedef struct Part {
    Inst *variable;
    const Inst *whole;
    uint32_t index;
} Part;

typedef struct Splitter {
    Module *module;
    uint32_t kinds;
    InstList variables; /* to be split */
    VEC(Part) made;     /* each after the part that it came from */
    Map parts;          /* by variable and index */
    Map first_bindings; /* a struct's, by member, and then its total */
} Splitter;

/* An array or struct with layout is data, not descriptors. */
static bool is_struct_of_descriptors(const Inst *type)
{
    return type->opcode == SpvOpTypeStruct && !type_is_block(type) &&
           !(type->flags & STRUCT_EXPLICIT_LAYOUT);
}

/* An array of structs is of both kinds, since its structs cannot be split while it stands. */
static uint32_t kind_of(const Inst *type)
{
    if (type->opcode != SpvOpTypeArray || type->array_stride || !type_element_count(type))
        return is_struct_of_descriptors(type) ? SPLIT_DESCRIPTOR_STRUCTS : 0;
    return is_struct_of_descriptors(type_without_arrays(inst_arg(type, 0)))
               ? SPLIT_DESCRIPTOR_ARRAYS | SPLIT_DESCRIPTOR_STRUCTS
               : SPLIT_DESCRIPTOR_ARRAYS;
}

/* A graph takes an array of tensors as one input or output. */
static bool feeds_a_graph(const Inst *variable)
{
    EACH_USE(use, variable) {
        if (use->user->opcode == SpvOpGraphEntryPointARM)
            return true;
    }
    return false;
}

static void consider(Splitter *s, Inst *variable)
{
    Binding binding;
    if (variable_binding(variable, &binding) &&
        (kind_of(type_pointee(variable->type)) & s->kinds) && !feeds_a_graph(variable))
        VEC_PUSH(s->module->scratch, s->variables, variable);
}

static _Noreturn void refuse(const Splitter *s, const Inst *variable, const char *reason)
{
    context_fail(s->module->context, FAILURE_REFUSED, "cannot split %s: %s",
                 inst_describe(s->module, variable), reason);
}

/* The bindings that the parts before `index` take, up to 2^32. */
static uint64_t bindings_before(Splitter *s, const Inst *type, uint32_t index);

static uint64_t binding_count(Splitter *s, const Inst *type)
{
    uint64_t count = kind_of(type) ? bindings_before(s, type, type_element_count(type)) : 1;
    return count > UINT32_MAX ? (uint64_t)UINT32_MAX + 1 : count;
}

static uint64_t bindings_before(Splitter *s, const Inst *type, uint32_t index)
{
    if (type_is_array(type))
        return binding_count(s, inst_arg(type, 0)) * index;
    uint64_t *sums = map_get(&s->first_bindings, type);
    if (!sums) {
        sums = NEW_ARRAY(s->module->scratch, uint64_t, type->operand_count + 1);
        for (uint32_t i = 0; i < type->operand_count; i++)
            sums[i + 1] = sums[i] + binding_count(s, inst_arg(type, i));
        map_put(&s->first_bindings, type, sums);
    }
    return sums[index];
}

static void name_part(Module *module, Inst *part, const Inst *whole, uint32_t index)
{
    const Inst *type = type_pointee(whole->type);
    const char *name = inst_name(whole);
    if (!name)
        return;
    if (type_is_array(type))
        name = context_format(module->context, "%s[%u]", name, index);
    else if (annotation_name(type->members[index].annotations))
        name = context_format(module->context, "%s.%s", name,
                              annotation_name(type->members[index].annotations));
    else
        name = context_format(module->context, "%s.%u", name, index);
    inst_set_name(module, part, name);
}

static Inst *part_of(Splitter *s, Inst *whole, uint32_t index)
{
    Inst *part = map_get2(&s->parts, whole, index);
    if (part)
        return part;
    const Inst *type = type_pointee(whole->type);
    uint32_t first = 0;
    decoration_value(whole, SpvDecorationBinding, &first);
    uint64_t before = bindings_before(s, type, index);
    uint64_t binding = first + before;
    if (binding > UINT32_MAX || s->parts.count == MAX_NEW_VARIABLES)
        refuse(s, whole, "it has too many descriptors");
    part = module_add_variable(s->module, variable_storage(whole), type_element(type, index), NULL);
    copy_annotations(part, whole);
    const Annotation *own = type_is_array(type) ? NULL : type->members[index].annotations;
    for (; own; own = own->next) {
        if (own->decoration != ANNOTATION_NAME && !has_decoration(part, own->decoration))
            annotation_add(s->module, &part->annotations, own);
    }
    decorate_with(s->module, part, SpvDecorationBinding, (uint32_t)binding);
    uint32_t attachment = 0; /* an array reads consecutive attachments */
    if (type_is_array(type) &&
        decoration_value(whole, SpvDecorationInputAttachmentIndex, &attachment))
        decorate_with(s->module, part, SpvDecorationInputAttachmentIndex,
                      attachment + (uint32_t)before);
    name_part(s->module, part, whole, index);
    map_put2(&s->parts, whole, index, part);
    VEC_PUSH(s->module->scratch, s->made, ((Part){part, whole, index}));
    consider(s, part);
    return part;
}

/* Makes a chain or an extract start one level further down. */
static void shorten(Module *module, Inst *access, Inst *part)
{
    if (access->operand_count == 2) {
        replace_value(module, access, part);
        return;
    }
    inst_set_arg(access, 0, part);
    inst_remove_operand(access, 1);
}

static void split_chain(Splitter *s, Inst *variable, Inst *chain)
{
    uint32_t index = 0;
    if (!const_as_index(inst_arg(chain, 1), &index))
        refuse(s, variable, "it is indexed by a value that is not constant");
    if (index >= type_element_count(type_pointee(variable->type)))
        refuse(s, variable, "it is indexed out of bounds");
    shorten(s->module, chain, part_of(s, variable, index));
}

static Inst *load_part(Splitter *s, Inst *variable, uint32_t index, Inst *load)
{
    Builder b = builder_before(load);
    return access_like(s->module, build_load(&b, part_of(s, variable, index)), load);
}

static void split_load(Splitter *s, Inst *variable, Inst *load)
{
    Builder b = builder_before(load);
    EACH_USE(use, load) {
        Inst *user = use->user;
        if (user->opcode == SpvOpCompositeExtract)
            shorten(s->module, user, load_part(s, variable, inst_literal(user, 1), load));
    }
    if (!load->uses) {
        inst_delete(s->module, load);
        return;
    }
    InstList parts = {0};
    for (uint32_t i = 0; i < type_element_count(load->type); i++)
        VEC_PUSH(s->module->scratch, parts, load_part(s, variable, i, load));
    inst_replace(s->module, load,
                 build_list(&b, SpvOpCompositeConstruct, load->type, parts.items, parts.count));
}

static void split_variable(Splitter *s, Inst *variable)
{
    while (variable->uses) {
        Inst *user = variable->uses->user;
        if (inst_is_access_chain(user) && user->operand_count > 1)
            split_chain(s, variable, user);
        else if (inst_derives_pointer(user))
            inst_replace(s->module, user, variable);
        else if (user->opcode == SpvOpLoad)
            split_load(s, variable, user);
        else
            refuse(s, variable, "it is used whole; inline the functions that take it first");
    }
    inst_delete(s->module, variable);
}

/* An array of buffers names the array of their counters. Once that is split too, each buffer names
 * its own counter, or none if the code never uses that one. */
static void pair_with_counters(const Splitter *s)
{
    Module *module = s->module;
    for (uint32_t i = 0; i < s->made.count; i++) {
        Part part = s->made.items[i];
        const Annotation *old =
            annotation_find(part.whole->annotations, SpvDecorationCounterBuffer);
        Inst *counters = old && old->opcode == SpvOpDecorateId ? inst_arg(old->ids, 0) : NULL;
        if (counters && !inst_is_dead(counters))
            continue;
        undecorate(module, part.variable, SpvDecorationCounterBuffer);
        Inst *counter = counters ? map_get2(&s->parts, counters, part.index) : NULL;
        if (!counter)
            continue;
        Annotation own = *old;
        own.ids = inst_create_weak(module, old->ids->opcode, NULL, 1);
        inst_set_arg(own.ids, 0, counter);
        annotation_add(module, &part.variable->annotations, &own);
    }
}

void split_descriptors(Module *module, uint32_t kinds)
{
    Map empty = {.arena = module->scratch};
    Splitter s = {module, kinds, .parts = empty, .first_bindings = empty};
    EACH_GLOBAL(inst, module) {
        if (inst->opcode == SpvOpVariable)
            consider(&s, inst);
    }
    if (!s.variables.count)
        return;
    while (s.variables.count)
        split_variable(&s, VEC_POP(s.variables));
    pair_with_counters(&s);
    EACH_FUNCTION(function, module)
        keep_handles_local(function);
    module_update_interfaces(module);
    release_old_types(module);
}
