#include "ir/debug_info.h"

#include "ir/traits.h"

DebugOp inst_debug_op(const Inst *inst)
{
    ExtSet set = inst_ext_set(inst);
    if (set != EXT_SHADER_DEBUG && set != EXT_OPENCL_DEBUG)
        return DEBUG_NOT_DEBUG;
    return (DebugOp)(inst_literal(inst, 1) & INT32_MAX);
}

Inst *records_join(Inst *earlier, Inst *later)
{
    if (!earlier || !later)
        return earlier ? earlier : later;
    Inst *first = earlier->next;
    earlier->next = later->next;
    later->next = first;
    return later;
}

Inst *records_append(Inst *list, Inst *record)
{
    record->next = record;
    return records_join(list, record);
}

typedef struct Stripper {
    Module *module;
    bool lines, debug_info;
    const Location *last, *last_stripped; /* neighbours share a location, and go on sharing it */
} Stripper;

static void strip_location(Stripper *s, Inst *inst)
{
    if (!inst->location)
        return;
    if (inst->location != s->last) {
        Location kept = *inst->location;
        if (s->lines)
            kept = (Location){.debug_line = kept.debug_line, .debug_scope = kept.debug_scope};
        if (s->debug_info)
            kept.debug_line = kept.debug_scope = NULL;
        s->last = inst->location;
        s->last_stripped = NULL;
        if (kept.file || kept.debug_line || kept.debug_scope)
            s->last_stripped = memcpy(NEW(s->module->arena, Location), &kept, sizeof kept);
    }
    inst->location = s->last_stripped;
}

static void strip_block(Stripper *s, Block *block)
{
    strip_location(s, &block->label);
    EACH_INST(inst, block) {
        if (s->debug_info)
            inst->debug_records = NULL;
        Inst *records = inst->debug_records;
        for (Inst *record = record_first(records); record; record = record_next(records, record))
            strip_location(s, record);
        strip_location(s, inst);
    }
}

void module_strip_locations(Module *module, bool lines, bool debug_info)
{
    Stripper s = {.module = module, .lines = lines, .debug_info = debug_info};
    EACH_GLOBAL(inst, module)
        strip_location(&s, inst);
    EACH_FUNCTION(function, module) {
        strip_location(&s, &function->def);
        EACH(Inst, param, function->params)
            strip_location(&s, param);
        EACH_BLOCK(block, function)
            strip_block(&s, block);
    }
    module->has_debug_records &= !debug_info;
}
