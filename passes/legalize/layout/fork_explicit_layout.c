/* --fork-explicit-layout: every use of a type gets the layout that its storage class demands. A
 * type that is used in two ways becomes two types ("forks"), with conversions between them:
 *
 *     buffer S b;  S local = b;    =>    buffer S_std430 b;  S local = copy_logical(b);
 *
 * Buffers need offsets and strides; Function, Private and plain Workgroup memory may not have
 * them (VUID 10684); inputs and outputs have offsets only for transform feedback. Values may
 * have any fork, so they take the one that spares a conversion. The input's layout may be
 * partial or missing; what it gives a buffer stays. */
#include "analysis/interface.h"
#include "ir/intern.h"
#include "passes/legalize/layout/layout_passes.h"
#include "rewrite/retype.h"

typedef struct Forker {
    const Options *options;
    LayoutRule chosen; /* LAYOUT_NONE: the target's */
    Map forks;         /* by type and fork: the pairs that memory uses */
    Map value_types;   /* a type's only fork in memory, or else its plain one */
} Forker;

static LayoutRule rule_named(const char *name)
{
    if (!strcmp(name, "std140"))
        return LAYOUT_STD140;
    if (!strcmp(name, "std430"))
        return LAYOUT_STD430;
    return strcmp(name, "scalar") ? LAYOUT_NONE : LAYOUT_SCALAR;
}

bool fork_explicit_layout_accepts(const char *argument)
{
    return rule_named(argument) != LAYOUT_NONE;
}

static LayoutRule rule_for(const Forker *forker, SpvStorageClass storage, const Inst *type)
{
    return forker->chosen ? forker->chosen : target_layout_rule(forker->options, storage, type);
}

static void note_forks(Retype *r, Inst *type, Inst *fork)
{
    Forker *forker = r->data;
    if (!type_is_aggregate(type) || map_get2(&forker->forks, type, fork->index))
        return;
    map_put2(&forker->forks, type, fork->index, fork);
    bool is_shared = map_get(&forker->value_types, type);
    map_put(&forker->value_types, type,
            is_shared ? layout_apply(&r->layouts, type, LAYOUT_NONE) : fork);
    for (uint32_t i = 0; i < type_part_count(type); i++)
        note_forks(r, inst_arg(type, i), inst_arg(fork, i));
}

static Inst *lay_out(Retype *r, const Inst *origin, SpvStorageClass storage, Inst *type)
{
    const Forker *forker = r->data;
    if ((type->contents & CONTAINS_BOOL) && storage != SpvStorageClassWorkgroup)
        context_fail(r->module->context, FAILURE_REFUSED,
                     "cannot lay out %s: it holds a boolean, which has no size in a buffer",
                     inst_describe(r->module, origin));
    if (is_buffer_array(storage, type))
        return array_like(r->module, type, lay_out(r, origin, storage, inst_arg(type, 0)), 0);
    return layout_apply(&r->layouts, type, rule_for(forker, storage, type));
}

static Inst *fork_for(Retype *r, const Inst *origin, SpvStorageClass storage, Inst *type)
{
    if (storage_needs_layout(r->module, storage, type))
        return lay_out(r, origin, storage, type);
    switch (storage) {
    case SpvStorageClassFunction:
    case SpvStorageClassPrivate:
    case SpvStorageClassWorkgroup:
    case SpvStorageClassUniformConstant:
        return layout_apply(&r->layouts, type, LAYOUT_NONE);
    case SpvStorageClassInput:
    case SpvStorageClassOutput:
        if (origin->opcode == SpvOpVariable && storage == SpvStorageClassOutput &&
            interface_has_decoration(origin, SpvDecorationXfbBuffer))
            return type;
        return layout_apply(&r->layouts, type, LAYOUT_INTERFACE);
    default:
        return type;
    }
}

static Inst *memory_type(Retype *r, const Inst *origin, SpvStorageClass storage, Inst *type)
{
    Inst *fork = fork_for(r, origin, storage, type);
    note_forks(r, type, fork);
    return fork;
}

static Inst *value_type(Retype *r, Inst *type)
{
    const Forker *forker = r->data;
    Inst *fork = map_get(&forker->value_types, type);
    return fork ? fork : layout_apply(&r->layouts, type, LAYOUT_NONE);
}

/* ArrayStride on a pointer is layout as well. */
static void strip_pointer_strides(Module *module)
{
    bool changed = false;
    EACH_GLOBAL(type, module) {
        if (type->opcode != SpvOpTypePointer || !type->array_stride)
            continue;
        SpvStorageClass storage = type_storage(type);
        if (storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate ||
            (storage == SpvStorageClassWorkgroup && !workgroup_blocks_overlap(module))) {
            type->array_stride = 0;
            changed = true;
        }
    }
    if (changed)
        module_reintern(module);
}

/* The stride of the array that a pointer leads into, or else the one that the rule gives. */
static uint32_t stride_at(Layouts *layouts, const Inst *pointer, LayoutRule rule)
{
    if (inst_is_access_chain(pointer) && pointer->operand_count > 1) {
        const Inst *parent = chain_container(pointer);
        if (parent && type_is_array(parent))
            return parent->array_stride;
    }
    layouts->subject = pointer;
    Inst *run = type_array(layouts->module, type_pointee(pointer->type), NULL, 0);
    return layout_apply(layouts, run, rule)->array_stride;
}

/* OpPtrAccessChain steps by the ArrayStride of its base's type, which buffers must therefore give.
 */
static void complete_pointer_stride(Layouts *layouts, Map *completed, Inst *step,
                                    const Forker *forker)
{
    Inst *base = inst_arg(step, 0);
    Inst *type = base->type;
    if (!type_pointee(type) || (type->array_stride && !map_get(completed, type)) ||
        !storage_needs_layout(layouts->module, type_storage(type), type_pointee(type)))
        return;
    if (type->array_stride && !inst_is_access_chain(base))
        return;
    uint32_t stride =
        stride_at(layouts, base, rule_for(forker, type_storage(type), type_pointee(type)));
    if (type->array_stride && type->array_stride != stride)
        inst_fail(layouts->module, FAILURE_REFUSED, step,
                  "its base has no ArrayStride, and others of its type step by another");
    type->array_stride = stride;
    map_put(completed, type, type);
}

static void complete_pointer_strides(Module *module, const Forker *forker)
{
    Layouts layouts = layouts_new(module);
    Map completed = {.arena = module->scratch};
    EACH_MODULE_INST(inst, module) {
        if (inst_is_pointer_step(inst))
            complete_pointer_stride(&layouts, &completed, inst, forker);
    }
    if (completed.count)
        module_reintern(module);
}

void fork_explicit_layout(const PassRun *run)
{
    static const RetypePolicy policy = {.memory = memory_type, .value = value_type};
    Map empty = {.arena = run->module->scratch};
    Forker forker = {run->options, run->argument ? rule_named(run->argument) : LAYOUT_NONE, empty,
                     empty};
    strip_pointer_strides(run->module);
    retype_module(run->module, &policy, &forker);
    complete_pointer_strides(run->module, &forker);
}
