/* --wrap-cbuffer-elements: a Uniform variable must hold a Block, or an array of them (VUIDs
 * 06807, 06676), and no Block may be inside another. Other contents become the one member of a
 * new Block, with the target's rule filling in for missing layout:
 *
 *     uniform vec4 tint;  tint    =>    uniform Block { vec4 inner; } tint;  tint.inner
 *
 * Booleans and opaque types have no size in a buffer, and are refused. */
#include "ir/annotation.h"
#include "passes/legalize/layout/layout_passes.h"
#include "rewrite/retype.h"

typedef struct Wrapper {
    const Options *options;
    bool metal;
    Map nested;  /* the types inside some Block */
    Map holders; /* the types that have a Block inside */
    Map blocks;  /* by contents */
} Wrapper;

/* The policy: whether contents that are no legal block get a wrapper, or just become a Block. */
static bool needs_wrapper(const Wrapper *wrapper, const Inst *contents)
{
    return !wrapper->metal || contents->opcode != SpvOpTypeStruct || type_is_block(contents);
}

bool wrap_cbuffer_elements_accepts(const char *argument)
{
    return !strcmp(argument, "all") || !strcmp(argument, "metal");
}

/* Notes the parts of `type` as nested, and itself if a Block is among them. */
static void find_nested_blocks(Wrapper *wrapper, Inst *type)
{
    for (uint32_t i = 0; i < type_part_count(type); i++) {
        Inst *part = inst_arg(type, i);
        if (type_is_aggregate(part) && map_add(&wrapper->nested, part))
            find_nested_blocks(wrapper, part);
        if (type_is_block(part) || map_get(&wrapper->holders, part))
            map_add(&wrapper->holders, type);
    }
}

static bool carries_layout(const Inst *type)
{
    return type_is_array(type) ? type->array_stride
                               : type_is_block(type) || (type->flags & STRUCT_EXPLICIT_LAYOUT);
}

static bool is_descriptor_array(const Inst *type)
{
    if (!type_is_array(type) || type->array_stride)
        return false;
    return type->opcode == SpvOpTypeRuntimeArray || carries_layout(inst_arg(type, 0));
}

static const char *refusal(Inst *type, Inst *contents)
{
    if (contents->contents & (CONTAINS_HANDLE | CONTAINS_OTHER | CONTAINS_LOGICAL_POINTER))
        return "it holds an opaque type";
    if (contents->contents & CONTAINS_BOOL)
        return "it holds a boolean, which has no size in a buffer";
    for (; type_is_array(type) && !type->array_stride; type = inst_arg(type, 0)) {
        if (is_descriptor_array(inst_arg(type, 0)))
            return "it is a multidimensional array of descriptors";
    }
    return NULL;
}

static const char *name_of(Context *context, const Inst *type)
{
    if (inst_name(type))
        return inst_name(type);
    switch (type->opcode) {
    case SpvOpTypeInt:
        return type_is_signed(type) ? "int" : "uint";
    case SpvOpTypeFloat:
        return "float";
    case SpvOpTypeVector:
        return context_format(context, "%s%u", name_of(context, inst_arg(type, 0)),
                              type_lanes(type));
    case SpvOpTypeMatrix:
        return context_format(context, "%sx%u", name_of(context, inst_arg(type, 0)),
                              type_element_count(type));
    case SpvOpTypeStruct:
        return "struct";
    default:
        return type_is_array(type) ? "array" : "pointer";
    }
}

static Inst *lay_out(Retype *r, SpvStorageClass storage, Inst *block)
{
    const Wrapper *wrapper = r->data;
    return layout_apply(&r->layouts, block, target_layout_rule(wrapper->options, storage, block));
}

static Inst *wrap(Retype *r, Inst *contents)
{
    Module *module = r->module;
    Inst *block = type_struct(module, &contents, 1);
    block->flags |= STRUCT_BLOCK;
    inst_set_name(
        module, block,
        context_format(module->context, "wrapper_%s", name_of(module->context, contents)));
    annotation_set_name(module, &block->members[0].annotations, "inner");
    block = lay_out(r, SpvStorageClassUniform, block);
    retype_box(r, block);
    return block;
}

/* A copy, since the struct may be nested in another too. */
static Inst *mark_as_block(Retype *r, Inst *contents)
{
    Inst **members = NEW_ARRAY(r->module->scratch, Inst *, contents->operand_count);
    for (uint32_t i = 0; i < contents->operand_count; i++)
        members[i] = inst_arg(contents, i);
    Inst *block = type_struct_like(r->module, contents, members);
    block->flags |= STRUCT_BLOCK;
    return lay_out(r, SpvStorageClassUniform, block);
}

static Inst *block_for(Retype *r, Inst *contents)
{
    Wrapper *wrapper = r->data;
    if (!map_get(&wrapper->blocks, contents))
        map_put(&wrapper->blocks, contents,
                needs_wrapper(wrapper, contents) ? wrap(r, contents) : mark_as_block(r, contents));
    return map_get(&wrapper->blocks, contents);
}

/* Not even a value's type may have a Block inside a Block. */
static Inst *value_type(Retype *r, Inst *type)
{
    const Wrapper *wrapper = r->data;
    bool is_illegal = map_get(&wrapper->holders, type) ||
                      (type_is_block(type) && map_get(&wrapper->nested, type));
    return is_illegal ? layout_apply(&r->layouts, type, LAYOUT_NONE) : type;
}

static Inst *memory_type(Retype *r, const Inst *origin, SpvStorageClass storage, Inst *type)
{
    const Wrapper *wrapper = r->data;
    if (!storage_needs_layout(r->module, storage, type))
        return storage_is_interface(storage) ? type : value_type(r, type);
    bool is_array = is_buffer_array(storage, type) ||
                    (storage == SpvStorageClassUniform && is_descriptor_array(type));
    Inst *contents = is_array ? inst_arg(type, 0) : type;
    bool is_uniform = storage == SpvStorageClassUniform && !(contents->flags & STRUCT_BUFFER_BLOCK);
    Inst *block = contents;
    if (is_uniform && origin->opcode == SpvOpVariable &&
        (!type_is_block(contents) || map_get(&wrapper->nested, contents))) {
        if (refusal(type, contents))
            context_fail(r->module->context, FAILURE_REFUSED, "cannot make a block of %s: %s",
                         inst_describe(r->module, origin), refusal(type, contents));
        block = block_for(r, contents);
    } else if (map_get(&wrapper->holders, contents)) {
        block = lay_out(r, storage, contents);
    }
    return is_array ? type_with_parts(r->module, type, &block) : block;
}

void wrap_cbuffer_elements(const PassRun *run)
{
    static const RetypePolicy policy = {.memory = memory_type, .value = value_type};
    Map empty = {.arena = run->module->scratch};
    Wrapper wrapper = {run->options, run->argument && !strcmp(run->argument, "metal"), empty, empty,
                       empty};
    EACH_GLOBAL(type, run->module) {
        if (type->opcode == SpvOpTypeStruct && type_is_block(type))
            find_nested_blocks(&wrapper, type);
    }
    retype_module(run->module, &policy, &wrapper);
}
