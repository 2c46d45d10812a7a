/* --resolve-binding-conflicts: raises binding numbers until no entry point uses two variables with
 * one set and binding.
 *
 * The variables keep one order: by set and binding, then samplers last, then by id. Within each
 * entry point, a variable's binding must be above that of the one before it. All those demands
 * point forward in the one order, so a single sweep finds the lowest numbers that meet them.
 *
 *     image 0, sampler 0, buffer 1, buffer 5   =>   image 0, sampler 1, buffer 2, buffer 5
 *
 * Hosts build their layouts by this rule, so even its ties are those of spirv-opt. The work is the
 * sort, and one step for each variable of each entry point. */

#include "analysis/call_graph.h"
#include "analysis/interface.h"
#include "base/map.h"
#include "base/sort.h"
#include "ir/type.h"
#include "passes/legalize/resources/resources_passes.h"

/* What one entry point has taken of the set that the sweep is in. */
typedef struct Taken {
    uint32_t set;
    uint64_t first_free;
} Taken;

typedef struct Resource {
    Inst *variable;
    Binding binding; /* in the input */
    uint64_t tie;
    VEC(Taken *) users;
} Resource;

typedef VEC(Resource *) ResourceList;

static uint64_t tie_of(const Module *module, const Inst *variable)
{
    Inst *type = variable_data_type(variable);
    bool is_sampler = type && type_without_arrays(type)->opcode == SpvOpTypeSampler;
    uint64_t id = inst_input_id(module, variable);
    if (!id) /* a pass made it, so it follows all that have one */
        id = (uint64_t)UINT32_MAX + variable->index;
    return (uint64_t)is_sampler << 63 | id;
}

static int compare_resources(const void *left, const void *right)
{
    const Resource *a = *(Resource *const *)left, *b = *(Resource *const *)right;
    if (!same_binding(a->binding, b->binding))
        return binding_rank(a->binding) < binding_rank(b->binding) ? -1 : 1;
    return (a->tie > b->tie) - (a->tie < b->tie);
}

static ResourceList used_resources(Module *module)
{
    ResourceList resources = {0};
    Map by_variable = {.arena = module->scratch};
    CallGraph *graph = call_graph_new(module);
    EACH(EntryPoint, entry, module->entry_points) {
        Taken *taken = NEW(module->scratch, Taken);
        InstList used = call_tree_globals(graph, entry->function);
        EACH(Inst, variable, used) {
            Binding binding;
            if (!variable_binding(variable, &binding))
                continue;
            Resource *resource = map_get(&by_variable, variable);
            if (!resource) {
                resource = NEW(module->scratch, Resource);
                *resource = (Resource){variable, binding, .tie = tie_of(module, variable)};
                map_put(&by_variable, variable, resource);
                VEC_PUSH(module->scratch, resources, resource);
            }
            VEC_PUSH(module->scratch, resource->users, taken);
        }
    }
    sort_items(module->scratch, resources.items, resources.count, sizeof(Resource *),
               compare_resources);
    return resources;
}

static void place(Module *module, const Resource *resource)
{
    Binding old = resource->binding;
    uint64_t binding = old.binding;
    EACH(Taken, taken, resource->users) {
        if (taken->set == old.set && taken->first_free > binding)
            binding = taken->first_free;
    }
    if (binding > UINT32_MAX)
        context_fail(module->context, FAILURE_REFUSED, "cannot move %s: no higher binding is left",
                     inst_describe(module, resource->variable));
    EACH(Taken, taken, resource->users)
        *taken = (Taken){old.set, binding + 1};
    if (binding != old.binding)
        decorate_with(module, resource->variable, SpvDecorationBinding, (uint32_t)binding);
}

void resolve_binding_conflicts(const PassRun *run)
{
    Module *module = run->module;
    ResourceList resources = used_resources(module);
    Map first_at = {.arena = module->scratch}; /* the first variable of each old binding */
    EACH(Resource, resource, resources) {
        place(module, resource);
        if (!map_get2(&first_at, module, binding_rank(resource->binding)))
            map_put2(&first_at, module, binding_rank(resource->binding), resource->variable);
    }
    BindingRefs reported = reported_bindings(module, run->report);
    EACH(Binding, binding, reported) {
        const Inst *variable = map_get2(&first_at, module, binding_rank(*binding));
        if (variable)
            variable_binding(variable, binding);
    }
}
