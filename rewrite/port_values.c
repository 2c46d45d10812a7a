/* Takes ports out of the code. Input and Output pointers are no valid arguments, so an input
 * becomes a value, and an output a Private variable (its "shadow"):
 *
 *     load chain(input, 2)    =>    extract(value, 2)
 *     store output, x         =>    store shadow, x
 *
 * Both get "plain" types, since Block and BuiltIn are invalid outside an interface. Recursion
 * over a port's type is bounded, because type_location_count has accepted it. */
#include "rewrite/ports.h"

#include "analysis/pointers.h"
#include "ir/annotation.h"
#include "ir/constant.h"
#include "ir/decorations.h"
#include "ir/type.h"
#include "rewrite/pointers.h"
#include "rewrite/retype.h"

static bool member_is_plain(const Member *member)
{
    for (const Annotation *a = member->annotations; a; a = a->next) {
        if (a->decoration != ANNOTATION_NAME && a->decoration != SpvDecorationRelaxedPrecision)
            return false;
    }
    return !member->has_offset;
}

static Inst *plain_struct(Ports *ports, Inst *type)
{
    Module *module = ports->module;
    Inst **members = NEW_ARRAY(module->scratch, Inst *, type->operand_count);
    bool is_plain = !(type->flags & STRUCT_BLOCK);
    for (uint32_t i = 0; i < type->operand_count; i++) {
        members[i] = plain_type(ports, inst_arg(type, i));
        is_plain &= members[i] == inst_arg(type, i) && member_is_plain(&type->members[i]);
    }
    if (is_plain)
        return type;
    Inst *plain = type_struct(module, members, type->operand_count);
    if (inst_name(type))
        inst_set_name(module, plain, context_format(module->context, "%s_value", inst_name(type)));
    for (uint32_t i = 0; i < type->operand_count; i++) {
        const Annotation *old = type->members[i].annotations;
        const Annotation **list = &plain->members[i].annotations;
        annotation_set_name(module, list, annotation_name(old));
        if (annotation_find(old, SpvDecorationRelaxedPrecision))
            annotation_set(module, list, SpvDecorationRelaxedPrecision, NULL, 0);
    }
    return plain;
}

Inst *plain_type(Ports *ports, Inst *type)
{
    if (type->opcode == SpvOpTypeArray)
        return type_array(ports->module, plain_type(ports, inst_arg(type, 0)), inst_arg(type, 1),
                          0);
    if (type->opcode != SpvOpTypeStruct)
        return type;
    if (!map_get(&ports->plain_types, type))
        map_put(&ports->plain_types, type, plain_struct(ports, type));
    return map_get(&ports->plain_types, type);
}

/* --- SampleMask --- */

bool port_is_mask_word(const Port *port)
{
    uint32_t builtin;
    Inst *type = type_pointee(port->variable->type);
    if (type->opcode == SpvOpTypeArray && type_element_count(type) == 1)
        type = inst_arg(type, 0);
    return decoration_value(port->variable, SpvDecorationBuiltIn, &builtin) &&
           builtin == SpvBuiltInSampleMask && type->opcode == SpvOpTypeInt &&
           type_width(type) == 32;
}

static Inst *first_word_pointer(Builder *b, Builtin mask)
{
    Inst *pointer = build_part_pointer(b, mask);
    return type_is_array(type_pointee(pointer->type)) ? build_member_chain(b, pointer, 0) : pointer;
}

Inst *load_mask_word(Builder *b, Builtin mask)
{
    return build_to_u32(b, build_load(b, first_word_pointer(b, mask)));
}

void store_mask_word(Builder *b, Builtin mask, Inst *word)
{
    Inst *pointer = first_word_pointer(b, mask);
    build_store(b, pointer, convert_value(b, word, type_pointee(pointer->type)));
}

static Inst *mask_from_word(Builder *b, Inst *word, Inst *type)
{
    word = convert_value(b, word, type_without_arrays(type));
    return type_is_array(type) ? build1(b, SpvOpCompositeConstruct, type, word) : word;
}

/* --- Moving accesses --- */

static void mend_access(Inst *access, const Inst *pointer)
{
    Inst *held = type_pointee(pointer->type);
    Builder b = builder_before(access);
    if (access->opcode == SpvOpStore) {
        inst_set_arg(access, 1, convert_value(&b, inst_arg(access, 1), held));
    } else if (access->opcode == SpvOpLoad && access->type != held) {
        Inst *loaded = access_like(b.module, build_load(&b, inst_arg(access, 0)), access);
        replace_value(b.module, access, convert_value(&b, loaded, access->type));
    }
}

/* Points a use at `home`, which holds the plain type, and mends all that derives from it. */
static void move_use(Ports *ports, Use first, Inst *home)
{
    Module *module = ports->module;
    UseList work = {0};
    inst_set_arg(first.user, first.index, home);
    VEC_PUSH(module->scratch, work, first);
    while (work.count) {
        Use use = VEC_POP(work);
        Inst *user = use.user;
        if (!type_is_pointer(user->type)) {
            mend_access(user, inst_arg(user, use.index));
            continue;
        }
        user->type = type_pointer(module, variable_storage(home),
                                  plain_type(ports, type_pointee(user->type)));
        EACH_USE(next, user)
            VEC_PUSH(module->scratch, work, ((Use){next->user, use_index(next)}));
    }
}

void shadow_output(Ports *ports, Port *port)
{
    Module *module = ports->module;
    Inst *variable = port->variable;
    UseList uses = uses_in_code(module, variable);
    if (!uses.count)
        return;
    Inst *type = plain_type(ports, type_pointee(variable->type));
    Inst *initializer = variable_initializer(variable);
    if (initializer)
        initializer = convert_value(&(Builder){.module = module}, initializer, type);
    port->shadow = module_add_variable(module, SpvStorageClassPrivate, type, initializer);
    port->shadow->flags |= variable->flags & INST_RELAXED_PRECISION;
    if (inst_name(variable))
        inst_set_name(module, port->shadow,
                      context_format(module->context, "%s_shadow", inst_name(variable)));
    while (uses.count)
        move_use(ports, VEC_POP(uses), port->shadow);
}

static void replace_load(Inst *load, Inst *value)
{
    Builder b = builder_before(load);
    value = convert_value(&b, value, load->type);
    if (load->flags & INST_NON_UNIFORM) /* a property of this use, not of the input */
        inst_rewrite(b.module, load, SpvOpCopyObject, ARGS(ID(value)));
    else
        inst_replace(b.module, load, value);
}

static void replace_chain(Ports *ports, Inst *chain, Inst *value)
{
    Arg *args = NEW_ARRAY(ports->module->scratch, Arg, chain->operand_count);
    args[0] = ID(value);
    for (uint32_t i = 1; i < chain->operand_count; i++)
        args[i] = LIT((uint32_t)const_bits(inst_arg(chain, i)));
    Inst *type = plain_type(ports, type_pointee(chain->type));
    EACH_USE(use, chain) {
        Inst *load = use->user;
        Builder b = builder_before(load);
        if (load->type == type)
            inst_rewrite(b.module, load, SpvOpCompositeExtract, args, chain->operand_count);
        else
            replace_load(load, build(&b, SpvOpCompositeExtract, type, args, chain->operand_count));
    }
    inst_delete(ports->module, chain);
}

/* An input inside one function. */
typedef struct Arrival {
    Inst *value;
    Inst *copy; /* a local variable, once an index is dynamic */
} Arrival;

static Arrival *arrive(Ports *ports, const Port *port, Threader *threader, Function *function)
{
    Module *module = ports->module;
    Inst *type = plain_type(ports, type_pointee(port->variable->type));
    bool is_mask = port_is_mask_word(port);
    Arrival *arrival = NEW(module->scratch, Arrival);
    arrival->value =
        thread_value(threader, function, port->variable, is_mask ? type_u32(module) : type);
    if (is_mask) {
        Builder b = builder_after(arrival->value);
        arrival->value = mask_from_word(&b, arrival->value, type);
    }
    return arrival;
}

static Inst *local_copy(Arrival *arrival, Function *function)
{
    if (!arrival->copy) {
        arrival->copy = function_add_variable(function, arrival->value->type, NULL);
        Builder b = builder_after(arrival->value);
        build_store(&b, arrival->copy, arrival->value);
    }
    return arrival->copy;
}

void thread_input(Ports *ports, Port *port, Threader *threader)
{
    Map arrivals = {.arena = ports->module->scratch};
    UseList uses = uses_in_code(ports->module, port->variable);
    while (uses.count) {
        Use use = VEC_POP(uses);
        Function *function = use.user->block->function;
        if (!map_get(&arrivals, function))
            map_put(&arrivals, function, arrive(ports, port, threader, function));
        Arrival *arrival = map_get(&arrivals, function);
        if (use.user->opcode == SpvOpLoad)
            replace_load(use.user, arrival->value);
        else if (inst_is_access_chain(use.user) && use.user->operand_count > 1 &&
                 chain_is_static(use.user) && is_only_loaded(use.user))
            replace_chain(ports, use.user, arrival->value);
        else
            move_use(ports, use, local_copy(arrival, function));
    }
}
