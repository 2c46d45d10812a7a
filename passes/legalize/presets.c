/* --legalize-vulkan, --legalize-metal and --legalize-untrusted: the passes that each purpose needs,
 * in an order in which none undoes or outruns another. */
#include "passes/pass.h"

static void add(const PassRun *run, TextList *flags, const char *flag, const char *argument)
{
    if (argument)
        flag = context_format(run->module->context, "%s=%s", flag, argument);
    VEC_PUSH(run->module->arena, *flags, flag);
}

static TextList legalize_vulkan(const PassRun *run)
{
    TextList flags = {0};
    add(run, &flags, "--inline-pointer-lets", NULL);
    add(run, &flags, "--simplify-pointers", NULL);
    add(run, &flags, "--wrap-cbuffer-elements", NULL);
    add(run, &flags, "--fix-builtin-types", NULL);
    add(run, &flags, "--fix-builtin-capabilities", NULL);
    add(run, &flags, "--fix-memory-semantics", NULL);
    add(run, &flags, "--fix-image-queries", NULL);
    add(run, &flags, "--fork-explicit-layout", NULL);
    return flags;
}

static TextList legalize_metal(const PassRun *run)
{
    const Options *options = run->options;
    TextList flags = {0};
    add(run, &flags, "--wrap-cbuffer-elements=metal", NULL);
    add(run, &flags, "--fix-builtin-types", NULL);
    if (!options->disable_workgroup_init) /* first, since it may add an input */
        add(run, &flags, "--zero-init-workgroup-memory", NULL);
    add(run, &flags, "--canonicalize-entry-point-io", NULL);
    for (uint32_t i = 0; i < options->external_texture_count; i++)
        add(run, &flags, "--lower-external-textures", options->external_textures[i]);
    add(run, &flags, "--promote-initializers", NULL);
    add(run, &flags, "--wrap-arrays-in-structs", NULL);
    add(run, &flags, "--pad-array-elements", NULL);
    add(run, &flags, "--module-vars-to-params", "metal");
    add(run, &flags, "--inline-pointer-lets", NULL);
    add(run, &flags, "--simplify-pointers", NULL);
    add(run, &flags, "--array-length-from-uniform", run->argument);
    return flags;
}

/* A loop's new way out may skip the store that sets a variable, so loops come before the search for
 * unset ones. Arithmetic is left unguarded where the code around it makes that safe, so it waits
 * for both. The last two add only arithmetic and loops that need no guard. */
static TextList legalize_untrusted(const PassRun *run)
{
    TextList flags = {0};
    add(run, &flags, "--bound-loops", NULL);
    add(run, &flags, "--remove-undef", NULL);
    add(run, &flags, "--define-arithmetic", NULL);
    add(run, &flags, "--graphics-robust-access", NULL);
    add(run, &flags, "--zero-init-workgroup-memory", NULL);
    return flags;
}

static const Pass passes[] = {
    {"--legalize-vulkan", NULL, "Repair pointers, blocks, builtins, atomics, queries and layout",
     .expand = legalize_vulkan, .properties = PASS_REPAIRS},
    {"--legalize-metal", "SET:BINDING",
     "Prepare for translation to Metal; the argument places the size buffer",
     .expand = legalize_metal, .accepts = accepts_binding,
     .properties = PASS_REPAIRS | PASS_ADDS_BINDINGS},
    {"--legalize-untrusted", NULL, "Define arithmetic, indices, unset values and the end of loops",
     .expand = legalize_untrusted},
};

const PassGroup preset_passes = {"Legalization presets", passes, COUNT_OF(passes)};
