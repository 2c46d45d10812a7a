/* Each pointer remembers the value last seen behind it, and when. That value still holds if its
 * block dominates the present one and no write since then may have touched the pointer.
 *
 * "Since then" is the order of the walk, which visits every forward path to a block before the
 * block. Writes on back edges have not been seen yet, so entering a loop forgets the regions that
 * the loop writes. A write on a sibling path counts too, which loses little and needs no merging.
 */
#include "passes/optimize/simplify/forward.h"

#include "analysis/pointers.h"
#include "ir/cfg.h"
#include "ir/constant.h"
#include "ir/traits.h"
#include "ir/type.h"

enum {
    REGION_SHARED,   /* buffers and images, which may all alias */
    REGION_INDIRECT, /* behind a parameter or a selected pointer: any variable's memory */
    FIRST_GLOBAL_REGION,
    FIRST_LOCAL_REGION = 16, /* variables share these regions in turn */
};

#define ALL_REGIONS UINT32_MAX
#define LOCAL_REGIONS (ALL_REGIONS << FIRST_LOCAL_REGION)
#define BIT(region) (1U << (region))

struct PointerFacts {
    uint32_t region;
    uint32_t time;
    const Block *block;
    Inst *value;
    Inst *store; /* that put it there, or NULL */
};

static bool is_own_memory(const Forwarder *f, SpvStorageClass storage)
{
    return storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate ||
           storage == SpvStorageClassOutput ||
           (storage == SpvStorageClassWorkgroup && !f->o->survey.has_overlapping_workgroup_blocks);
}

static PointerFacts *new_facts(Forwarder *f, Inst *pointer, uint32_t region)
{
    PointerFacts *facts = NEW(f->o->module->scratch, PointerFacts);
    facts->region = region;
    NOTE_SET(f->facts, pointer, facts);
    return facts;
}

static uint32_t region_of(Forwarder *f, Inst *pointer)
{
    Inst *root = pointer_root(pointer);
    SpvStorageClass storage = type_storage(root->type);
    if (!is_own_memory(f, storage))
        return REGION_SHARED;
    if (root->opcode != SpvOpVariable)
        return REGION_INDIRECT;
    const PointerFacts *facts = NOTE(PointerFacts, f->facts, root);
    if (facts)
        return facts->region;
    bool is_local = storage == SpvStorageClassFunction;
    uint32_t first = is_local ? FIRST_LOCAL_REGION : FIRST_GLOBAL_REGION;
    uint32_t end = is_local ? REGION_COUNT : FIRST_LOCAL_REGION;
    return new_facts(f, root, first + f->variable_count++ % (end - first))->region;
}

static PointerFacts *facts_of(Forwarder *f, Inst *pointer)
{
    PointerFacts *facts = NOTE(PointerFacts, f->facts, pointer);
    if (facts)
        return facts;
    uint32_t region = region_of(f, pointer);
    facts = NOTE(PointerFacts, f->facts, pointer);
    return facts ? facts : new_facts(f, pointer, region);
}

/* The other regions that this one may overlap. */
static uint32_t overlapping(uint32_t region)
{
    if (region == REGION_SHARED)
        return 0;
    return region == REGION_INDIRECT ? ALL_REGIONS << FIRST_GLOBAL_REGION : BIT(REGION_INDIRECT);
}

/* What an instruction other than a plain load or store may read or write: anything but local
 * variables, and those too if it is given a pointer that may lead to one. */
static uint32_t touched_regions(const Inst *inst, uint32_t traits)
{
    if (traits & TRAIT_BUFFERS_ONLY)
        return BIT(REGION_SHARED);
    EACH_OPERAND(operand, inst) {
        const Inst *type = operand->def ? operand->def->type : NULL;
        if (type && (type->contents & CONTAINS_LOGICAL_POINTER) &&
            !(type_is_pointer(type) && type_storage(type) != SpvStorageClassFunction &&
              type_storage(type) != SpvStorageClassPrivate))
            return ALL_REGIONS;
    }
    return ~LOCAL_REGIONS;
}

static void forget(Forwarder *f, uint32_t regions)
{
    f->clock++;
    for (; regions; regions &= regions - 1)
        f->regions[lowest_set_bit(regions)].forgotten = f->clock;
}

static void mark_read(Forwarder *f, uint32_t regions)
{
    f->clock++;
    for (; regions; regions &= regions - 1)
        f->regions[lowest_set_bit(regions)].last_read = f->clock;
}

static uint32_t written_regions(Forwarder *f, const Inst *inst)
{
    if (inst->opcode == SpvOpLoad)
        return access_is_plain(&f->o->survey, inst) ? 0 : ~LOCAL_REGIONS;
    if (inst->opcode == SpvOpStore && access_is_plain(&f->o->survey, inst)) {
        uint32_t region = region_of(f, inst_arg(inst, 0));
        return BIT(region) | overlapping(region);
    }
    uint32_t traits = inst_traits(inst);
    return traits & TRAIT_WRITES ? touched_regions(inst, traits) : 0;
}

static void survey_loops(Forwarder *f, const Function *function)
{
    f->loop_writes = NEW_ARRAY(f->o->module->scratch, uint32_t, function->order.count);
    for (uint32_t i = function->order.count; i-- > 0;) {
        prefetch_listed_blocks(&function->order, i, -1);
        const Block *block = function->order.items[i];
        if (!block->loop && !block_is_loop(block))
            continue;
        EACH_INST(inst, block)
            f->loop_writes[i] |= written_regions(f, inst);
        if (block->loop)
            f->loop_writes[block->loop->order] |= f->loop_writes[i];
    }
}

void forward_enter_block(Forwarder *f, const Block *block)
{
    if (!block_is_loop(block))
        return;
    if (!f->loop_writes)
        survey_loops(f, block->function);
    forget(f, f->loop_writes[block->order]);
}

/* What `facts` knows, if `pointer`, which is its own or a part of it, has not changed since. */
static Inst *known_value(const Forwarder *f, const PointerFacts *facts, const Inst *pointer,
                         const Block *block)
{
    const Region *region = &f->regions[facts->region];
    if (!facts->value || facts->time < region->forgotten || !block_dominates(facts->block, block))
        return NULL;
    bool shared = facts->region <= REGION_INDIRECT;
    for (uint32_t i = 1; i <= region->write_count && i <= REMEMBERED_WRITES; i++) {
        const Write *write = &region->writes[(region->write_count - i) % REMEMBERED_WRITES];
        if (write->time <= facts->time)
            break;
        if (may_alias(write->pointer, pointer, shared))
            return NULL;
    }
    return inst_resolve(facts->value);
}

static void remember(Forwarder *f, PointerFacts *facts, const Inst *access, Inst *value,
                     Inst *store)
{
    *facts = (PointerFacts){facts->region, f->clock, access->block, value, store};
}

/* Whether `load` may take a known value. A relaxed load may have dropped bits that a later one
 * wants, and a rounded conversion may be used by nothing but stores. */
static bool may_take(const Inst *load, const Inst *value, const PointerFacts *facts)
{
    return edit_is_allowed(value, EDIT_FORWARD) && (facts->store || is_as_exact(value, load));
}

static Inst *part_of_known_whole(Forwarder *f, Inst *load)
{
    Inst *chain = inst_arg(load, 0);
    const PointerFacts *base =
        inst_is_access_chain(chain) ? NOTE(PointerFacts, f->facts, inst_arg(chain, 0)) : NULL;
    Inst *whole = base ? known_value(f, base, chain, load->block) : NULL;
    if (!whole || !may_take(load, whole, base) || chain->operand_count < 2 ||
        !chain_is_static(chain) || type_is_storage_only(f->o->module, whole->type))
        return NULL;
    Arg *args = NEW_ARRAY(f->o->module->scratch, Arg, chain->operand_count);
    args[0] = ID(whole);
    const Inst *type = whole->type;
    for (uint32_t i = 1; i < chain->operand_count; i++) {
        const_as_index(inst_arg(chain, i), &args[i].literal);
        type = type_element(type, args[i].literal);
    }
    if (type != load->type)
        return NULL;
    Builder b = builder_before(load);
    Inst *part = build(&b, SpvOpCompositeExtract, load->type, args, chain->operand_count);
    return inherit_decorations(b.module, part, load);
}

Inst *forward_load(Forwarder *f, Inst *load)
{
    Inst *pointer = inst_arg(load, 0);
    PointerFacts *facts = facts_of(f, pointer);
    Inst *value = known_value(f, facts, pointer, load->block);
    if (value && may_take(load, value, facts))
        return value;
    value = part_of_known_whole(f, load);
    if (value)
        return value;
    f->regions[facts->region].last_read = ++f->clock;
    mark_read(f, overlapping(facts->region));
    remember(f, facts, load, load, NULL);
    return NULL;
}

/* A region remembers its latest writes, to compare each with a pointer that is asked about. When
 * one drops out of the ring, all that was known before it is forgotten. */
static void log_write(Forwarder *f, Region *region, const Inst *pointer)
{
    if (!region->writes)
        region->writes = NEW_ARRAY(f->o->module->scratch, Write, REMEMBERED_WRITES);
    Write *write = &region->writes[region->write_count++ % REMEMBERED_WRITES];
    if (write->time > region->forgotten)
        region->forgotten = write->time;
    *write = (Write){pointer, ++f->clock};
}

/* Vulkan discards a store through a null descriptor, or out of bounds under robustBufferAccess2,
 * and a load from there gives zero. Neither feature covers buffer addresses.
 *
 * It also discards a helper invocation's stores to any buffer, and a load then gives what was there
 * before. */
static bool store_may_be_discarded(const Forwarder *f, const Inst *pointer)
{
    SpvStorageClass storage = type_storage(pointer->type);
    bool has_descriptor =
        storage == SpvStorageClassStorageBuffer || storage == SpvStorageClassUniform;
    if (has_descriptor && f->o->options->robust_buffers)
        return true;
    return (has_descriptor || storage == SpvStorageClassPhysicalStorageBuffer) &&
           helpers_are_heard(&f->o->survey);
}

bool forward_store(Forwarder *f, Inst *store)
{
    Inst *pointer = inst_arg(store, 0);
    Inst *value = inst_arg(store, 1);
    PointerFacts *facts = facts_of(f, pointer);
    Region *region = &f->regions[facts->region];
    if (known_value(f, facts, pointer, store->block) == value)
        return true;
    if (facts->store && !inst_is_dead(facts->store) && facts->block == store->block &&
        region->last_read < facts->time)
        inst_delete(f->o->module, facts->store);
    forget(f, overlapping(facts->region));
    log_write(f, region, pointer);
    remember(f, facts, store, store_may_be_discarded(f, pointer) ? NULL : value, store);
    return false;
}

void forward_other(Forwarder *f, const Inst *inst, uint32_t traits)
{
    uint32_t regions = touched_regions(inst, traits);
    mark_read(f, regions);
    /* A volatile or coherent access is how invocations signal each other without a barrier. */
    if ((traits & TRAIT_WRITES) || inst->opcode == SpvOpLoad)
        forget(f, regions);
}
