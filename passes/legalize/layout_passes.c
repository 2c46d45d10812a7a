#include "passes/legalize/layout_passes.h"

static void run_fix_storage_class(const PassRun *run)
{
    fix_storage_class(run->module);
}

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
    {"--fork-explicit-layout", "std140|std430|scalar",
     "Give each use of a type the layout that its storage class demands",
     .run = fork_explicit_layout, .accepts = fork_explicit_layout_accepts,
     .properties = PASS_REPAIRS},
    {"--fix-builtin-types", NULL, "Make integer builtins unsigned, and SampleMask an array",
     .run = fix_builtin_types, .properties = PASS_REPAIRS},
    {"--wrap-cbuffer-elements", "all|metal", "Put Uniform contents that are no block into one",
     .run = wrap_cbuffer_elements, .accepts = wrap_cbuffer_elements_accepts,
     .properties = PASS_REPAIRS},
    {"--wrap-arrays-in-structs", NULL, "Make each sized array the one member of a struct",
     .run = wrap_arrays_in_structs},
    {"--pad-array-elements", NULL, "Fill array elements in buffers up to their stride",
     .run = pad_array_elements},
    {"--promote-initializers", NULL, "Turn constant aggregates into constants and initializers",
     .run = promote_initializers},
    {"--inline-pointer-lets", NULL, "Remove pointer copies; put access chains beside their uses",
     .run = inline_pointer_lets, .properties = PASS_REPAIRS},
    {"--simplify-pointers", NULL, "Merge nested access chains and remove empty ones",
     .run = simplify_pointers, .properties = PASS_REPAIRS},
    {"--fix-storage-class", NULL, "Give each pointer the storage class and type of its origin",
     .run = run_fix_storage_class, .properties = PASS_REPAIRS},
    {"--fix-func-call-param", NULL, "Pass parts of variables to functions through a copy",
     .run = fix_func_call_param, .properties = PASS_REPAIRS},
    {"--eliminate-dead-members", NULL, "Remove the struct members that nothing reads",
     .run = eliminate_dead_members, .properties = PASS_OPTIONAL},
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
};

const PassGroup layout_passes = {"Legalization of types and layout", passes, COUNT_OF(passes)};
