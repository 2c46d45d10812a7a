/* An instruction's own fields are copied, and its pointers are led through the table of copies. An
 * operand that has no copy yet, as on a loop's back edge, waits in a list. Nothing here may write
 * to the original, which rules out walks and inst_resolve. */
#include "ir/replica.h"

#include "ir/allocate.h"
#include "ir/annotation.h"
#include "ir/constant.h"
#include "ir/debug_info.h"
#include "ir/type.h"

#define COPY_VEC(arena, vec) \
    ((vec).capacity = (vec).count, \
     (vec).items = \
         (vec).count ? arena_copy(arena, (vec).items, (vec).count * sizeof *(vec).items) : NULL)

static const Inst *latest_form(const Inst *original)
{
    while (inst_is_dead(original) && original->replacement)
        original = original->replacement;
    return original;
}

static inline Inst *find_copy(const Replica *r, const Inst *original)
{
    if (!original)
        return NULL;
    Inst *copy = replica_of(r, original);
    return copy ? copy : replica_of(r, latest_form(original));
}

/* Fills `copy`, but for what points at other instructions. */
static inline Inst *copy_head(Replica *r, Inst *copy, const Inst *original)
{
    clear_object(copy, sizeof *copy);
    copy->opcode = original->opcode;
    copy->flags = original->flags & (uint16_t)~INST_ROOM_TO_GROW;
    copy->operand_count = original->operand_count;
    copy->operands = (Operand *)(copy + 1);
    copy->index = original->index;
    copy->replacement = original->replacement; /* or whichever shares its place */
    copy->word = original->word;
    copy->depth = original->depth; /* these two likewise */
    copy->contents = original->contents;
    return r->copies[original->index] = copy;
}

static inline Inst *new_head(Replica *r, const Inst *original)
{
    size_t size = sizeof(Inst) + original->operand_count * sizeof(Operand);
    return copy_head(r, arena_alloc_uninitialized(r->module->arena, size), original);
}

static void copy_references(Replica *r, Inst *copy, const Inst *original);

/* For an instruction that is in no list, and that several others may share. */
static Inst *copy_loose(Replica *r, const Inst *original)
{
    if (!original)
        return NULL;
    if (!replica_of(r, original))
        copy_references(r, new_head(r, original), original);
    return replica_of(r, original);
}

/* Only a list with an OpDecorateId points into the graph. */
static const Annotation *copy_annotation_list(Replica *r, const Annotation *list)
{
    const Annotation *with_ids = list;
    while (with_ids && with_ids->opcode != SpvOpDecorateId)
        with_ids = with_ids->next;
    if (!with_ids)
        return list;
    const Annotation *first = NULL;
    for (const Annotation **end = &first; list; list = list->next) {
        Annotation *copy = arena_copy(r->module->arena, list, sizeof *list);
        if (list->opcode == SpvOpDecorateId)
            copy->ids = copy_loose(r, list->ids);
        *end = copy;
        end = &copy->next;
    }
    return first;
}

/* Neighbours mostly share one. */
static const Location *copy_location(Replica *r, const Location *location)
{
    if (location == r->latest_location)
        return r->latest_location_copy;
    Location *copy = arena_copy(r->module->arena, location, sizeof *location);
    copy->file = find_copy(r, location->file);
    copy->debug_line = copy_loose(r, location->debug_line);
    copy->debug_scope = copy_loose(r, location->debug_scope);
    r->latest_location = location;
    return r->latest_location_copy = copy;
}

static void postpone(Replica *r, Operand *operand, const Inst *original)
{
    VEC_PUSH(r->module->scratch, r->pending, ((PendingOperand){operand, original}));
}

static inline void copy_operands(Replica *r, Inst *copy, const Inst *original, bool is_weak)
{
    Inst *const *copies = r->copies;
    copy->type = find_copy(r, original->type);
    Operand *to = copy->operands;
    EACH_OPERAND(from, original) {
        Inst *def = from->def ? copies[from->def->index] : NULL;
        if (def && !is_weak) {
            to->user = copy;
            operand_link(to, def);
        } else {
            *to = (Operand){.def = def, .user = copy, .literal = from->def ? 0 : from->literal};
            if (from->def && !def)
                postpone(r, to, from->def);
        }
        to++;
    }
}

static void copy_references(Replica *r, Inst *copy, const Inst *original)
{
    copy_operands(r, copy, original, original->flags & INST_WEAK);
    if (original->annotations)
        copy->annotations = copy_annotation_list(r, original->annotations);
    if (original->location)
        copy->location = copy_location(r, original->location);
}

/* What a weak operand points at in place of a value that was left out. The writer asks its type. */
static Inst *deleted_value(Replica *r, const Inst *original)
{
    Inst *value = inst_create(r->module, original->opcode, find_copy(r, original->type), 0);
    inst_delete(r->module, value);
    return value;
}

void replica_link_pending(Replica *r)
{
    for (uint32_t i = 0; i < r->pending.count; i++) {
        PendingOperand pending = r->pending.items[i];
        Inst *def = find_copy(r, pending.original);
        if (!def && (pending.operand->user->flags & INST_WEAK))
            def = deleted_value(r, pending.original);
        else if (!def)
            def = const_poison(r->module, find_copy(r, pending.original->type));
        operand_set(pending.operand, ID(def));
    }
    r->pending.count = 0;
}

/* --- The module --- */

static void copy_list_heads(Replica *r, InstList *list)
{
    COPY_VEC(r->module->arena, *list);
    for (uint32_t i = 0; i < list->count; i++)
        list->items[i] = new_head(r, list->items[i]);
}

static void copy_list_references(Replica *r, InstList originals)
{
    EACH(Inst, original, originals)
        copy_references(r, replica_of(r, original), original);
}

static void copy_function_head(Replica *r, const Function *original)
{
    Module *module = r->module;
    Function *function = NEW(module->arena, Function);
    *function = (Function){.module = module,
                           .prev = module->last_function,
                           .params = original->params,
                           .entry_point_count = original->entry_point_count,
                           .modes = original->modes};
    *(function->prev ? &function->prev->next : &module->first_function) = function;
    module->last_function = function;
    copy_head(r, &function->def, &original->def)->function = function;
    function->def.operands = NEW_ARRAY(module->arena, Operand, original->def.operand_count);
    copy_list_heads(r, &function->modes);
    copy_list_heads(r, &function->params);
    EACH(Inst, param, function->params)
        param->function = function;
}

static void copy_members(Replica *r, Inst *type)
{
    if (!type->operand_count)
        return;
    type->members =
        arena_copy(r->module->arena, type->members, type->operand_count * sizeof(Member));
    for (uint32_t i = 0; i < type->operand_count; i++)
        type->members[i].annotations = copy_annotation_list(r, type->members[i].annotations);
}

static void copy_entry_points(Replica *r)
{
    Module *module = r->module;
    COPY_VEC(module->arena, module->entry_points);
    for (uint32_t i = 0; i < module->entry_points.count; i++) {
        const EntryPoint *original = module->entry_points.items[i];
        EntryPoint *entry = module->entry_points.items[i] = NEW(module->arena, EntryPoint);
        *entry = *original;
        entry->function = replica_of(r, &original->function->def)->function;
        COPY_VEC(module->arena, entry->interface);
        for (uint32_t k = 0; k < entry->interface.count; k++)
            entry->interface.items[k] = find_copy(r, entry->interface.items[k]);
    }
}

/* Globals are in any order and may name functions, so all exist before any is filled in. */
static void copy_globals(Replica *r)
{
    Module *module = r->module;
    const Module *original = r->original;
    copy_list_heads(r, &module->imports);
    copy_list_heads(r, &module->sources);
    copy_list_heads(r, &module->tensor_graphs);
    EACH_GLOBAL(global, original)
        module_add_global(module, new_head(r, global));
    EACH_FUNCTION(function, original)
        copy_function_head(r, function);

    copy_list_references(r, original->imports);
    copy_list_references(r, original->sources);
    copy_list_references(r, original->tensor_graphs);
    EACH_GLOBAL(global, original) {
        Inst *copy = replica_of(r, global);
        copy_references(r, copy, global);
        if (copy->opcode == SpvOpTypeStruct)
            copy_members(r, copy);
    }
    EACH_FUNCTION(function, original) {
        copy_references(r, replica_of(r, &function->def), &function->def);
        copy_list_references(r, function->params);
        copy_list_references(r, function->modes);
    }
}

/* The table hashes indices, so each copy belongs in the slot of its original. */
static void copy_interned(Replica *r)
{
    InternTable *table = &r->module->interned;
    Inst *const *originals = table->slots;
    table->slots = originals ? NEW_ARRAY(r->module->arena, Inst *, table->capacity) : NULL;
    for (uint32_t i = 0; originals && i < table->capacity; i++) {
        if (originals[i])
            table->slots[i] = replica_of(r, originals[i]) ? replica_of(r, originals[i])
                                                          : deleted_value(r, originals[i]);
    }
}

Replica *replica_begin(Context *context, const Module *original)
{
    Module *module = NEW(&context->arena, Module);
    *module = *original;
    module->context = context;
    module->arena = module->block_arena = &context->arena;
    module->access_arena = module->weak_arena = &context->arena;
    module->scratch = &context->scratch;
    module->first_global = module->last_global = NULL;
    module->first_function = module->last_function = NULL;
    COPY_VEC(module->arena, module->capabilities);
    COPY_VEC(module->arena, module->enabled_capabilities);
    COPY_VEC(module->arena, module->extensions);

    Replica *r = NEW(module->scratch, Replica);
    r->module = module;
    r->original = original;
    r->copies = NEW_ARRAY(module->scratch, Inst *, original->inst_count + 1);
    copy_globals(r);
    copy_entry_points(r);
    copy_interned(r);
    replica_link_pending(r);
    return r;
}

void replica_follow_globals(Replica *r)
{
    EACH_GLOBAL(global, r->original)
        r->copies[global->index] = inst_resolve(replica_of(r, global));
}

/* --- Functions --- */

static inline Block *block_copy(const Replica *r, const Block *original)
{
    return original ? (Block *)replica_of(r, &original->label) : NULL; /* its first member */
}

/* The edges keep their places, so twins and the operands of phis stay right. */
static inline void copy_edges(const Replica *r, EdgeList *edges)
{
    const Edge *originals = edges->items;
    edges->items = arena_alloc_uninitialized(r->module->arena, edges->count * sizeof(Edge));
    edges->capacity = edges->count;
    for (uint32_t i = 0; i < edges->count; i++)
        edges->items[i] = (Edge){block_copy(r, originals[i].block), originals[i].twin};
}

static BlockList copy_block_list(const Replica *r, BlockList list)
{
    COPY_VEC(r->module->arena, list);
    for (uint32_t i = 0; i < list.count; i++)
        list.items[i] = block_copy(r, list.items[i]);
    return list;
}

/* The facts of cfg_require are copied too, which is cheaper than finding them again. */
void replicate_blocks(Replica *r, const Function *original)
{
    assert(original->cfg_valid || !original->first);
    Function *function = replica_of(r, &original->def)->function;
    EACH_BLOCK(block, original) {
        Block *copy = arena_copy(r->module->arena, block, sizeof *block);
        copy_head(r, &copy->label, &block->label)->block = copy;
        if (block->label.annotations || block->label.location)
            copy_references(r, &copy->label, &block->label);
    }
    EACH_BLOCK(block, original) {
        Block *copy = block_copy(r, block);
        copy->function = function;
        copy->first = copy->last = NULL;
        copy->prev = block_copy(r, block->prev);
        copy->next = block_copy(r, block->next);
        copy_edges(r, &copy->succs);
        copy_edges(r, &copy->preds);
        copy->merge = block_copy(r, block->merge);
        copy->continue_target = block_copy(r, block->continue_target);
        copy->merge_of = block_copy(r, block->merge_of);
        copy->continue_of = block_copy(r, block->continue_of);
        copy->construct = block_copy(r, block->construct);
        copy->loop = block_copy(r, block->loop);
        copy->idom = block_copy(r, block->idom);
        copy->dom_jump = block_copy(r, block->dom_jump);
        copy->trailing_records = NULL;
    }
    function->first = block_copy(r, original->first);
    function->last = block_copy(r, original->last);
    function->block_count = original->block_count;
    function->order = copy_block_list(r, original->order);
    function->dom_order = copy_block_list(r, original->dom_order);
    function->cfg_valid = original->cfg_valid;
}

static void copy_described_inst(Replica *r, Block *block, Inst *copy, const Inst *original)
{
    Inst *records = original->debug_records;
    for (Inst *record = record_first(records); record; record = record_next(records, record))
        block->trailing_records = records_append(block->trailing_records, copy_loose(r, record));
    copy->debug_records = NULL;
    copy_references(r, copy, original);
    inst_insert(block, NULL, copy);
}

static inline Inst *append_copy(Replica *r, Block *block, const Inst *original)
{
    Inst *copy = new_head(r, original);
    if (original->annotations || original->location || r->module->has_debug_records) {
        copy_described_inst(r, block, copy, original);
    } else {
        copy_operands(r, copy, original, false);
        inst_append(block, copy);
    }
    return copy;
}

Inst *replicate_inst(Replica *r, const Inst *original)
{
    return append_copy(r, block_copy(r, original->block), original);
}

void replicate_code(Replica *r, const Block *original)
{
    Block *block = block_copy(r, original);
    EACH_INST(inst, original)
        append_copy(r, block, inst);
}
