/* --zero-init-workgroup-memory: each entry point clears the shared memory that it uses, then
 * waits at a barrier, so that no device feature is needed to read zeros.
 *
 *     shared float a[64], b[8][8], c;    =>    for (i = invocation; i < 64; i += invocations)
 *                                                  a[i] = b[i / 8][i % 8] = 0;
 *                                              if (invocation == 0) c = 0;
 *                                              barrier
 *
 * A variable is cut into "leaves": parts without arrays in them. The arrays around a leaf give
 * it a number of instances, and the leaves with the same number share a loop (a "sweep"). The
 * code is linear in the number of leaves. The sizes of the workgroup and of each variable must
 * be known. */
#include "analysis/call_graph.h"
#include "base/map.h"
#include "ir/annotation.h"
#include "ir/builtin.h"
#include "ir/capability.h"
#include "ir/cfg.h"
#include "ir/constant.h"
#include "ir/type.h"
#include "passes/legalize/safety/safety_passes.h"
#include "rewrite/interface.h"
#include "rewrite/tailor.h"
#include "rewrite/zeros.h"

/* A type can unfold exponentially. Past this many parts, the rest are stored whole. */
#define MAX_PARTS 65536

/* One index of an access chain, linked from the last to the first. */
typedef struct Step {
    const struct Step *outer;
    Inst *member; /* a constant index, or NULL for an array */
    Inst *length;
} Step;

typedef struct Leaf {
    Inst *variable, *type;
    const Step *path;
} Leaf;

typedef struct Sweep {
    Inst *instances;
    VEC(Leaf) leaves;
} Sweep;

typedef struct Clearer {
    Module *module;
    Builder b;
    Inst *invocation, *invocation_count;
    Map arithmetic; /* conversions and products, so that equal counts are one value */
    Map sweep_by_instances;
    VEC(Sweep *) sweeps;
    uint32_t parts;
} Clearer;

static _Noreturn void refuse(Module *module, const Inst *variable, const char *reason)
{
    context_fail(module->context, FAILURE_REFUSED, "cannot clear %s: %s",
                 inst_describe(module, variable), reason);
}

static Inst *as_u32(Clearer *c, Inst *integer)
{
    if (!map_get2(&c->arithmetic, integer, UINT64_MAX))
        map_put2(&c->arithmetic, integer, UINT64_MAX, build_to_u32(&c->b, integer));
    return map_get2(&c->arithmetic, integer, UINT64_MAX);
}

static Inst *multiply(Clearer *c, Inst *x, Inst *y)
{
    Inst *one = const_u32(c->module, 1);
    if (x == one || y == one)
        return x == one ? y : x;
    if (inst_is_constant(x) && inst_is_constant(y))
        return const_u32(c->module, (uint32_t)(const_bits(x) * const_bits(y)));
    if (!map_get2(&c->arithmetic, x, y->index))
        map_put2(&c->arithmetic, x, y->index, build2(&c->b, SpvOpIMul, x->type, x, y));
    return map_get2(&c->arithmetic, x, y->index);
}

/* --- The size of the workgroup --- */

static Inst *build_extent(Clearer *c, const EntryPoint *entry, Inst *constant, uint32_t axis)
{
    Inst *extent = workgroup_extent(entry, constant, axis);
    if (!extent && !constant)
        context_fail(c->module->context, FAILURE_REFUSED,
                     "entry point '%s' declares no workgroup size", entry->name);
    bool is_at_hand = extent && !(constant && is_hidden_extent(constant, extent));
    return is_at_hand ? extent : build_extract(&c->b, constant, axis);
}

/* The WorkgroupSize constant, or NULL. A size that LocalSizeId specializes gets one, since only
 * through that can GLSL read it. But it would hold for all entry points, so there must be one. */
static Inst *require_size_constant(Module *module)
{
    Inst *constant = find_workgroup_size_constant(module);
    if (constant || module->entry_points.count != 1)
        return constant;
    Inst *extents[3];
    bool is_specialized = false;
    for (uint32_t axis = 0; axis < 3; axis++) {
        extents[axis] = workgroup_extent(module->entry_points.items[0], NULL, axis);
        if (!extents[axis] || extents[axis]->type != type_u32(module))
            return NULL;
        is_specialized |= inst_is_spec_constant(extents[axis]);
    }
    if (!is_specialized)
        return NULL;
    constant = const_composite(module, type_vector(module, type_u32(module), 3), extents, 3);
    decorate_with(module, constant, SpvDecorationBuiltIn, SpvBuiltInWorkgroupSize);
    return constant;
}

static Inst *count_invocations(Clearer *c, const EntryPoint *entry, Inst *constant)
{
    Inst *count = const_u32(c->module, 1);
    for (uint32_t axis = 0; axis < 3; axis++)
        count = multiply(c, count, as_u32(c, build_extent(c, entry, constant, axis)));
    return count;
}

/* --- Cutting variables into leaves --- */

static void add_leaf(Clearer *c, Leaf leaf, Inst *instances)
{
    Sweep *sweep = MAP_RECORD(Sweep, &c->sweep_by_instances, instances, 0);
    if (!sweep->leaves.count)
        VEC_PUSH(c->module->scratch, c->sweeps, sweep);
    sweep->instances = instances;
    VEC_PUSH(c->module->scratch, sweep->leaves, leaf);
}

static Leaf descend(Clearer *c, Leaf whole, uint32_t index)
{
    Step *step = NEW(c->module->scratch, Step);
    step->outer = whole.path;
    if (whole.type->opcode == SpvOpTypeArray)
        step->length = as_u32(c, inst_arg(whole.type, 1));
    else
        step->member = const_u32(c->module, index);
    return (Leaf){whole.variable, type_element(whole.type, index), step};
}

static void collect_leaves(Clearer *c, Leaf part, Inst *instances)
{
    Inst *type = part.type;
    bool has_parts = type_is_aggregate(type) || type->opcode == SpvOpTypeMatrix;
    bool may_cut = ++c->parts <= MAX_PARTS;
    bool is_leaf = type_has_null_constant(c->module, type)
                       ? !may_cut || !(type->contents & CONTAINS_ARRAY)
                       : !has_parts;
    if (is_leaf) {
        add_leaf(c, part, instances);
    } else if (!may_cut) {
        refuse(c->module, part.variable, "its type has too many parts");
    } else if (type->opcode == SpvOpTypeArray) {
        Leaf element = descend(c, part, 0);
        collect_leaves(c, element, multiply(c, instances, element.path->length));
    } else {
        for (uint32_t i = 0; i < type_element_count(type); i++)
            collect_leaves(c, descend(c, part, i), instances);
    }
}

/* --- The stores --- */

/* The pointer to one instance of a leaf. The innermost array's index varies fastest. */
static Inst *build_leaf_pointer(Builder *b, const Leaf *leaf, Inst *instance)
{
    uint32_t depth = 0;
    uint32_t arrays = 0;
    for (const Step *step = leaf->path; step; step = step->outer) {
        depth++;
        arrays += !step->member;
    }
    Inst **operands = NEW_ARRAY(b->module->scratch, Inst *, depth + 2);
    Inst **index = operands + 2 + depth;
    for (const Step *step = leaf->path; step; step = step->outer) {
        if (step->member || --arrays == 0) {
            *--index = step->member ? step->member : instance;
        } else {
            *--index = build2(b, SpvOpUMod, instance->type, instance, step->length);
            instance = build2(b, SpvOpUDiv, instance->type, instance, step->length);
        }
    }
    if (leaf->variable->opcode == SpvOpVariable)
        return build_chain(b, leaf->variable, index, depth);
    operands[0] = variable_data_type(leaf->variable);
    operands[1] = leaf->variable;
    return build_list(b, SpvOpUntypedAccessChainKHR, leaf->variable->type, operands, depth + 2);
}

static void build_stores(Builder *b, const Sweep *sweep, Inst *instance)
{
    Module *module = b->module;
    for (uint32_t i = 0; i < sweep->leaves.count; i++) {
        const Leaf *leaf = &sweep->leaves.items[i];
        Inst *pointer = build_leaf_pointer(b, leaf, instance);
        Inst *zero = build_zero(b, leaf->type);
        if (!zero)
            refuse(module, leaf->variable, "its type has no zero");
        Inst *store = build_store(b, pointer, zero);
        if (module->memory_model == SpvMemoryModelVulkan) {
            inst_add_operand(module, store,
                             LIT(SpvMemoryAccessMakePointerAvailableMask |
                                 SpvMemoryAccessNonPrivatePointerMask));
            inst_add_operand(module, store, ID(const_u32(module, SpvScopeWorkgroup)));
        }
    }
}

static void build_sweep(Clearer *c, const Sweep *sweep)
{
    Builder *b = &c->b;
    if (sweep->instances == const_u32(c->module, 1)) {
        Inst *zero = const_u32(c->module, 0);
        Block *merge =
            build_if_begin(b, build2(b, SpvOpIEqual, type_bool(c->module), c->invocation, zero));
        build_stores(b, sweep, zero);
        build_if_end(b, merge);
    } else {
        Inst *instance = build_for_begin(b, c->invocation, sweep->instances, c->invocation_count);
        build_stores(b, sweep, instance);
        build_for_end(b, instance);
    }
}

static void build_barrier(Builder *b)
{
    uint32_t semantics =
        SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsWorkgroupMemoryMask;
    if (b->module->memory_model == SpvMemoryModelVulkan)
        semantics |= SpvMemorySemanticsMakeAvailableMask | SpvMemorySemanticsMakeVisibleMask;
    Inst *scope = const_u32(b->module, SpvScopeWorkgroup);
    build3(b, SpvOpControlBarrier, NULL, scope, scope, const_u32(b->module, semantics));
}

static void flush_sweeps(Clearer *c)
{
    if (!c->sweeps.count)
        return;
    EACH(Sweep, sweep, c->sweeps)
        build_sweep(c, sweep);
    build_barrier(&c->b);
    c->sweeps.count = 0;
    c->sweep_by_instances = (Map){.arena = c->module->scratch};
}

static void clear_entry_point(EntryPoint *entry, const InstList *variables, Inst *size_constant)
{
    Module *module = entry->function->module;
    Map empty = {.arena = module->scratch};
    Clearer c = {module, builder_at_start(entry->function->first), .arithmetic = empty,
                 .sweep_by_instances = empty};
    Builtin index = require_builtin(entry, SpvStorageClassInput, SpvBuiltInLocalInvocationIndex,
                                    type_u32(module));
    Inst *invocation = build_load(&c.b, build_part_pointer(&c.b, index));
    /* The function's DebugFunctionDefinition must stay in its first block. */
    invocation->debug_records = c.b.before->debug_records;
    c.b.before->debug_records = NULL;
    if (invocation->type->opcode != SpvOpTypeInt)
        refuse(module, variables->items[0], "LocalInvocationIndex is not an integer");
    /* The body is set aside, so that each loop need not move it to a new block. */
    Block *body = cfg_split_before(c.b.before);
    c.b.before = NULL;
    c.invocation = as_u32(&c, invocation);
    c.invocation_count = count_invocations(&c, entry, size_constant);

    EACH(Inst, variable, *variables) {
        Inst *type = variable_data_type(variable);
        if (!type || (type->contents & CONTAINS_RUNTIME_ARRAY))
            refuse(module, variable, "its size is unknown");
        collect_leaves(&c, (Leaf){variable, type, NULL}, const_u32(module, 1));
        /* Blocks overlay each other, so two invocations could race for one byte. */
        if (type_without_arrays(type)->flags & STRUCT_BLOCK)
            flush_sweeps(&c);
    }
    flush_sweeps(&c);
    build_branch(&c.b, body);
    cfg_join_successor(c.b.block);
}

static InstList workgroup_variables(CallGraph *calls, Function *root)
{
    InstList variables = {0};
    InstList globals = call_tree_globals(calls, root);
    EACH(Inst, global, globals) {
        if (inst_is_variable_in(global, SpvStorageClassWorkgroup))
            VEC_PUSH(root->module->scratch, variables, global);
    }
    return variables;
}

void zero_init_workgroup_memory(const PassRun *run)
{
    Module *module = run->module;
    bool is_needed = false;
    EACH_GLOBAL(global, module) {
        if (inst_is_variable_in(global, SpvStorageClassWorkgroup)) {
            is_needed |= global->uses != NULL;
            uint32_t without_initializer = global->opcode == SpvOpVariable ? 1 : 2;
            if (global->operand_count > without_initializer)
                inst_truncate(global, without_initializer);
        }
    }
    if (!is_needed)
        return;
    /* Entry points that share a function may each list their own index builtin. */
    tailor_entry_points(module);
    Inst *size_constant = require_size_constant(module);
    CallGraph *calls = call_graph_new(module);
    EACH(EntryPoint, entry, module->entry_points) {
        InstList variables = workgroup_variables(calls, entry->function);
        if (variables.count)
            clear_entry_point(entry, &variables, size_constant);
    }
}
