/* Gives uninitialized memory a conspicuous value.
 *
 * Drivers tend to hand out zeros, which hides both a module that reads what it never wrote and a
 * rewrite that loses an initializer. If the poisoned module computes something else, the original
 * depends on undefined values; an output that keeps the poison was never written. Put after a
 * store, poison also tells whether what is stored there would show. */
#include "base/bits.h"
#include "ir/annotation.h"
#include "ir/capability.h"
#include "ir/cfg.h"
#include "ir/constant.h"
#include "ir/traits.h"
#include "ir/walk.h"
#include "vk_runner/shaders/shaders.h"

/* A variable's type may unfold exponentially, so each gets a budget of parts. */
enum {
    MAX_PARTS = 1024
};

typedef struct {
    uint32_t word;
    uint32_t budget;
} Fill;

static uint64_t fill_bits(uint32_t word, uint32_t width)
{
    return ((uint64_t)word << 32 | word) & low_bits(width);
}

bool is_poison(const Shape *scalar, uint64_t bits)
{
    if (scalar->half && scalar->kind == SHAPE_FLOAT)
        return float_from_bits(bits, scalar->size) ==
               float_from_bits(fill_bits(POISON_WORD, 16), 2);
    return bits == fill_bits(POISON_WORD, scalar->half ? 16 : 8 * (uint32_t)scalar->size);
}

/* NULL for a type that has no such constant, or too large a one. */
static Inst *poison_constant(Module *module, Inst *type, Fill *fill)
{
    if (fill->budget == 0 || type_is_storage_only(module, type))
        return NULL;
    fill->budget--;
    const Inst *scalar = type_scalar(type);
    if (type_is_scalar(scalar))
        return const_splat(module, type,
                           scalar->opcode == SpvOpTypeBool
                               ? fill->word != 0
                               : fill_bits(fill->word, type_width(scalar)));
    uint32_t count = type_element_count(type);
    if (count == 0 || count > fill->budget)
        return NULL;
    Inst **parts = NEW_ARRAY(module->arena, Inst *, count);
    for (uint32_t i = 0; i < count; i++) {
        parts[i] = poison_constant(module, type_element(type, i), fill);
        if (!parts[i])
            return NULL;
    }
    return const_composite(module, type, parts, count);
}

/* Poison in SampleMask, FragDepth or CullPrimitiveEXT would change what is drawn. The distances may
 * be written only by a module that has their capability. */
static bool must_stay_unwritten(const Module *module, const Annotation *annotations)
{
    return annotation_is_builtin(annotations, SpvBuiltInSampleMask) ||
           annotation_is_builtin(annotations, SpvBuiltInFragDepth) ||
           annotation_is_builtin(annotations, SpvBuiltInCullPrimitiveEXT) ||
           (annotation_is_builtin(annotations, SpvBuiltInClipDistance) &&
            !module_has_capability(module, SpvCapabilityClipDistance)) ||
           (annotation_is_builtin(annotations, SpvBuiltInCullDistance) &&
            !module_has_capability(module, SpvCapabilityCullDistance));
}

static void store_poison(Builder *b, Inst *pointer, Fill *fill);

static void store_poison_in_loop(Builder *b, Inst *array, Fill *fill)
{
    Inst *length = inst_arg(type_pointee(array->type), 1);
    Inst *i = build_for_begin(b, const_scalar(b->module, length->type, 0), length,
                              const_scalar(b->module, length->type, 1));
    store_poison(b, build_chain(b, array, &i, 1), fill);
    build_for_end(b, i);
}

/* Storage-only types have no constants, but may be the result of a conversion. */
static Inst *build_narrow_poison(Builder *b, Inst *type, uint32_t word)
{
    Module *module = b->module;
    const Inst *scalar = type_scalar(type);
    bool is_float = scalar->opcode == SpvOpTypeFloat;
    Inst *wide = is_float ? type_float(module, 32) : type_u32(module);
    uint64_t bits = is_float ? float_to_bits(float_from_bits(fill_bits(word, 16), 2), 4) : word;
    return build1(b, is_float ? SpvOpFConvert : SpvOpSConvert, type,
                  const_splat(module, type_vector(module, wide, type_lanes(type)), bits));
}

static void store_poison(Builder *b, Inst *pointer, Fill *fill)
{
    Inst *type = type_pointee(pointer->type);
    if (fill->budget == 0)
        return;
    fill->budget--;
    if (type->opcode == SpvOpTypeArray) {
        store_poison_in_loop(b, pointer, fill);
    } else if (type->opcode == SpvOpTypeStruct || type->opcode == SpvOpTypeMatrix) {
        for (uint32_t i = 0; i < type_element_count(type); i++)
            if (type->opcode == SpvOpTypeMatrix ||
                !must_stay_unwritten(b->module, type->members[i].annotations))
                store_poison(b, build_member_chain(b, pointer, i), fill);
    } else if (type_is_scalar(type_scalar(type))) {
        Inst *value = poison_constant(b->module, type, &(Fill){fill->word, 1});
        build_store(b, pointer, value ? value : build_narrow_poison(b, type, fill->word));
    }
}

/* Whether a store to the whole variable dominates its other uses. `first` notes the first use. */
static bool is_assigned_first(const Inst *variable, InstNotes first)
{
    const Inst *store = NOTE(Inst, first, variable);
    if (!store)
        return true;
    if (store->opcode != SpvOpStore || inst_arg(store, 0) != variable || !store->block->reachable)
        return false;
    EACH_USE(use, variable)
        if (use->user->block && use->user->block->reachable &&
            !block_dominates(store->block, use->user->block))
            return false;
    return true;
}

/* A shuffle leaves a lane undefined by giving it no source. */
static bool poison_shuffle(Inst *shuffle, uint32_t word)
{
    Module *module = shuffle->block->function->module;
    uint32_t lanes = type_lanes(shuffle->type);
    Arg *args = NEW_ARRAY(module->arena, Arg, shuffle->operand_count);
    bool has_gap = false;
    for (uint32_t i = 0; i < shuffle->operand_count; i++) {
        args[i] = operand_as_arg(&shuffle->operands[i]);
        has_gap |= args[i].literal == UINT32_MAX;
    }
    Inst *poison = has_gap ? poison_constant(module, shuffle->type, &(Fill){word, 1}) : NULL;
    if (!poison)
        return false;
    Builder b = builder_before(shuffle);
    args[0] = ID(build(&b, SpvOpVectorShuffle, shuffle->type, args, shuffle->operand_count));
    args[1] = ID(poison);
    for (uint32_t lane = 0; lane < lanes; lane++)
        args[2 + lane] = LIT(args[2 + lane].literal == UINT32_MAX ? lanes : lane);
    inst_rewrite(module, shuffle, SpvOpVectorShuffle, args, shuffle->operand_count);
    return true;
}

/* Poisons the function's undefined operands, and notes the first use of each variable. */
static bool scan_function(Function *function, InstNotes first, uint32_t word)
{
    bool changed = false;
    EACH_FUNCTION_INST(inst, function) {
        EACH_OPERAND(operand, inst) {
            Inst *def = operand->def;
            if (def && def->opcode == SpvOpVariable && def->block && !NOTE(Inst, first, def))
                NOTE_SET(first, def, inst);
            if (!def || def->opcode != SpvOpUndef)
                continue;
            Inst *poison = poison_constant(function->module, def->type, &(Fill){word, MAX_PARTS});
            if (poison)
                operand_set(operand, ID(poison));
            changed |= poison != NULL;
        }
        changed |= inst->opcode == SpvOpVectorShuffle && poison_shuffle(inst, word);
    }
    return changed;
}

static bool poison_function(Function *function, uint32_t word)
{
    Module *module = function->module;
    InstNotes first = {walk_begin(module)};
    bool changed = scan_function(function, first, word);
    cfg_require(function);
    InstList variables = {0};
    EACH_INST(inst, function->first)
        if (inst->opcode == SpvOpVariable && !variable_initializer(inst) &&
            !is_assigned_first(inst, first))
            VEC_PUSH(module->arena, variables, inst);
    Builder b = builder_at_start(function->first);
    EACH(Inst, variable, variables)
        store_poison(&b, variable, &(Fill){word, MAX_PARTS});
    return changed || variables.count;
}

/* Workgroup blocks share one storage, so poison in one would undo the initializer of another. */
static bool has_initialized_workgroup_block(const Interface *interface)
{
    EACH(Inst, variable, interface->entry->interface)
        if (variable->opcode == SpvOpVariable &&
            variable_storage(variable) == SpvStorageClassWorkgroup &&
            variable_initializer(variable) && (type_pointee(variable->type)->flags & STRUCT_BLOCK))
            return true;
    return false;
}

/* Whether an output's one use is a store on every path to the entry point's end. Poison in it could
 * not show, and a shader that needs none elsewhere saves a compilation. */
static bool is_always_overwritten(const Interface *interface, const Inst *variable)
{
    if (variable_storage(variable) != SpvStorageClassOutput ||
        (interface->stage != STAGE_VERTEX && interface->stage != STAGE_FRAGMENT))
        return false;
    Function *entry = interface->entry->function;
    const Inst *store = NULL;
    EACH_USE(use, variable) {
        if (!use->user->block)
            continue;
        if (store || use->user->opcode != SpvOpStore || use_index(use) != 0)
            return false;
        store = use->user;
    }
    cfg_require(entry);
    if (!store || store->block->function != entry || !store->block->reachable)
        return false;
    EACH(Block, block, entry->dom_order)
        if (block->last->opcode == SpvOpReturn && !block_dominates(store->block, block))
            return false;
    return true;
}

static bool poison_globals(const Interface *interface, uint32_t word, bool workgroup_only)
{
    Module *module = interface->module;
    InstList variables = {0};
    bool shared = false;
    bool spares_workgroup = !workgroup_only && has_initialized_workgroup_block(interface);
    EACH(Inst, variable, interface->globals) {
        SpvStorageClass storage = variable_storage(variable);
        if (storage == SpvStorageClassWorkgroup && spares_workgroup)
            continue;
        bool is_own = storage == SpvStorageClassPrivate || variable_is_output(interface, variable);
        if ((storage != SpvStorageClassWorkgroup && (!is_own || workgroup_only)) ||
            variable->opcode != SpvOpVariable || variable_initializer(variable) ||
            must_stay_unwritten(module, variable->annotations) ||
            is_always_overwritten(interface, variable))
            continue;
        VEC_PUSH(module->arena, variables, variable);
        shared |= storage == SpvStorageClassWorkgroup;
    }
    Builder b = builder_at_start(interface->entry->function->first);
    EACH(Inst, variable, variables)
        store_poison(&b, variable, &(Fill){word, MAX_PARTS});
    bool changed = variables.count != 0;
    if (changed && interface->stage == STAGE_CONTROL)
        build_patch_barrier(&b);
    if (shared || (changed && interface->makes_meshes))
        build_workgroup_barrier(&b);
    return changed;
}

/* Emitting a vertex leaves every output undefined. */
static bool poison_after_emitting(const Interface *interface, uint32_t word)
{
    InstList emits = collect_instructions(interface, emits_vertex);
    if (!emits.count)
        return false;
    Builder spoiler = begin_procedure(interface->module);
    EACH(Inst, variable, interface->globals)
        if (variable_storage(variable) == SpvStorageClassOutput &&
            !must_stay_unwritten(interface->module, variable->annotations))
            store_poison(&spoiler, variable, &(Fill){word, MAX_PARTS});
    EACH(Inst, emit, emits) {
        Builder b = builder_after(emit);
        build_call(&b, spoiler.block->function, NULL, 0);
    }
    return true;
}

bool probe_poison(const Interface *interface, uint32_t word)
{
    bool changed = false;
    EACH(Function, function, interface->functions)
        changed |= function->first && poison_function(function, word);
    if (interface->stage == STAGE_GEOMETRY)
        changed |= poison_after_emitting(interface, word);
    return poison_globals(interface, word, false) || changed;
}

/* A minimum, a maximum or a compare-exchange that changes nothing may do so with any value. */
static bool always_uses_its_value(SpvOp opcode)
{
    switch (opcode) {
    case SpvOpStore:
    case SpvOpAtomicStore:
    case SpvOpAtomicExchange:
    case SpvOpAtomicIAdd:
    case SpvOpAtomicISub:
    case SpvOpAtomicAnd:
    case SpvOpAtomicOr:
    case SpvOpAtomicXor:
        return true;
    default:
        return false;
    }
}

/* Images are left out: an atomic's place in one takes no plain store. */
static bool writes_what_shows(const Inst *inst)
{
    if (!always_uses_its_value(inst->opcode))
        return false;
    Inst *pointer = inst_arg(inst, 0);
    SpvStorageClass storage = type_storage(pointer->type);
    return type_pointee(pointer->type) &&
           (storage == SpvStorageClassStorageBuffer || storage == SpvStorageClassUniform ||
            storage_is_incoming(storage) ||
            annotation_is_builtin(pointer_root(pointer)->annotations, SpvBuiltInSampleMask));
}

bool probe_stores(const Interface *interface)
{
    InstList stores = collect_branchable(interface, writes_what_shows);
    EACH(Inst, store, stores) {
        Builder b = builder_after(store);
        store_poison(&b, inst_arg(store, 0), &(Fill){POISON_WORD, MAX_PARTS});
    }
    return stores.count != 0;
}

bool zero_workgroup_memory(const Interface *interface)
{
    return poison_globals(interface, 0, true);
}
