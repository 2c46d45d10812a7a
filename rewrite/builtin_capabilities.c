/* Declares what a module's builtins need. The grammar lists the capabilities of which any one
 * enables a builtin, and for each the version that has it and the extensions that bring it to older
 * ones. Three things are not in the grammar:
 *
 * - ClipDistance, CullDistance and PointSize need a capability only where they are accessed, since
 *   every gl_PerVertex block declares them.
 * - PointSize needs one of its own in geometry and tessellation shaders.
 * - Geometry and MultiViewport do not let a stage before the geometry shader write Layer or
 *   ViewportIndex, and ray tracing does not give a fragment shader PrimitiveId (VUID 04333). */
#include "ir/builtin.h"
#include "ir/capability.h"
#include "rewrite/interface.h"
#include "rewrite/ports.h"

/* For a declaration alone, which the validator checks even if no entry point has it. */
#define NO_STAGE SpvExecutionModelMax

/* The ways to get a capability or a builtin, best first. */
typedef enum Source {
    SOURCE_CORE,
    SOURCE_KHR,
    SOURCE_EXT,
    SOURCE_VENDOR,
    SOURCE_LATER_VERSION,
    SOURCE_NONE,
} Source;

static Source extension_source(const char *name)
{
    if (strncmp(name, "SPV_KHR_", strlen("SPV_KHR_")) == 0)
        return SOURCE_KHR;
    return strncmp(name, "SPV_EXT_", strlen("SPV_EXT_")) == 0 ? SOURCE_EXT : SOURCE_VENDOR;
}

/* One that the module has, or else the most widely supported. NULL if the entry names none. */
static const char *best_extension(const Module *module, const GrammarEntry *entry)
{
    const char *best = NULL;
    for (uint32_t i = 0; grammar_extension(entry, i); i++) {
        const char *name = grammar_extension(entry, i);
        if (module_has_extension(module, name))
            return name;
        if (!best || extension_source(name) < extension_source(best))
            best = name;
    }
    return best;
}

static Source source_of(const Module *module, const GrammarEntry *entry)
{
    if (SPIRV_VERSION(1, entry->version) <= module->version)
        return SOURCE_CORE;
    const char *extension = best_extension(module, entry);
    if (extension)
        return extension_source(extension);
    /* Version 1.4 changes the rules for what a module already has. */
    return entry->version <= 3 ? SOURCE_LATER_VERSION : SOURCE_NONE;
}

static void make_available(Module *module, const GrammarEntry *entry)
{
    Source source = source_of(module, entry);
    if (source == SOURCE_LATER_VERSION)
        module_require_version(module, SPIRV_VERSION(1, entry->version));
    else if (source != SOURCE_CORE && source != SOURCE_NONE)
        module_add_extension(module, best_extension(module, entry));
}

static bool serves_stage(uint32_t capability, uint32_t builtin, SpvExecutionModel model)
{
    if (capability == SpvCapabilityKernel)
        return false;
    if (builtin == SpvBuiltInPrimitiveId && model == SpvExecutionModelFragment)
        return capability != SpvCapabilityRayTracingKHR && capability != SpvCapabilityRayTracingNV;
    if ((builtin == SpvBuiltInLayer || builtin == SpvBuiltInViewportIndex) &&
        (model == SpvExecutionModelVertex || model == SpvExecutionModelTessellationEvaluation))
        return capability == SpvCapabilityShaderLayer ||
               capability == SpvCapabilityShaderViewportIndex ||
               capability == SpvCapabilityShaderViewportIndexLayerEXT;
    return true;
}

static void enable_builtin(Module *module, const GrammarEntry *builtin, SpvExecutionModel model)
{
    uint32_t count = 0;
    const uint32_t *enabling = grammar_capabilities(builtin, &count);
    const GrammarEntry *best = NULL;
    bool is_enabled = false;
    for (uint32_t i = 0; i < count; i++) {
        const GrammarEntry *capability = capability_entry(enabling[i]);
        if (!serves_stage(enabling[i], builtin->value, model))
            continue;
        is_enabled |= module_has_capability(module, enabling[i]);
        if (word_list_has(&module->capabilities, enabling[i]))
            make_available(module, capability);
        if (source_of(module, capability) < (best ? source_of(module, best) : SOURCE_NONE))
            best = capability;
    }
    if (best && !is_enabled) {
        module_add_capability(module, best->value);
        make_available(module, best);
    }
    if (!count)
        make_available(module, builtin);
}

static void declare_for(Module *module, const Annotation *annotations, SpvExecutionModel model,
                        bool is_accessed)
{
    uint32_t builtin = 0;
    if (!annotation_value(annotations, SpvDecorationBuiltIn, &builtin))
        return;
    const GrammarEntry *entry = grammar_find(grammar_kind("BuiltIn"), builtin);
    if (builtin == SpvBuiltInPointSize) {
        if (is_accessed && !module_has_capability(module, point_size_capability(model)))
            module_add_capability(module, point_size_capability(model));
    } else if (entry && (is_accessed || (builtin != SpvBuiltInClipDistance &&
                                         builtin != SpvBuiltInCullDistance))) {
        enable_builtin(module, entry, model);
    }
}

/* `accessed` may be NULL. It holds the accessed members of `type`, and WHOLE_VARIABLE for all. */
static void declare_for_members(Module *module, Inst *type, SpvExecutionModel model,
                                const Map *accessed)
{
    for (uint32_t i = 0; type->opcode == SpvOpTypeStruct && i < type->operand_count; i++) {
        bool is_accessed =
            accessed && (map_get2(accessed, type, i) || map_get2(accessed, type, WHOLE_VARIABLE));
        declare_for(module, type->members[i].annotations, model, is_accessed);
    }
}

static void declare_for_port(Module *module, const Port *port)
{
    Inst *variable = port->variable;
    Inst *type = type_without_arrays(type_pointee(variable->type));
    Map accessed = {.arena = module->scratch};
    for (uint32_t i = 0; i < port->accesses.count; i++)
        map_put2(&accessed, type, port->accesses.items[i].member, type);
    EACH(EntryPoint, entry, port->entries) {
        declare_for(module, variable->annotations, entry->model,
                    port->accesses.count || variable_initializer(variable));
        declare_for_members(module, type, entry->model, &accessed);
    }
}

bool declare_builtin_capabilities(Module *module)
{
    if (!module_is_shader(module))
        return false;
    uint32_t version = module->version;
    uint32_t declared = module->capabilities.count + module->extensions.count;
    /* The stages come first: what serves them serves a bare declaration too. */
    Ports ports = ports_survey(module);
    EACH(Port, port, ports.all) {
        if (interface_has_decoration(port->variable, SpvDecorationBuiltIn))
            declare_for_port(module, port);
    }
    EACH_GLOBAL(global, module) {
        if (!(global->flags & INST_PINNED))
            continue;
        declare_for(module, global->annotations, NO_STAGE, false);
        declare_for_members(module, global, NO_STAGE, NULL);
    }
    return module->version != version ||
           module->capabilities.count + module->extensions.count != declared;
}
