#include "ir/visit.h"

#include "base/map.h"
#include "ir/annotation.h"
#include "ir/debug_info.h"
#include "ir/type.h"

typedef void Visitor(Inst *inst, void *data);

static void visit_function(Function *function, Visitor *visit, void *data)
{
    visit(&function->def, data);
    EACH(Inst, mode, function->modes)
        visit(mode, data);
    EACH(Inst, param, function->params)
        visit(param, data);
    EACH_BLOCK(block, function) {
        visit(&block->label, data);
        EACH_INST(inst, block) {
            Inst *records = inst->debug_records;
            for (Inst *record = record_first(records); record;
                 record = record_next(records, record))
                visit(record, data);
            visit(inst, data);
        }
    }
}

void visit_insts(Module *module, Visitor *visit, void *data)
{
    InstList after_functions = {0};
    EACH_GLOBAL(inst, module) {
        if (inst->flags & INST_AFTER_FUNCTIONS)
            VEC_PUSH(module->scratch, after_functions, inst);
        else
            visit(inst, data);
    }
    EACH_FUNCTION(function, module)
        visit_function(function, visit, data);
    EACH(Inst, inst, after_functions)
        visit(inst, data);
    EACH(Inst, inst, module->tensor_graphs) {
        if (!inst_is_dead(inst))
            visit(inst, data);
    }
}

typedef struct Filter {
    Module *module;
    AnnotationTest *keep;
    void *data;
    VEC(const Annotation *) kept;
} Filter;

/* Lists are shared, so one that loses an entry is built anew. */
static void filter_list(Filter *filter, const Annotation **list)
{
    bool whole = true;
    filter->kept.count = 0;
    for (const Annotation *annotation = *list; annotation; annotation = annotation->next) {
        if (filter->keep(annotation, list, filter->data))
            VEC_PUSH(filter->module->scratch, filter->kept, annotation);
        else
            whole = false;
    }
    if (whole)
        return;
    *list = NULL;
    while (filter->kept.count)
        annotation_add(filter->module, list, VEC_POP(filter->kept));
}

static void filter_inst(Inst *inst, void *filter)
{
    if (inst->annotations)
        filter_list(filter, &inst->annotations);
    for (uint32_t i = 0; inst->opcode == SpvOpTypeStruct && i < inst->operand_count; i++)
        filter_list(filter, &inst->members[i].annotations);
}

void filter_annotations(Module *module, AnnotationTest *keep, void *data)
{
    Filter filter = {module, keep, data, {0}};
    EACH(Inst, import, module->imports)
        filter_inst(import, &filter);
    EACH(Inst, source, module->sources)
        filter_inst(source, &filter);
    visit_insts(module, filter_inst, &filter);
}

void remove_extension(Module *module, const char *name)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < module->extensions.count; i++) {
        if (strcmp(module->extensions.items[i], name) != 0)
            module->extensions.items[kept++] = module->extensions.items[i];
    }
    module->extensions.count = kept;
}

uint64_t hash_text(uint64_t hash, const char *text)
{
    for (; *text; text++)
        hash = hash_mix(hash, (unsigned char)*text);
    return hash;
}
