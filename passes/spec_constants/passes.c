/* Giving specialization constants their values. Several constants may share a SpecId; each reads
 * the value as its own type. */
#include "passes/spec_constants/freeze.h"

#include "analysis/reflection.h"
#include "base/bits.h"
#include "base/map.h"
#include "ir/annotation.h"
#include "ir/constant.h"
#include "ir/type.h"
#include "passes/spec_constants/derived.h"
#include "passes/spec_constants/settings.h"

typedef struct Request {
    Setting setting;
    bool is_used;
} Request;

static bool is_settable(const Inst *global)
{
    return global->opcode >= SpvOpSpecConstantTrue && global->opcode <= SpvOpSpecConstant;
}

static Map read_requests(const PassRun *run)
{
    Module *module = run->module;
    Map requests = {.arena = module->scratch};
    Setting setting;
    for (const char *text = run->argument; setting_next(&text, &setting);) {
        if (map_get2(&requests, run, setting.id))
            context_fail(module->context, FAILURE_REFUSED, "SpecId %u is given twice", setting.id);
        Request *request = NEW(module->scratch, Request);
        request->setting = setting;
        map_put2(&requests, run, setting.id, request);
    }
    return requests;
}

static const char *describe_scalar(Module *module, const Inst *type)
{
    if (!type_is_scalar(type) || type->opcode == SpvOpTypeBool)
        return "true or false";
    const char *kind = type->opcode == SpvOpTypeFloat ? "a float"
                       : type_is_signed(type)         ? "a signed integer"
                                                      : "an unsigned integer";
    return context_format(module->context, "%s of %u bits", kind, type_width(type));
}

/* The value that the flag gives this constant, or NULL. */
static Inst *requested_value(const PassRun *run, const Map *requests, Inst *global)
{
    Module *module = run->module;
    uint32_t id = 0;
    if (!constant_spec_id(global, &id))
        return NULL;
    Request *request = map_get2(requests, run, id);
    if (!request)
        return NULL;
    uint64_t bits = 0;
    if (!setting_bits(&request->setting, global->type, &bits))
        context_fail(module->context, FAILURE_REFUSED, "SpecId %u takes %s, not '%.*s'", id,
                     describe_scalar(module, global->type), (int)request->setting.length,
                     request->setting.value);
    request->is_used = true;
    return const_scalar(module, global->type, bits);
}

/* Vulkan holds a boolean in four bytes, and any value but 0 is true. */
static Inst *constant_from_bytes(Module *module, Inst *type, const RawValue *value)
{
    bool is_bool = type->opcode == SpvOpTypeBool;
    uint32_t size = is_bool ? 4 : type_is_scalar(type) ? (type_width(type) + 7) / 8 : 0;
    uint64_t bits = 0;
    if (size == 0 || size > sizeof bits)
        context_fail(module->context, FAILURE_REFUSED, "SpecId %u has a type that cannot be set",
                     value->id);
    if (value->size != size)
        context_fail(module->context, FAILURE_REFUSED, "SpecId %u has a size of %u, not %zu",
                     value->id, size, value->size);
    memcpy(&bits, value->bytes, size); /* the host is little-endian */
    return const_scalar(module, type, is_bool ? bits != 0 : bits & low_bits(type_width(type)));
}

/* OpSpecConstantTrue, -False and OpSpecConstant are numbered in the same order as the three plain
 * opcodes, so one offset turns either kind into the other. */
static void freeze(const PassRun *run, Frozen *frozen, Inst *global)
{
    uint32_t id = 0;
    if (run->options->preserve_spec_constants && decoration_value(global, SpvDecorationSpecId, &id))
        context_fail(run->module->context, FAILURE_REFUSED,
                     "freezing SpecId %u goes against --preserve-spec-constants", id);
    note_frozen(run->module, frozen, global);
    undecorate(run->module, global, SpvDecorationSpecId);
    global->opcode += SpvOpConstant - SpvOpSpecConstant;
}

static void set_default(Module *module, Inst *global, const Inst *value)
{
    become_constant(module, global, value);
    global->opcode += SpvOpSpecConstant - SpvOpConstant;
}

static void set_default_values(const PassRun *run)
{
    Map requests = read_requests(run);
    EACH_GLOBAL(global, run->module) {
        const Inst *value = requested_value(run, &requests, global);
        if (value)
            set_default(run->module, global, value);
    }
}

static void freeze_all(const PassRun *run)
{
    Frozen frozen = nothing_frozen(run->module);
    EACH_GLOBAL(global, run->module)
        if (is_settable(global))
            freeze(run, &frozen, global);
    fold_derived_constants(run, frozen);
}

static void fold_known(const PassRun *run)
{
    fold_derived_constants(run, nothing_frozen(run->module));
}

Frozen freeze_named(const PassRun *run, WordList known)
{
    Frozen frozen = nothing_frozen(run->module);
    Map requests = read_requests(run);
    EACH_GLOBAL(global, run->module) {
        const Inst *value = requested_value(run, &requests, global);
        if (value) {
            set_default(run->module, global, value);
            freeze(run, &frozen, global);
        }
    }
    for (uint32_t i = 0; i < known.count; i++) {
        Request *request = map_get2(&requests, run, known.items[i]);
        if (request)
            request->is_used = true;
    }

    Setting setting;
    for (const char *text = run->argument; setting_next(&text, &setting);) {
        const Request *request = map_get2(&requests, run, setting.id);
        if (!request->is_used)
            context_warn(run->module->context, "the module has no SpecId %u", setting.id);
    }
    return frozen;
}

static void specialize_named(const PassRun *run)
{
    fold_derived_constants(run, freeze_named(run, (WordList){0}));
}

Frozen freeze_at_bytes(const PassRun *run, const RawValue *values, size_t count)
{
    Module *module = run->module;
    Map by_id = {.arena = module->scratch};
    for (size_t i = 0; i < count; i++) {
        if (map_get2(&by_id, run, values[i].id))
            context_fail(module->context, FAILURE_REFUSED, "SpecId %u is given twice",
                         values[i].id);
        map_put2(&by_id, run, values[i].id, (void *)&values[i]);
    }
    Frozen frozen = nothing_frozen(module);
    EACH_GLOBAL(global, module) {
        uint32_t id = 0;
        bool has_id = is_settable(global) && constant_spec_id(global, &id);
        const RawValue *value = has_id ? map_get2(&by_id, run, id) : NULL;
        if (value) {
            set_default(module, global, constant_from_bytes(module, global->type, value));
            freeze(run, &frozen, global);
        }
    }
    return frozen;
}

static const Pass passes[] = {
    {"--specialize", "ID:VALUE,...", "Freeze the named specialization constants at these values",
     .run = specialize_named, .accepts = settings_are_well_formed,
     .properties = PASS_NEEDS_ARGUMENT | PASS_CHANGES_INTERFACE},
    {"--set-spec-const-default-value", "\"ID:VALUE ...\"",
     "Change the defaults of specialization constants", .run = set_default_values,
     .accepts = settings_are_well_formed,
     .properties = PASS_NEEDS_ARGUMENT | PASS_CHANGES_INTERFACE},
    {"--freeze-spec-const", NULL, "Freeze every specialization constant at its default",
     .run = freeze_all, .properties = PASS_CHANGES_INTERFACE},
    {"--fold-spec-const-op-composite", NULL,
     "Evaluate the specialization operations whose operands are known", .run = fold_known,
     .properties = PASS_OPTIONAL},
};

const PassGroup spec_constant_passes = {"Specialization constants", passes, COUNT_OF(passes)};
