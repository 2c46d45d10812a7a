/* --array-length-from-uniform: for targets that cannot ask for a buffer's length. The host
 * writes each buffer's size in bytes to a uniform block, at the slot numbered like its binding,
 * and OpArrayLength is worked out from that. Buffers must have their layout already.
 *
 *     array_length(buffer)    =>    (max(sizes[binding], offset) - offset) / stride
 *
 * A query may get its pointer through parameters, selects and phis. Each pointer on the way gets
 * a "companion", a value that travels the same way: the buffer's size or, for an array of
 * buffers, its first slot. */
#include "passes/legalize/resources/resources_passes.h"

#include "base/sort.h"
#include "ir/annotation.h"
#include "ir/constant.h"
#include "ir/grammar.h"
#include "ir/type.h"
#include "rewrite/interface.h"
#include "rewrite/pointers.h"
#include "rewrite/thread.h"

#define DEFAULT_SIZE_BUFFER ((Binding){0, 30})
#define MAX_SLOTS 16384 /* 64 KiB, the largest uniform buffer of common devices */
#define SLOTS_PER_VECTOR 4

typedef struct Claim {
    Inst *variable;
    SizeSlot slots;
} Claim;

typedef struct Sizer {
    Module *module;
    VEC(Claim) claims;
    Map companions; /* by pointer and function */
    Inst *sizes;
    Threader threader;
} Sizer;

static bool is_length_query(const Inst *inst)
{
    return inst->opcode == SpvOpArrayLength || inst->opcode == SpvOpUntypedArrayLengthKHR;
}

static bool is_untyped_access(const Inst *inst)
{
    return inst->opcode == SpvOpUntypedArrayLengthKHR ||
           inst->opcode == SpvOpUntypedAccessChainKHR ||
           inst->opcode == SpvOpUntypedInBoundsAccessChainKHR;
}

/* The untyped forms name a type first. */
static uint32_t base_index(const Inst *access)
{
    return is_untyped_access(access) ? 1 : 0;
}

static bool is_buffer_variable(const Inst *inst)
{
    return inst_is_variable_in(inst, SpvStorageClassStorageBuffer) ||
           inst_is_variable_in(inst, SpvStorageClassUniform);
}

static bool points_to_array(const Inst *pointer)
{
    const Inst *type =
        is_buffer_variable(pointer) ? variable_data_type(pointer) : type_pointee(pointer->type);
    return type && type_is_array(type);
}

static _Noreturn void refuse(Module *module, const Inst *buffer, const char *reason)
{
    context_fail(module->context, FAILURE_REFUSED, "cannot look up the size of %s: %s",
                 inst_describe(module, buffer), reason);
}

/* --- Which buffers are queried --- */

static void claim_slots(Sizer *s, Inst *variable)
{
    Claim claim = {variable, {.count = 1}};
    if (!variable_binding(variable, &claim.slots.buffer))
        refuse(s->module, variable, "it has no binding");
    claim.slots.first = claim.slots.buffer.binding;
    if (points_to_array(variable))
        claim.slots.count = type_element_count(variable_data_type(variable));
    if (!claim.slots.count)
        refuse(s->module, variable, "it is a descriptor array without a fixed size");
    if ((uint64_t)claim.slots.first + claim.slots.count > MAX_SLOTS)
        refuse(s->module, variable, "its slots would lie past the last one, 16383");
    VEC_PUSH(s->module->scratch, s->claims, claim);
}

/* The operands [*first, *end) of `pointer` that it comes from. False if it cannot be traced. */
static bool pointer_sources(const Inst *pointer, uint32_t *first, uint32_t *end)
{
    *first = 0;
    *end = pointer->operand_count;
    if (inst_is_access_chain(pointer) || is_untyped_access(pointer)) {
        *first = base_index(pointer);
        *end = *first + 1;
        uint32_t indices = pointer->operand_count - *end;
        return !indices ||
               (indices == 1 && points_to_array(inst_arg(pointer, *first)) &&
                !points_to_array(pointer) && inst_arg(pointer, *end)->type->opcode == SpvOpTypeInt);
    }
    if (pointer->opcode == SpvOpSelect)
        *first = 1;
    return pointer->opcode == SpvOpSelect || pointer->opcode == SpvOpPhi ||
           pointer->opcode == SpvOpCopyObject || pointer->opcode == SpvOpConstantNull ||
           pointer->opcode == SpvOpUndef;
}

static uint32_t parameter_position(const Inst *param)
{
    uint32_t position = 0;
    while (param->function->params.items[position] != param)
        position++;
    return position;
}

static void trace_queries(Sizer *s, const InstList *queries)
{
    Module *module = s->module;
    Map is_seen = {.arena = module->scratch};
    InstList work = {0};
    EACH(Inst, query, *queries)
        VEC_PUSH(module->scratch, work, inst_arg(query, base_index(query)));
    while (work.count) {
        Inst *pointer = VEC_POP(work);
        if (!map_add(&is_seen, pointer))
            continue;
        uint32_t first = 0;
        uint32_t end = 0;
        if (is_buffer_variable(pointer)) {
            claim_slots(s, pointer);
        } else if (pointer->opcode == SpvOpFunctionParameter) {
            uint32_t argument = parameter_position(pointer) + 1;
            EACH_USE(use, &pointer->function->def) {
                if (use->user->opcode == SpvOpFunctionCall)
                    VEC_PUSH(module->scratch, work, inst_arg(use->user, argument));
            }
        } else if (!pointer_sources(pointer, &first, &end)) {
            refuse(module, pointer,
                   context_format(module->context, "this %s cannot be traced to a binding",
                                  opcode_name(pointer->opcode)));
        }
        for (; first < end; first++)
            VEC_PUSH(module->scratch, work, inst_arg(pointer, first));
    }
}

static int compare_claims(const void *left, const void *right)
{
    const Claim *a = left;
    const Claim *b = right;
    if (a->slots.first != b->slots.first)
        return a->slots.first < b->slots.first ? -1 : 1;
    return a->variable->index < b->variable->index ? -1 : 1;
}

/* Fills the report's table, and returns the number of slots up to the last one in use. */
static uint32_t report_slots(Sizer *s, Report *report)
{
    Module *module = s->module;
    if (!s->claims.count)
        return 1;
    sort_items(s->module->scratch, s->claims.items, s->claims.count, sizeof(Claim), compare_claims);
    uint32_t end = 0;
    for (uint32_t i = 0; i < s->claims.count; i++) {
        const Claim *claim = &s->claims.items[i];
        SizeSlot slots = claim->slots;
        if (slots.first >= end) {
            VEC_PUSH(module->arena, report->size_slots, slots);
        } else if (!same_binding(claim[-1].slots.buffer, slots.buffer)) {
            Binding other = claim[-1].slots.buffer;
            context_fail(module->context, FAILURE_REFUSED,
                         "buffers %s at %u:%u and %s at %u:%u both need slot %u of the size buffer",
                         inst_describe(module, claim[-1].variable), other.set, other.binding,
                         inst_describe(module, claim->variable), slots.buffer.set,
                         slots.buffer.binding, slots.first);
        } else if (slots.first + slots.count > end) { /* another view of the same binding */
            VEC_LAST(report->size_slots).count = slots.count;
        }
        end = VEC_LAST(report->size_slots).first + VEC_LAST(report->size_slots).count;
    }
    return end;
}

static Inst *add_size_buffer(Module *module, Binding binding, uint32_t slot_count)
{
    Inst *vector = type_vector(module, type_u32(module), SLOTS_PER_VECTOR);
    Inst *length = const_u32(module, (slot_count + SLOTS_PER_VECTOR - 1) / SLOTS_PER_VECTOR);
    Inst *array = type_array(module, vector, length, SLOTS_PER_VECTOR * sizeof(uint32_t));
    Inst *block = type_struct(module, &array, 1);
    block->flags |= STRUCT_BLOCK | STRUCT_EXPLICIT_LAYOUT;
    block->members[0].has_offset = true;
    inst_set_name(module, block, "StorageBufferSizes");
    annotation_set_name(module, &block->members[0].annotations, "bytes");
    return add_resource(module, SpvStorageClassUniform, block, binding, "storage_buffer_sizes");
}

/* --- Companions --- */

/* An operand that is to be the companion of `pointer`. */
typedef struct Request {
    Use use;
    Inst *pointer;
} Request;

typedef VEC(Request) Requests;

static Inst *build_size_load(Sizer *s, Builder *b, Inst *slot)
{
    Module *module = s->module;
    Inst *width = const_u32(module, SLOTS_PER_VECTOR);
    Inst *indices[3] = {const_u32(module, 0)};
    uint32_t known;
    if (const_as_index(slot, &known)) {
        indices[1] = const_u32(module, known / SLOTS_PER_VECTOR);
        indices[2] = const_u32(module, known % SLOTS_PER_VECTOR);
    } else {
        indices[1] = build2(b, SpvOpUDiv, slot->type, slot, width);
        indices[2] = build2(b, SpvOpUMod, slot->type, slot, width);
    }
    return build_load(b, build_chain(b, s->sizes, indices, 3));
}

static void request(Sizer *s, Requests *requests, Inst *user, uint32_t index, Inst *pointer)
{
    VEC_PUSH(s->module->scratch, *requests, ((Request){{user, index}, pointer}));
}

static Inst *parameter_companion(Sizer *s, Inst *param, Requests *requests)
{
    Module *module = s->module;
    InstList calls = {0};
    Inst *size = thread_parameter(&s->threader, param->function, type_u32(module), param, &calls);
    if (inst_name(param))
        inst_set_name(module, size, context_format(module->context, "%s_size", inst_name(param)));
    uint32_t argument = parameter_position(param) + 1;
    EACH(Inst, call, calls) {
        inst_add_operand(module, call, ID(const_u32(module, 0)));
        request(s, requests, call, call->operand_count - 1, inst_arg(call, argument));
    }
    return size;
}

/* Makes the companion of one pointer. Where that needs other companions, it gets a placeholder
 * and a request, since phis form cycles that recursion would never leave. */
static Inst *make_companion(Sizer *s, Inst *pointer, Function *function, Requests *requests)
{
    Inst *u32 = type_u32(s->module);
    Inst *zero = const_u32(s->module, 0);
    if (pointer->opcode == SpvOpFunctionParameter)
        return parameter_companion(s, pointer, requests);
    if (is_buffer_variable(pointer)) {
        Binding binding;
        variable_binding(pointer, &binding);
        Inst *slot = const_u32(s->module, binding.binding);
        Builder b = thread_builder(&s->threader, function);
        return points_to_array(pointer) ? slot : build_size_load(s, &b, slot);
    }
    if (!pointer->block)
        return zero;

    uint32_t first;
    uint32_t end;
    pointer_sources(pointer, &first, &end);
    if (pointer->opcode == SpvOpPhi || pointer->opcode == SpvOpSelect) {
        Inst *choice = build_choice_like(pointer, zero);
        for (uint32_t i = first; i < end; i++)
            request(s, requests, choice, i, inst_arg(pointer, i));
        return choice;
    }
    Builder b = builder_after(pointer);
    bool picks_element = end < pointer->operand_count;
    Inst *derived = picks_element
                        ? build2(&b, SpvOpIAdd, u32, zero, build_to_u32(&b, inst_arg(pointer, end)))
                        : build1(&b, SpvOpCopyObject, u32, zero);
    request(s, requests, derived, 0, inst_arg(pointer, first));
    return picks_element ? build_size_load(s, &b, derived) : derived;
}

static void fulfil(Sizer *s, Requests *requests)
{
    for (uint32_t i = 0; i < requests->count; i++) {
        Request next = requests->items[i];
        Function *function = next.use.user->block->function;
        Inst *companion = map_get2(&s->companions, next.pointer, function->def.index);
        if (!companion) {
            companion = make_companion(s, next.pointer, function, requests);
            map_put2(&s->companions, next.pointer, function->def.index, companion);
        }
        inst_set_arg(next.use.user, next.use.index, companion);
    }
}

/* (max(size, offset) - offset) / stride */
static void replace_query(Sizer *s, Inst *query, Requests *requests)
{
    Module *module = s->module;
    Inst *pointer = inst_arg(query, base_index(query));
    const Inst *block = is_untyped_access(query) ? inst_arg(query, 0) : type_pointee(pointer->type);
    uint32_t member = inst_literal(query, base_index(query) + 1);
    if (block->opcode != SpvOpTypeStruct || member >= block->operand_count ||
        inst_arg(block, member)->opcode != SpvOpTypeRuntimeArray ||
        query->type->opcode != SpvOpTypeInt)
        refuse(module, pointer, "the query names no runtime array, or gives no integer");
    uint32_t stride = inst_arg(block, member)->array_stride;
    if (!stride || !block->members[member].has_offset)
        refuse(module, pointer, "its layout is incomplete; run --fork-explicit-layout first");

    Builder b = builder_before(query);
    Inst *u32 = type_u32(module);
    Inst *offset = const_u32(module, block->members[member].offset);
    Inst *size = build_glsl(&b, GLSLstd450UMax, u32, (Inst *[]){offset, offset}, 2);
    request(s, requests, size, 2, pointer);
    Inst *bytes = build2(&b, SpvOpISub, u32, size, offset);
    Inst *stride_constant = const_u32(module, stride);
    if (query->type == u32)
        inst_rewrite(module, query, SpvOpUDiv, ARGS(ID(bytes), ID(stride_constant)));
    else
        inst_rewrite(module, query, SpvOpUConvert,
                     ARGS(ID(build2(&b, SpvOpUDiv, u32, bytes, stride_constant))));
}

void array_length_from_uniform(const PassRun *run)
{
    Module *module = run->module;
    InstList queries = {0};
    EACH_MODULE_INST(inst, module) {
        if (is_length_query(inst))
            VEC_PUSH(module->scratch, queries, inst);
    }
    if (!queries.count)
        return;

    Sizer s = {module, .companions = {.arena = module->scratch},
               .threader = threader_new(module, NULL, NULL)};
    Report *report = run->report;
    if (report->needs_storage_buffer_sizes)
        context_fail(module->context, FAILURE_REFUSED,
                     "an earlier pass added a size buffer, and the report can describe only one; "
                     "run the passes that add length queries before it");
    trace_queries(&s, &queries);
    report->needs_storage_buffer_sizes = true;
    report->size_buffer = DEFAULT_SIZE_BUFFER;
    if (run->argument)
        parse_binding(run->argument, &report->size_buffer);
    s.sizes = add_size_buffer(module, report->size_buffer, report_slots(&s, report));

    Requests requests = {0};
    EACH(Inst, query, queries)
        replace_query(&s, query, &requests);
    fulfil(&s, &requests);
    thread_finish(&s.threader);
    module_update_interfaces(module);
}
