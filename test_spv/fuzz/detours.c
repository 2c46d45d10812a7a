#include "test_spv/fuzz/detours.h"

#include "ir/builder.h"
#include "ir/capability.h"
#include "ir/cfg.h"
#include "ir/constant.h"
#include "ir/grammar.h"
#include "ir/intern.h"
#include "ir/type.h"
#include "spv_io/reader.h"
#include "spv_io/writer.h"
#include "test_spv/fuzz/mutator.h"
#include "validate/verify.h"

enum {
    MOST_TRIPS = 3,
    LONGEST_RUN = 24,
    UNTYPED_POINTERS = 4473, /* a capability that older headers lack */
};

typedef struct Planner {
    Context context;
    WordList words;
    uint32_t detours;
    uint64_t *random;
    Module *module;
} Planner;

static uint32_t pick(const Planner *p, size_t limit)
{
    return random_below(p->random, limit);
}

/* The same in every invocation, and half the time unknown to the optimizer. */
static Inst *some_condition(const Planner *p)
{
    if (pick(p, 2))
        return const_bool(p->module, pick(p, 2));
    Inst *unknown =
        inst_create(p->module, pick(p, 2) ? SpvOpSpecConstantTrue : SpvOpSpecConstantFalse,
                    type_bool(p->module), 0);
    module_add_global(p->module, unknown);
    return unknown;
}

static Inst *some_index(const Planner *p, Builder *b)
{
    return build3(b, SpvOpSelect, type_u32(p->module), some_condition(p), const_u32(p->module, 1),
                  const_u32(p->module, 0));
}

static Inst *some_variable(const Planner *p, const Builder *b, Inst *type)
{
    if (pick(p, 3))
        return function_add_variable(b->block->function, type, NULL);
    Inst *variable = module_add_variable(p->module, SpvStorageClassPrivate, type, NULL);
    EACH(EntryPoint, entry, p->module->entry_points) {
        if (p->module->version >= SPIRV_VERSION(1, 4))
            VEC_PUSH(p->module->arena, entry->interface, variable);
    }
    return variable;
}

static void maybe_return(const Planner *p, Builder *b, Inst *value)
{
    Block *merge = build_if_begin(b, some_condition(p));
    build_return(b, value);
    b->block = merge;
    b->before = block_body(merge);
}

/* --- Ways for a value. Each gives an equal one. --- */

static Inst *through_variable(const Planner *p, Builder *b, Inst *value)
{
    Inst *variable = some_variable(p, b, value->type);
    build_store(b, variable, value);
    return build_load(b, variable);
}

static Inst *through_array(const Planner *p, Builder *b, Inst *value)
{
    Inst *type = type_array(p->module, value->type, const_u32(p->module, 2), 0);
    Inst *variable = some_variable(p, b, type);
    Inst *index = some_index(p, b);
    if (pick(p, 2))
        build_store(b, variable, build2(b, SpvOpCompositeConstruct, type, value, value));
    else
        build_store(b, build_chain(b, variable, &index, 1), value);
    return build_load(b, build_chain(b, variable, &index, 1));
}

static Inst *through_struct(const Planner *p, Builder *b, Inst *value)
{
    Inst *type = type_struct(p->module, (Inst *[]){type_u32(p->module), value->type}, 2);
    Inst *pair = build2(b, SpvOpCompositeConstruct, type, some_index(p, b), value);
    return build_extract(b, pair, 1);
}

static Inst *through_phi(const Planner *p, Builder *b, Inst *value)
{
    Block *merge = build_if_begin(b, some_condition(p));
    Inst *copy = through_variable(p, b, value);
    build_if_end(b, merge);
    Inst *phi = build_phi(merge, value->type, value);
    inst_set_arg(phi, 1, copy);
    return phi;
}

static Inst *through_early_returns(const Planner *p, Builder *b, Inst *value)
{
    Module *module = p->module;
    Function *callee = function_create(module, type_function(module, value->type, &value->type, 1));
    Inst *param = callee->params.items[0];
    Builder inside = builder_at_end(block_create(callee, NULL));
    Inst *counter = build_for_begin(&inside, const_u32(module, 0), some_index(p, &inside),
                                    const_u32(module, 1));
    maybe_return(p, &inside, param);
    build_for_end(&inside, counter);
    build_return(&inside, param);
    return build_call(b, callee, &value, 1);
}

static Inst *through_copied_memory(const Planner *p, Builder *b, Inst *value)
{
    Inst *variable = some_variable(p, b, value->type);
    bool is_just_loaded = value->opcode == SpvOpLoad && value->next == b->before;
    Inst *source = is_just_loaded ? inst_arg(value, 0) : NULL;
    if (!source) {
        source = some_variable(p, b, value->type);
        build_store(b, source, value);
    }
    build2(b, SpvOpCopyMemory, NULL, variable, source);
    return build_load(b, variable);
}

static Inst *through_copy(const Planner *p, Builder *b, Inst *value)
{
    bool as_chain = type_is_pointer(value->type) && pick(p, 2);
    return build1(b, as_chain ? SpvOpAccessChain : SpvOpCopyObject, value->type, value);
}

static Inst *through_select(const Planner *p, Builder *b, Inst *value)
{
    if (value->type->contents & CONTAINS_LOGICAL_POINTER) {
        module_add_capability(p->module, SpvCapabilityVariablePointers);
        module_add_extension(p->module, "SPV_KHR_variable_pointers");
    }
    Inst *copy = through_copy(p, b, value);
    return build3(b, SpvOpSelect, value->type, some_condition(p), value, copy);
}

static Inst *through_untyped_chain(const Planner *p, Builder *b, Inst *value)
{
    if (value->type->opcode != SpvOpTypePointer || !grammar_opcode(SpvOpUntypedAccessChainKHR))
        return value;
    module_add_capability(p->module, (SpvCapability)UNTYPED_POINTERS);
    module_add_extension(p->module, "SPV_KHR_untyped_pointers");
    Inst *type = intern(p->module, SpvOpTypeUntypedPointerKHR, NULL,
                        ARGS(LIT(type_storage(value->type))), 0);
    return build2(b, SpvOpUntypedAccessChainKHR, type, type_pointee(value->type), value);
}

/* A non-semantic instruction may name anything, and no pass knows what it means. */
static Inst *past_a_remark(const Planner *p, Builder *b, Inst *value)
{
    module_add_extension(p->module, "SPV_KHR_non_semantic_info");
    Inst *set = module_import(p->module, "NonSemantic.Remarks");
    build(b, SpvOpExtInst, type_void(p->module), ARGS(ID(set), LIT(1), ID(value)));
    return value;
}

static Inst *through_any(const Planner *p, Builder *b, Inst *value)
{
    /* Only the first few are legal for a pointer or a handle. Front ends use the others too. */
    static Inst *(*const ways[])(const Planner *, Builder *, Inst *) = {
        past_a_remark,         through_copy,         through_select, through_untyped_chain,
        through_variable,      through_array,        through_struct, through_phi,
        through_early_returns, through_copied_memory};
    bool is_bound = value->type->contents & (CONTAINS_LOGICAL_POINTER | CONTAINS_HANDLE);
    return ways[pick(p, is_bound && pick(p, 8) ? 4 : COUNT_OF(ways))](p, b, value);
}

static void divert_operand(const Planner *p, Inst *inst)
{
    Operand *operand = inst->operand_count ? &inst->operands[pick(p, inst->operand_count)] : NULL;
    Inst *value = operand ? operand->def : NULL;
    if (!value || !(inst_is_local(value) || inst_is_variable(value)))
        return;
    Builder b = builder_before(inst);
    operand_set(operand, ID(through_any(p, &b, value)));
}

static void divert_result(const Planner *p, Inst *value)
{
    if (!value->uses)
        return;
    VEC(Operand *) uses = {0};
    EACH_USE(use, value)
        VEC_PUSH(p->module->scratch, uses, use);
    Builder b = builder_after(value);
    Inst *equal = through_any(p, &b, value);
    EACH(Operand, use, uses) {
        if (use->user->opcode != SpvOpPhi && pick(p, 4))
            operand_set(use, ID(equal));
    }
}

/* --- Ways for instructions --- */

static void move_to_function(const Planner *p, Inst *inst)
{
    Module *module = p->module;
    Inst *type = inst->type ? inst->type : type_void(module);
    if (type_is_pointer(type))
        return;
    Function *callee = function_create(module, type_function(module, type, NULL, 0));
    InstList arguments = {0};
    EACH_OPERAND(operand, inst) {
        if (!operand->def || !inst_is_local(operand->def))
            continue;
        VEC_PUSH(module->scratch, arguments, operand->def);
        operand_set(operand, ID(function_add_param(callee, operand->def->type)));
    }
    function_update_type(callee);
    if (pick(p, 4) == 0)
        operand_set(&callee->def.operands[0], LIT(SpvFunctionControlDontInlineMask));
    Builder b = builder_before(inst);
    inst_replace_uses(inst, build_call(&b, callee, arguments.items, arguments.count));
    b = builder_at_end(block_create(callee, NULL));
    inst_insert(b.block, NULL, inst);
    build_return(&b, type->opcode == SpvOpTypeVoid ? NULL : inst);
}

/* do { inst, and some after it } while (++i < trips) */
static void repeat_run(const Planner *p, Inst *inst)
{
    static const uint32_t unroll = SpvLoopControlUnrollMask;
    Module *module = p->module;
    Inst *end = inst->next;
    for (uint32_t left = pick(p, LONGEST_RUN); left && end->next; left--)
        end = end->next;
    Block *before = inst->block;
    Block *body = cfg_split_before(inst);
    Block *merge = cfg_split_before(end);
    Block *header = block_create(before->function, before);
    Block *latch = block_create(before->function, body);
    Block *const edges[][2] = {{before, header}, {header, body}, {body, latch}};
    for (size_t i = 0; i < COUNT_OF(edges); i++) {
        Builder b = builder_at_end(edges[i][0]);
        build_branch(&b, edges[i][1]);
    }
    cfg_set_merge(header, merge, latch);
    header->control = &unroll;
    header->control_count = pick(p, 2);

    Builder b = builder_at_end(latch);
    Inst *counter = build_phi(header, type_u32(module), const_u32(module, 0));
    Inst *next = build2(&b, SpvOpIAdd, counter->type, counter, const_u32(module, 1));
    Inst *trips = pick(p, 2) ? const_u32(module, 1 + pick(p, MOST_TRIPS)) : some_index(p, &b);
    Inst *again = build2(&b, SpvOpULessThan, type_bool(module), next, trips);
    inst_set_arg(counter, build_branch_if(&b, again, header, merge), next);
}

static void return_before(const Planner *p, Inst *inst)
{
    Function *function = inst->block->function;
    if (function_is_entry_point(function)) /* which would leave its outputs undefined */
        return;
    Inst *type = function->def.type;
    Builder b = builder_before(inst);
    maybe_return(p, &b, type->opcode == SpvOpTypeVoid ? NULL : const_zero(p->module, type));
}

static Inst *pick_inst(const Planner *p)
{
    InstList insts = {0};
    EACH_FUNCTION(function, p->module) {
        EACH_BLOCK(block, function) {
            for (Inst *inst = block_body(block); !block_is_loop(block) && inst->next;
                 inst = inst->next)
                VEC_PUSH(p->module->scratch, insts, inst);
        }
    }
    return insts.count ? insts.items[pick(p, insts.count)] : NULL;
}

static void rebuild(void *data)
{
    static void (*const edits[])(const Planner *, Inst *) = {
        divert_result,    divert_result, divert_operand, divert_operand, divert_operand,
        move_to_function, repeat_run,    repeat_run,     return_before};
    Planner *p = data;
    p->module = read_module(&p->context, p->words.items, p->words.count);
    verify_module(p->module);
    for (Inst *inst; p->detours-- && (inst = pick_inst(p));)
        edits[pick(p, COUNT_OF(edits))](p, inst);
    p->words = write_module(p->module);
}

size_t add_detours(uint32_t *words, size_t count, size_t capacity, uint32_t detours,
                   uint64_t *random)
{
    Planner p = {
        .words = {.items = words, .count = (uint32_t)count}, .detours = detours, .random = random};
    context_init(&p.context);
    if (context_try(&p.context, rebuild, &p) == FAILURE_NONE && p.words.count <= capacity) {
        count = p.words.count;
        memcpy(words, p.words.items, count * sizeof *words);
    }
    context_destroy(&p.context);
    return count;
}
