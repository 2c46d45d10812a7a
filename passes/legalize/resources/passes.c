#include "passes/legalize/resources/resources_passes.h"

/* Element i of an array of buffers now has binding + i, and keeps its slot. */
static void split_reported_slots(Module *module, Report *report)
{
    const SizeSlot *arrays = report->size_slots.items;
    uint32_t count = report->size_slots.count;
    memset(&report->size_slots, 0, sizeof report->size_slots);
    for (uint32_t k = 0; k < count; k++) {
        for (uint32_t i = 0; i < arrays[k].count; i++) {
            Binding buffer = {arrays[k].buffer.set, arrays[k].buffer.binding + i};
            VEC_PUSH(module->arena, report->size_slots,
                     ((SizeSlot){buffer, arrays[k].first + i, 1}));
        }
    }
}

static void run_split_descriptors(const PassRun *run)
{
    split_descriptors(run->module, run->pass->variant);
    if (run->pass->variant & SPLIT_DESCRIPTOR_ARRAYS)
        split_reported_slots(run->module, run->report);
}

static const Pass passes[] = {
    {"--array-length-from-uniform", "SET:BINDING",
     "Compute buffer lengths from a uniform block of sizes (default 0:30)",
     .run = array_length_from_uniform, .accepts = accepts_binding,
     .properties = PASS_ADDS_BINDINGS | PASS_REPAIRS},
    {"--lower-external-textures", "SET:BINDING[,PLANE1,PARAMS]",
     "Read that texture as two-plane YUV video", .run = lower_external_textures,
     .accepts = accepts_external_texture, .properties = PASS_ADDS_BINDINGS | PASS_NEEDS_ARGUMENT},
    {"--descriptor-scalar-replacement", NULL,
     "Split arrays and structs of descriptors into variables with consecutive bindings",
     .run = run_split_descriptors, .properties = PASS_REPAIRS | PASS_ADDS_BINDINGS,
     .variant = SPLIT_DESCRIPTOR_ARRAYS | SPLIT_DESCRIPTOR_STRUCTS},
    {"--descriptor-array-scalar-replacement", NULL, "The same for arrays alone",
     .run = run_split_descriptors, .properties = PASS_REPAIRS | PASS_ADDS_BINDINGS,
     .variant = SPLIT_DESCRIPTOR_ARRAYS},
    {"--descriptor-composite-scalar-replacement", NULL, "The same for structs alone",
     .run = run_split_descriptors, .properties = PASS_REPAIRS | PASS_ADDS_BINDINGS,
     .variant = SPLIT_DESCRIPTOR_STRUCTS},
    {"--legalize-multidim-array", NULL, "Give each array of descriptors a single dimension",
     .run = flatten_descriptor_arrays, .properties = PASS_REPAIRS},
    {"--replace-desc-array-access-using-var-index", NULL,
     "Index arrays of descriptors by constants, inside a switch", .run = switch_descriptor_indices},
    /* The bindings stay, but a texel buffer or a YCbCr sampler cannot serve two halves. */
    {"--split-combined-image-sampler", NULL,
     "Make each combined image sampler an image and a sampler with its binding",
     .run = split_combined_samplers, .properties = PASS_CHANGES_INTERFACE},
    {"--convert-to-sampled-image", "\"SET:BINDING ...\"",
     "Make the images at these bindings combined image samplers", .run = combine_samplers,
     .accepts = accepts_binding_list, .properties = PASS_NEEDS_ARGUMENT | PASS_CHANGES_INTERFACE},
    {"--resolve-binding-conflicts", NULL, "Raise bindings until no entry point uses one twice",
     .run = resolve_binding_conflicts, .properties = PASS_ADDS_BINDINGS},
    {"--remap-bindings", "SET:BINDING=SET:BINDING,...", "Move these bindings, all at once",
     .run = remap_bindings, .accepts = accepts_binding_moves,
     .properties = PASS_NEEDS_ARGUMENT | PASS_ADDS_BINDINGS},
};

const PassGroup resources_passes = {"Legalization of resources", passes, COUNT_OF(passes)};
