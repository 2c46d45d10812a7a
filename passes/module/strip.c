/* --strip-debug and --strip-nonsemantic. The verifier has made sure that nothing semantic uses a
 * non-semantic result, so whole instruction sets can go. */
#include "ir/annotation.h"
#include "ir/debug_info.h"
#include "ir/traits.h"
#include "ir/visit.h"
#include "passes/module/module_passes.h"

#define SET_BIT(set) (1U << (set))

enum {
    DEBUG_SETS = SET_BIT(EXT_SHADER_DEBUG) | SET_BIT(EXT_OPENCL_DEBUG),
    NON_SEMANTIC_SETS = SET_BIT(EXT_SHADER_DEBUG) | SET_BIT(EXT_NON_SEMANTIC),
};

typedef struct Stripper {
    Module *module;
    uint32_t sets;
    InstList doomed;
} Stripper;

static uint32_t imported_sets(const Module *module)
{
    uint32_t sets = 0;
    EACH(Inst, import, module->imports)
        sets |= inst_is_dead(import) ? 0 : SET_BIT(import->ext_set);
    return sets;
}

/* Line numbers and flags are constants. Unpinned, they are written only if the code uses them. */
static void release_constants(const Inst *inst)
{
    if (!inst)
        return;
    EACH_OPERAND(operand, inst) {
        if (operand->def && operand->def->type && (operand->def->flags & INST_INTERNED))
            operand->def->flags &= (uint16_t)~INST_PINNED;
    }
}

static void find_doomed(Inst *inst, void *data)
{
    Stripper *s = data;
    if (inst->location && (s->sets & DEBUG_SETS))
        release_constants(inst->location->debug_line);
    if (!(s->sets & SET_BIT(inst_ext_set(inst))))
        return;
    release_constants(inst);
    bool is_record = (inst->flags & INST_WEAK) && !(inst->flags & INST_PINNED) &&
                     (inst_debug_op(inst) == DEBUG_DECLARE || inst_debug_op(inst) == DEBUG_VALUE ||
                      inst_debug_op(inst) == DEBUG_FUNCTION_DEFINITION);
    if (!is_record)
        VEC_PUSH(s->module->scratch, s->doomed, inst);
}

void delete_nonsemantic(Module *module, InstList *doomed)
{
    while (doomed->count) {
        Inst *inst = VEC_POP(*doomed);
        if (inst_is_dead(inst))
            continue;
        EACH_USE(use, inst)
            VEC_PUSH(module->scratch, *doomed, use->user);
        inst_delete(module, inst);
    }
}

static void strip_sets(Module *module, uint32_t sets)
{
    if (!(imported_sets(module) & sets))
        return;
    Stripper s = {.module = module, .sets = sets};
    visit_insts(module, find_doomed, &s);
    if (sets & DEBUG_SETS)
        module_strip_locations(module, false, true);
    delete_nonsemantic(module, &s.doomed);
    EACH(Inst, import, module->imports) {
        if (!inst_is_dead(import) && (sets & SET_BIT(import->ext_set)) && !import->uses)
            inst_delete(module, import);
    }
    if (!(imported_sets(module) & NON_SEMANTIC_SETS))
        remove_extension(module, "SPV_KHR_non_semantic_info");
}

static bool is_decoration(const Annotation *annotation, const Annotation *const *list, void *data)
{
    (void)list;
    (void)data;
    return annotation->decoration != ANNOTATION_NAME;
}

void strip_debug(const PassRun *run)
{
    Module *module = run->module;
    strip_sets(module, DEBUG_SETS);
    module_strip_locations(module, true, false);
    filter_annotations(module, is_decoration, NULL);
    EACH(Inst, source, module->sources) {
        if (!inst_is_dead(source) && source->opcode != SpvOpString &&
            source->opcode != SpvOpSamplerImageAddressingModeNV)
            inst_delete(module, source);
    }
    /* What is left of the strings are formats for printf and their like. */
    EACH(Inst, source, module->sources) {
        if (!inst_is_dead(source) && source->opcode == SpvOpString && !source->uses)
            inst_delete(module, source);
    }
}

static bool is_semantic(const Annotation *annotation, const Annotation *const *list,
                        void *keeps_strings)
{
    (void)list;
    if (annotation->decoration == SpvDecorationUserSemantic ||
        annotation->decoration == SpvDecorationUserTypeGOOGLE ||
        annotation->decoration == SpvDecorationCounterBuffer)
        return false;
    *(bool *)keeps_strings |= annotation->opcode == SpvOpDecorateString;
    return true;
}

void strip_nonsemantic(const PassRun *run)
{
    Module *module = run->module;
    /* The two sets of debug information share the locations, so they go or stay together. */
    bool has_debug_info = imported_sets(module) & SET_BIT(EXT_SHADER_DEBUG);
    strip_sets(module, SET_BIT(EXT_NON_SEMANTIC) | (has_debug_info ? DEBUG_SETS : 0));
    bool keeps_strings = false;
    filter_annotations(module, is_semantic, &keeps_strings);
    remove_extension(module, "SPV_KHR_non_semantic_info");
    remove_extension(module, "SPV_GOOGLE_user_type");
    if (!keeps_strings) {
        remove_extension(module, "SPV_GOOGLE_hlsl_functionality1");
        remove_extension(module, "SPV_GOOGLE_decorate_string");
    }
}
