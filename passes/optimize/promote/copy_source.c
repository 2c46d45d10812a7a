/* Follows a stored value back to the memory that it was loaded from, through the extracts,
 * constructs and logical copies that change its layout on the way.
 *
 * If only some members of each element were copied, a load of one of those still has a source:
 *
 *     copy = {{in[0].a, 0}, {in[1].a, 0}};  copy[i].a      =>      in[i].a
 *
 * Buffers and Workgroup memory can change, so nothing may write or synchronize between the loads of
 * the original and the last load of the copy. */
#include "passes/optimize/promote/copy_source.h"

#include "ir/cfg.h"
#include "ir/traits.h"
#include "ir/type.h"

enum {
    MAX_STEPS = 4096,                 /* instructions looked at, in each search for one variable */
    MAX_STEPS_FOR_LEGALITY = 1 << 18, /* enough for the longest OpCompositeConstruct */
    MAX_DISTANCE = 256,               /* between a store and a load in one block */
};

typedef struct Finder {
    Optimizer *o;
    Module *module;
    const Inst *store, *load; /* the load whose source is being sought */
    uint32_t steps_left;
    bool may_change;   /* some source is in such memory */
    Walk before_store; /* once that is so: the instructions after which memory stays as it is */
} Finder;

static bool add_index(Source *source, Arg index)
{
    if (source->count == MAX_SOURCE_INDICES)
        return false;
    if (index.def && const_as_index(index.def, &index.literal))
        index.def = NULL;
    source->indices[source->count++] = index;
    return true;
}

/* Appends the indices that lead from a pointer's root to it. */
/* NOLINTNEXTLINE(misc-no-recursion): `depth` bounds it */
static Inst *add_chain(Source *source, Inst *pointer, uint32_t depth)
{
    if (!inst_is_access_chain(pointer))
        return pointer;
    Inst *root =
        depth < MAX_SOURCE_INDICES ? add_chain(source, inst_arg(pointer, 0), depth + 1) : NULL;
    source->non_uniform |= (pointer->flags & INST_NON_UNIFORM) != 0;
    for (uint32_t i = 1; root && i < pointer->operand_count; i++) {
        if (!add_index(source, ID(inst_arg(pointer, i))))
            return NULL;
    }
    return root;
}

static Inst *index_value(Module *module, Arg index)
{
    return index.def ? index.def : const_u32(module, index.literal);
}

static Inst *source_type(Module *module, const Source *source)
{
    Inst *type = type_pointee(source->variable->type);
    for (uint32_t i = 0; type && i < source->count; i++)
        type = type_element_at(type, index_value(module, source->indices[i]));
    return type;
}

static bool is_element_of(const Source *element, const Source *whole, uint32_t index)
{
    if (element->variable != whole->variable || element->count != whole->count + 1)
        return false;
    for (uint32_t i = 0; i < element->count; i++) {
        Arg expected = i < whole->count ? whole->indices[i] : LIT(index);
        if (element->indices[i].def != expected.def ||
            (!expected.def && element->indices[i].literal != expected.literal))
            return false;
    }
    return true;
}

static bool is_shared_memory(SpvStorageClass storage)
{
    return storage == SpvStorageClassStorageBuffer || storage == SpvStorageClassUniform ||
           storage == SpvStorageClassWorkgroup;
}

/* Whether it may change a buffer or Workgroup memory, or show what another invocation has written.
 */
static bool disturbs_memory(const Finder *f, const Inst *inst)
{
    if (inst->opcode == SpvOpLoad)
        return !access_is_plain(&f->o->survey, inst);
    if (inst->opcode != SpvOpStore)
        return inst->next && (inst_traits(inst) & TRAIT_WRITES);
    SpvStorageClass storage = type_storage(inst_arg(inst, 0)->type);
    return storage != SpvStorageClassFunction && storage != SpvStorageClassPrivate &&
           storage != SpvStorageClassOutput;
}

static bool lasts_until_store(Finder *f, const Inst *load)
{
    if (!is_shared_memory(type_storage(inst_arg(load, 0)->type)))
        return false;
    if (!f->may_change) {
        f->may_change = true;
        f->before_store = walk_begin(f->module);
        Inst *inst = f->store->prev;
        for (uint32_t i = 0; inst && i < MAX_STEPS && !disturbs_memory(f, inst); i++) {
            walk_mark(f->before_store, inst);
            inst = inst->prev;
        }
    }
    return walk_has(f->before_store, load);
}

/* Whether memory stays as it is on all paths from the store to the loads. In structured order these
 * lie between them, and in the rest of any loop that holds a load but not the store. */
static bool lasts_until_loads(const Finder *f, const AccessList *accesses)
{
    const Block *home = f->store->block;
    Walk is_load = walk_begin(f->module);
    uint32_t loads_left = accesses->count - 1, loops_end = 0, steps_left = MAX_STEPS;
    EACH(Operand, use, *accesses) {
        const Block *block = use->user->block;
        if (!block->reachable || !block_dominates(home, block))
            return false;
        walk_mark(is_load, use->user);
    }
    for (uint32_t at = home->order; loads_left || at < loops_end; at++) {
        if (at == home->function->order.count) /* a load comes before the store */
            return false;
        const Block *block = home->function->order.items[at];
        for (const Inst *inst = block == home ? f->store->next : block->first;
             inst && (loads_left || at < loops_end); inst = inst->next) {
            if (!steps_left-- || disturbs_memory(f, inst))
                return false;
            if (!walk_has(is_load, inst))
                continue;
            loads_left--;
            for (const Block *loop = innermost_loop(block); loop && loop->order > home->order;
                 loop = loop->loop)
                loops_end = loop->merge->order > loops_end ? loop->merge->order : loops_end;
        }
    }
    return true;
}

/* NOLINTBEGIN(misc-no-recursion): `depth` bounds it */
static bool find_source(Finder *f, Inst *value, Source *source, uint32_t depth);

static bool find_source_of_parts(Finder *f, const Inst *construct, Source *source, uint32_t depth)
{
    if (!construct->operand_count ||
        construct->operand_count != type_element_count(construct->type) ||
        !find_source(f, inst_arg(construct, 0), source, depth) || !source->count)
        return false;
    Source element = *source;
    source->count--;
    for (uint32_t i = 0; i < construct->operand_count; i++) {
        if ((i && !find_source(f, inst_arg(construct, i), &element, depth)) ||
            !is_element_of(&element, source, i))
            return false;
    }
    const Inst *type = source_type(f->module, source);
    return type && type->opcode == construct->type->opcode &&
           type_element_count(type) == construct->operand_count;
}

static bool find_source(Finder *f, Inst *value, Source *source, uint32_t depth)
{
    if (depth++ == MAX_SOURCE_INDICES || !f->steps_left)
        return false;
    f->steps_left--;
    switch (value->opcode) {
    case SpvOpLoad:
        source->count = 0;
        source->non_uniform = false;
        source->variable = add_chain(source, inst_arg(value, 0), 0);
        return source->variable && source->variable->opcode == SpvOpVariable &&
               access_is_plain(&f->o->survey, value) &&
               (memory_is_constant(source->variable, variable_storage(source->variable)) ||
                lasts_until_store(f, value));
    case OP_IMAGE_CAST:
    case SpvOpCopyLogical:
    case SpvOpCopyObject:
        return find_source(f, inst_arg(value, 0), source, depth);
    case SpvOpCompositeConstruct:
        return find_source_of_parts(f, value, source, depth);
    case SpvOpCompositeExtract:
        if (!find_source(f, inst_arg(value, 0), source, depth))
            return false;
        for (uint32_t i = 1; i < value->operand_count; i++) {
            if (!add_index(source, LIT(inst_literal(value, i))))
                return false;
        }
        return true;
    default:
        return false;
    }
}
/* NOLINTEND(misc-no-recursion) */

/* Like always_precedes, but by a short search: that one's numbers would take the place of the notes
 * of `before_store`, and would not outlast the pointers that each variable's rewriting adds. */
static bool comes_before(const Inst *store, const Inst *load)
{
    if (store->block != load->block)
        return block_dominates(store->block, load->block);
    const Inst *inst = store;
    for (uint32_t i = 0; inst && inst != load && i < MAX_DISTANCE; i++)
        inst = inst->next;
    return inst == load;
}

/* Whether the source's own indices are still at hand at the load, and as uniform as they were. */
static bool keeps_indices(const Source *source, const Inst *store, const Inst *load)
{
    const Block *loop = innermost_loop(store->block);
    for (uint32_t i = 0; i < source->count; i++) {
        if (source->indices[i].def)
            return comes_before(store, load) && (!loop || construct_contains(loop, load->block));
    }
    return true;
}

/* Any index may go into a copy, but only a uniform one into push constants or an array of blocks.
 */
static bool wants_uniform_index(const Inst *variable, uint32_t position)
{
    SpvStorageClass storage = variable_storage(variable);
    return storage == SpvStorageClassPushConstant ||
           ((storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer) &&
            position == 0);
}

/* Appends the indices of `path` from `step` on. */
static bool follow_path(Source *source, const Source *path, uint32_t step)
{
    for (; step < path->count; step++) {
        Arg index = path->indices[step];
        if ((index.def && wants_uniform_index(source->variable, source->count)) ||
            !add_index(source, index))
            return false;
    }
    source->non_uniform |= path->non_uniform;
    return true;
}

/* The one position at which `other` differs from `first`, if that has 0 there and `other` has
 * `index`. Else MAX_SOURCE_INDICES. */
static uint32_t counting_position(const Source *first, const Source *other, uint32_t index)
{
    uint32_t position = MAX_SOURCE_INDICES;
    if (first->variable != other->variable || first->count != other->count)
        return MAX_SOURCE_INDICES;
    for (uint32_t i = 0; i < first->count; i++) {
        Arg a = first->indices[i], b = other->indices[i];
        if (a.def == b.def && (a.def || a.literal == b.literal))
            continue;
        if (position != MAX_SOURCE_INDICES || a.def || b.def || a.literal != 0 ||
            b.literal != index)
            return MAX_SOURCE_INDICES;
        position = i;
    }
    return position;
}

/* The source of the part of `value` that `path` selects from `step` on. */
/* NOLINTNEXTLINE(misc-no-recursion): the path's length bounds it */
static bool find_source_of_part(Finder *f, Inst *value, const Source *path, uint32_t step,
                                Source *source)
{
    if (step == path->count || value->opcode != SpvOpCompositeConstruct ||
        !type_is_aggregate(value->type))
        return find_source(f, value, source, 0) && keeps_indices(source, f->store, f->load) &&
               follow_path(source, path, step);
    Arg index = path->indices[step];
    if (!index.def)
        return index.literal < value->operand_count &&
               find_source_of_part(f, inst_arg(value, index.literal), path, step + 1, source);
    if (value->operand_count < 2 ||
        !find_source_of_part(f, inst_arg(value, 0), path, step + 1, source))
        return false;
    uint32_t position = MAX_SOURCE_INDICES;
    for (uint32_t i = 1; i < value->operand_count; i++) {
        Source other;
        if (!find_source_of_part(f, inst_arg(value, i), path, step + 1, &other))
            return false;
        uint32_t found = counting_position(source, &other, i);
        if (found == MAX_SOURCE_INDICES || (i > 1 && found != position))
            return false;
        position = found;
    }
    source->indices[position] = index;
    return !wants_uniform_index(source->variable, position) &&
           variable_storage(source->variable) != SpvStorageClassUniformConstant;
}

/* `whole` is the source of all that was stored, or NULL if there is none. */
static bool locate_load(Finder *f, const Source *whole, const Inst *load, Source *location)
{
    Source path = {0};
    f->load = load;
    if (add_chain(&path, inst_arg(load, 0), 0) != inst_arg(f->store, 0))
        return false;
    if (whole)
        *location = *whole;
    if (whole ? !keeps_indices(whole, f->store, load) || !follow_path(location, &path, 0)
              : !find_source_of_part(f, inst_arg(f->store, 1), &path, 0, location))
        return false;
    const Inst *type = source_type(f->module, location);
    return type == load->type || (type && f->o->plan.legality && type->opcode == SpvOpTypeImage &&
                                  load->type->opcode == SpvOpTypeImage);
}

const Source *find_copy_sources(Optimizer *o, Inst *store, const AccessList *accesses)
{
    Inst *value = inst_arg(store, 1);
    Finder f = {o, o->module, store,
                .steps_left = must_dissolve(o, value->type) ? MAX_STEPS_FOR_LEGALITY : MAX_STEPS};
    Source whole;
    bool is_whole = find_source(&f, value, &whole, 0);
    if (!is_whole && value->opcode != SpvOpCompositeConstruct)
        return NULL;
    cfg_require(store->block->function);
    Source *sources = NEW_ARRAY(o->module->scratch, Source, accesses->count);
    for (uint32_t i = 0; i < accesses->count; i++) {
        const Inst *load = accesses->items[i]->user;
        if (load != store && !locate_load(&f, is_whole ? &whole : NULL, load, &sources[i]))
            return NULL;
    }
    return !f.may_change || lasts_until_loads(&f, accesses) ? sources : NULL;
}

Inst *build_source_pointer(Inst *before, const Source *source)
{
    Builder b = builder_before(before);
    Inst *indices[MAX_SOURCE_INDICES];
    for (uint32_t i = 0; i < source->count; i++)
        indices[i] = index_value(b.module, source->indices[i]);
    Inst *pointer = build_chain(&b, source->variable, indices, source->count);
    if (source->non_uniform && source->count)
        pointer->flags |= INST_NON_UNIFORM;
    return pointer;
}
