/* --remove-duplicates and --unify-const. Reading has already merged equal types and constants,
 * capabilities and extensions. What is left has an identity of its own in the graph: structs,
 * imports, decorations and expressions of specialization constants.
 *
 * Merging two structs makes the arrays of them equal, and then the structs of those. Numbering
 * the classes of equal types from the leaves up finds all of that in one pass. */
#include "base/map.h"
#include "ir/annotation.h"
#include "ir/intern.h"
#include "ir/traits.h"
#include "ir/type.h"
#include "ir/visit.h"
#include "ir/walk.h"
#include "passes/module/module_passes.h"

typedef struct Merger {
    Module *module;
    bool ignore_names;
    InstNotes firsts; /* of each type's class */
    Map classes;      /* by hash */
} Merger;

static uint64_t hash_annotation(const Annotation *annotation)
{
    uint64_t hash = hash_mix(annotation->opcode, annotation->decoration);
    if (annotation->opcode == SpvOpDecorateId) {
        EACH_OPERAND(operand, annotation->ids)
            hash = hash_mix(hash, operand->def->index);
    }
    for (uint32_t i = 0; i < annotation->word_count; i++)
        hash = hash_mix(hash, annotation->words[i]);
    return hash;
}

static uint64_t hash_list(const Merger *m, uint64_t hash, const Annotation *list)
{
    for (; list; list = list->next) {
        if (!m->ignore_names || list->decoration != ANNOTATION_NAME)
            hash = hash_mix(hash, hash_annotation(list));
    }
    return hash;
}

static bool same_lists(const Merger *m, const Annotation *a, const Annotation *b)
{
    const char *x = annotation_name(a);
    const char *y = annotation_name(b);
    return same_decorations(a, b) && (m->ignore_names || (x && y ? strcmp(x, y) == 0 : x == y));
}

static uint32_t layout_flags(const Inst *type)
{
    uint32_t layout =
        type->opcode == SpvOpTypeStruct ? STRUCT_EXPLICIT_LAYOUT | STRUCT_XFB_OFFSETS : 0;
    return type->flags & (INST_DECORATION_FLAGS | layout);
}

/* Whether the type may be merged with others. Physical pointers are not, since they can form
 * cycles. */
static bool has_class(const Inst *type)
{
    bool is_logical_pointer = type->opcode == SpvOpTypePointer && !type_may_lead_back(type);
    return type->opcode == SpvOpTypeStruct ||
           ((type->flags & INST_INTERNED) && (type_is_array(type) || is_logical_pointer));
}

static const Inst *class_of(const Merger *m, const Inst *def)
{
    return NOTE(Inst, m->firsts, def) ? NOTE(Inst, m->firsts, def) : def;
}

static uint64_t hash_type(const Merger *m, const Inst *type)
{
    uint64_t hash = hash_mix(type->opcode, layout_flags(type));
    EACH_OPERAND(operand, type)
        hash = hash_mix(hash, operand->def ? class_of(m, operand->def)->index : operand->literal);
    if (type->opcode != SpvOpTypeStruct)
        return hash_mix(hash, type->array_stride);
    for (uint32_t i = 0; i < type->operand_count; i++) {
        const Member *member = &type->members[i];
        hash = hash_mix(hash, (uint64_t)member->offset << 32 | member->matrix_stride);
        hash = hash_list(m, hash_mix(hash, member->order), member->annotations);
    }
    return hash_list(m, hash, type->annotations);
}

static bool same_member(const Merger *m, const Member *a, const Member *b)
{
    return a->has_offset == b->has_offset && a->offset == b->offset &&
           a->matrix_stride == b->matrix_stride && a->order == b->order &&
           same_lists(m, a->annotations, b->annotations);
}

static bool same_type(const Merger *m, const Inst *a, const Inst *b)
{
    if (a->opcode != b->opcode || a->operand_count != b->operand_count ||
        layout_flags(a) != layout_flags(b))
        return false;
    bool is_struct = a->opcode == SpvOpTypeStruct;
    for (uint32_t i = 0; i < a->operand_count; i++) {
        if (inst_arg(a, i) ? class_of(m, inst_arg(a, i)) != class_of(m, inst_arg(b, i))
                           : inst_literal(a, i) != inst_literal(b, i))
            return false;
        if (is_struct && !same_member(m, &a->members[i], &b->members[i]))
            return false;
    }
    return is_struct ? same_lists(m, a->annotations, b->annotations)
                     : a->array_stride == b->array_stride;
}

/* NOLINTNEXTLINE(misc-no-recursion): types are at most MAX_TYPE_DEPTH deep. */
static void classify(Merger *m, Inst *type)
{
    if (NOTE(Inst, m->firsts, type) || !has_class(type))
        return;
    NOTE_SET(m->firsts, type, type);
    EACH_OPERAND(operand, type) {
        if (operand->def)
            classify(m, operand->def);
    }
    uint64_t hash = hash_type(m, type);
    Inst *first = map_get2(&m->classes, m, hash);
    if (!first)
        map_put2(&m->classes, m, hash, type);
    else if (same_type(m, first, type))
        NOTE_SET(m->firsts, type, first);
}

static void merge_structs(Module *module, bool ignore_names)
{
    Merger m = {module, ignore_names, {walk_begin(module)}, {.arena = module->scratch}};
    InstList duplicates = {0};
    EACH_GLOBAL(inst, module) {
        if (inst->opcode != SpvOpTypeStruct)
            continue;
        classify(&m, inst);
        if (NOTE(Inst, m.firsts, inst) != inst)
            VEC_PUSH(module->scratch, duplicates, inst);
    }
    EACH(Inst, duplicate, duplicates)
        intern_merge(module, duplicate, NOTE(Inst, m.firsts, duplicate));
    if (duplicates.count)
        module_reintern(module);
}

/* Debug instructions refer to their set weakly, and keep it. */
static void merge_imports(Module *module)
{
    Map firsts = {.arena = module->scratch};
    EACH(Inst, import, module->imports) {
        if (inst_is_dead(import) || import->ext_set == EXT_SHADER_DEBUG ||
            import->ext_set == EXT_OPENCL_DEBUG)
            continue;
        uint64_t hash = hash_text(0, import->text);
        Inst *first = map_get2(&firsts, module, hash);
        if (!first)
            map_put2(&firsts, module, hash, import);
        else if (strcmp(first->text, import->text) == 0)
            inst_replace(module, import, first);
    }
}

static bool is_first_of_kind(const Annotation *annotation, const Annotation *const *list,
                             void *seen)
{
    if (annotation->decoration == ANNOTATION_NAME || !(*list)->next)
        return true;
    uint64_t hash = hash_annotation(annotation);
    const Annotation *first = map_get2(seen, (const void *)list, hash);
    if (!first)
        map_put2(seen, (const void *)list, hash, (void *)annotation);
    return !first || !same_annotation(first, annotation);
}

void remove_duplicates(Module *module, bool ignore_names)
{
    Map seen = {.arena = module->scratch};
    filter_annotations(module, is_first_of_kind, &seen);
    if (module->imports.count > 1)
        merge_imports(module);
    merge_structs(module, ignore_names);
}

/* A decoration, above all SpecId, makes a specialization constant its own value. The intern table
 * is only borrowed to find the equal ones: interning anew takes them out again. */
void unify_spec_constants(const PassRun *run)
{
    Module *module = run->module;
    EACH_GLOBAL(inst, module) {
        bool derived = inst->opcode == SpvOpSpecConstantOp ||
                       inst->opcode == SpvOpSpecConstantComposite ||
                       inst->opcode == SpvOpSpecConstantCompositeReplicateEXT;
        if (!derived || (inst->flags & INST_DECORATION_FLAGS) ||
            annotation_has_decorations(inst->annotations))
            continue;
        Inst *first = intern_inst(module, inst);
        if (first != inst)
            intern_merge(module, inst, first);
    }
    module_reintern(module);
}
