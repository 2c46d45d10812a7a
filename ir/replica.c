/* An instruction's own fields are copied, and its pointers are led through the table of copies. An
 * operand that has no copy yet, as a debug record's may not, waits in a list. Nothing here may
 * write to the original, which rules out walks and inst_resolve. */
#include "ir/replica.h"

#include "ir/allocate.h"
#include "ir/annotation.h"
#include "ir/cfg.h"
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

static inline void copy_operand(Replica *r, Inst *user, Operand *to, const Operand *from,
                                bool is_weak)
{
    Inst *def = from->def ? replica_of(r, from->def) : NULL;
    if (def && !is_weak) {
        to->user = user;
        operand_link(to, def);
        return;
    }
    *to = (Operand){.def = def, .user = user, .literal = from->def ? 0 : from->literal};
    if (from->def && !def)
        postpone(r, to, from->def);
}

static inline void copy_description(Replica *r, Inst *copy, const Inst *original)
{
    copy->type = find_copy(r, original->type);
    if (original->annotations)
        copy->annotations = copy_annotation_list(r, original->annotations);
    if (original->location)
        copy->location = copy_location(r, original->location);
}

static void copy_references(Replica *r, Inst *copy, const Inst *original)
{
    copy_description(r, copy, original);
    Operand *to = copy->operands;
    EACH_OPERAND(from, original)
        copy_operand(r, copy, to++, from, original->flags & INST_WEAK);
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
    module->arena = module->access_arena = module->weak_arena = &context->arena;
    module->block_arena = arena_create_inside(module->arena);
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

static void pass_records(Replica *r, Block *block, const Inst *original)
{
    Inst *records = original->debug_records;
    for (Inst *record = record_first(records); record; record = record_next(records, record))
        block->trailing_records = records_append(block->trailing_records, copy_loose(r, record));
}

/* The copy has room for its operands, but they are left to the caller. */
static inline Inst *append_head(Replica *r, Block *block, const Inst *original)
{
    Inst *copy = new_head(r, original);
    copy_description(r, copy, original);
    if (original->debug_records || block->trailing_records) {
        copy->debug_records = NULL;
        pass_records(r, block, original);
        inst_insert(block, NULL, copy);
    } else {
        inst_append(block, copy);
    }
    return copy;
}

/* A block as it is until the copying comes to it: empty, and in no list. */
static Block *new_block(Replica *r, const Block *original)
{
    Arena *arena = r->module->block_arena;
    uint32_t succs = original->succs.count, preds = original->preds.count;
    Block *block = NEW(arena, Block);
    Edge *edges = arena_alloc_uninitialized(arena, ((size_t)succs + preds) * sizeof(Edge));
    block->succs = (EdgeList){edges, 0, succs};
    block->preds = (EdgeList){edges + succs, 0, preds};
    block->function = replica_of(r, &original->function->def)->function;
    block->order = BLOCK_UNORDERED;
    copy_head(r, &block->label, &original->label)->block = block;
    copy_description(r, &block->label, &original->label);
    r->is_named[original->order] = true;
    return block;
}

static inline Block *block_for(Replica *r, const Block *original)
{
    Inst *label = replica_of(r, &original->label);
    return label ? label->block : new_block(r, original);
}

void replica_begin_function(Replica *r, const Function *original)
{
    assert(original->cfg_valid && original->first);
    r->function = original;
    r->is_named = NEW_ARRAY(r->module->scratch, bool, original->order.count);
    r->next_order = 0;
    r->has_stubs = false;
    new_block(r, original->first);
}

static void append_block(Block *block)
{
    Function *function = block->function;
    block->prev = function->last;
    *(block->prev ? &block->prev->next : &function->first) = block;
    function->last = block;
    function->block_count++;
}

/* In this order, some edge into a block comes before the block, unless none is ever going to. A
 * block without one exists only because a header names it. It stays empty, for
 * cfg_remove_unreachable to make a stub of. */
const Block *replica_next_block(Replica *r)
{
    const BlockList *order = &r->function->order;
    while (r->next_order < order->count) {
        uint32_t at = r->next_order++;
        if (!r->is_named[at])
            continue;
        prefetch_listed_blocks(order, at, 1);
        Block *block = block_for(r, order->items[at]);
        append_block(block);
        if (block->preds.count || at == 0)
            return order->items[at];
        r->has_stubs = true;
    }
    if (r->has_stubs)
        cfg_remove_unreachable(replica_of(r, &r->function->def)->function);
    return NULL;
}

/* A join's phis are copied with its edges, an operand at a time. Any other block's code is not
 * looked at before its turn, which would be a cache miss for every branch. */
static inline bool is_join(const Block *original)
{
    return original->preds.count > 1;
}

static inline Inst *append_copy(Replica *r, Block *block, const Inst *original)
{
    Inst *copy = append_head(r, block, original);
    Operand *to = copy->operands;
    EACH_OPERAND(from, original)
        copy_operand(r, copy, to++, from, false);
    return copy;
}

uint32_t replicate_insts(Replica *r, const Inst *first, const Inst *end)
{
    Block *block = replica_of(r, &first->block->label)->block;
    uint32_t count = 0;
    for (const Inst *inst = first; inst != end; inst = inst->next, count++) {
        prefetch_insts(inst, 1);
        if (inst->opcode != SpvOpPhi || !is_join(inst->block))
            append_copy(r, block, inst);
    }
    return count;
}

void replicate_edge(Replica *r, const Block *original, uint32_t succ)
{
    Edge edge = original->succs.items[succ];
    Block *from = block_for(r, original), *to = block_for(r, edge.block);
    from->succs.items[from->succs.count] = (Edge){to, to->preds.count};
    to->preds.items[to->preds.count++] = (Edge){from, from->succs.count++};
    if (!is_join(edge.block))
        return;
    EACH_PHI(phi, edge.block) {
        Inst *copy = to->preds.count == 1 ? append_head(r, to, phi) : replica_of(r, phi);
        copy->operand_count = to->preds.count;
        copy_operand(r, copy, &copy->operands[to->preds.count - 1], &phi->operands[edge.twin],
                     false);
    }
}

void replicate_merge(Replica *r, const Block *original)
{
    Block *header = block_for(r, original);
    Block *merge = block_for(r, original->merge);
    cfg_set_merge(header, merge,
                  block_is_loop(original) ? block_for(r, original->continue_target) : NULL);
    header->control = original->control;
    header->control_count = original->control_count;
}
