/* Prepared modules. The pipeline's output is read once more, which gives a graph without the gaps
 * that passes leave, and each variant is made from that (passes/spec_constants/variant.c). */
#include "plugin/library/module.h"

#include "passes/spec_constants/variant.h"
#include "plugin/library/run.h"
#include "spv_io/reader.h"
#include "validate/verify.h"

struct spvkiln_module {
    Context context;        /* holds the prototype, or else why there is none */
    spvkiln_result *shared; /* the pipeline's run; the prototype points into its output */
    Plan plan;              /* what still applies to a variant; it points into no pipeline */
    bool is_for_size;
    Census input;
    const Prototype *prototype;
};

static Plan plan_for_variants(const Plan *plan)
{
    Plan kept = {.options = plan->options,
                 .target_env = plan->target_env,
                 .relaxed_rules = plan->relaxed_rules,
                 .max_id_bound = plan->max_id_bound,
                 .validate = plan->validate,
                 .validate_after_all = plan->validate_after_all};
    kept.options.external_textures = NULL;
    kept.options.external_texture_count = 0;
    kept.options.kept_entry_points = (TextList){0};
    kept.options.next_stage = NULL;
    return kept;
}

static bool optimizes_for_size(const Plan *plan)
{
    for (uint32_t i = 0; i < plan->passes.count; i++) {
        if (strcmp(plan->passes.items[i].pass->flag, "-Os") == 0)
            return true;
    }
    return false;
}

static void prepare(void *data)
{
    spvkiln_module *module = data;
    Context *context = &module->context;
    Words words = module->shared->output;
    module->input = take_census(context, module->shared->input);
    Module *graph = read_module(context, words.items, words.count);
    verify_module(graph);
    module->prototype = prototype_of(graph, &module->plan.options, module->is_for_size,
                                     module->shared->report.open_spec_ids);
}

spvkiln_module *module_from_result(const spvkiln_pipeline *pipeline, spvkiln_result *shared)
{
    spvkiln_module *module = shared ? heap_allocate(&shared->heap, sizeof *module) : NULL;
    if (!module) {
        spvkiln_result_destroy(shared);
        return NULL;
    }
    *module = (spvkiln_module){.shared = shared,
                               .plan = plan_for_variants(&pipeline->plan),
                               .is_for_size = optimizes_for_size(&pipeline->plan)};
    context_init(&module->context);
    module->context.heap = shared->heap;
    if (spvkiln_result_status(shared) == 0)
        context_try(&module->context, prepare, module);
    arena_destroy(&module->context.scratch);
    heap_free(&shared->heap, shared->input.items);
    shared->input = (Words){0};
    return module;
}

spvkiln_module *spvkiln_module_create(const spvkiln_pipeline *pipeline, const uint32_t *words,
                                      size_t word_count)
{
    return module_from_result(pipeline, spvkiln_run(pipeline, words, word_count));
}

void spvkiln_module_destroy(spvkiln_module *module)
{
    if (!module)
        return;
    spvkiln_result *shared = module->shared;
    context_destroy(&module->context);
    heap_free(&shared->heap, module);
    spvkiln_result_destroy(shared);
}

typedef struct Order {
    const spvkiln_module *module;
    const char *settings; /* or NULL, and the next four */
    const spvkiln_map_entry *entries;
    size_t entry_count;
    const char *data;
    size_t data_size;
    Run run;
    spvkiln_result *result;
} Order;

/* Vulkan wants every entry within the data, also one whose id the module lacks. */
static const RawValue *find_values(const Order *order)
{
    Context *context = order->run.context;
    if (order->entry_count && !order->entries)
        context_fail(context, FAILURE_REFUSED, "the entries are NULL");
    RawValue *values = NEW_ARRAY(&context->arena, RawValue, order->entry_count);
    size_t data_size = order->data ? order->data_size : 0;
    for (size_t i = 0; i < order->entry_count; i++) {
        spvkiln_map_entry entry = order->entries[i];
        if (entry.offset >= data_size || entry.size > data_size - entry.offset)
            context_fail(context, FAILURE_REFUSED,
                         "SpecId %u, of size %zu at offset %u, lies past the data, of size %zu",
                         entry.id, entry.size, entry.offset, data_size);
        values[i] = (RawValue){entry.id, order->data + entry.offset, entry.size};
    }
    return values;
}

static void fill_order(void *data)
{
    Order *order = data;
    Run *run = &order->run;
    const spvkiln_module *module = order->module;
    if (!module->prototype)
        context_fail(run->context, module->context.failure, "cannot specialize: %s",
                     module->context.error);
    Specialization specialization = {order->settings, find_values(order), order->entry_count};
    run->module = make_variant(run->context, module->prototype, specialization);
    finish_variant(run);
    keep_census(run->context, order->result, &module->input);
    keep_output(run->context, order->result, &module->shared->report, run->output);
}

static spvkiln_result *specialize(Order order)
{
    const spvkiln_result *shared = order.module ? order.module->shared : NULL;
    Context context;
    order.result = shared ? begin_result(&context, shared->heap) : NULL;
    if (!order.result)
        return NULL;
    order.run = (Run){.plan = &order.module->plan, .context = &context};
    if (spvkiln_result_status(shared) == 0)
        context_try(&context, fill_order, &order);
    return end_result(&context, order.result, shared, order.run.log);
}

spvkiln_result *spvkiln_module_specialize(const spvkiln_module *module,
                                          const spvkiln_map_entry *entries, size_t entry_count,
                                          const void *data, size_t data_size)
{
    return specialize((Order){.module = module,
                              .entries = entries,
                              .entry_count = entry_count,
                              .data = data,
                              .data_size = data_size});
}

spvkiln_result *specialize_with_settings(const spvkiln_module *module, const char *settings)
{
    return specialize((Order){.module = module, .settings = settings});
}
