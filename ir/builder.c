#include "ir/builder.h"

#include "ir/cfg.h"
#include "ir/constant.h"
#include "ir/type.h"

Builder builder_before(Inst *inst)
{
    return (Builder){inst->block->function->module, inst->block, inst, inst->location};
}

Builder builder_after(Inst *inst)
{
    if (inst->opcode == SpvOpFunctionParameter)
        return builder_at_start(inst->function->first);
    if (inst_opens_block(inst))
        return builder_at_start(inst->block);
    return (Builder){inst->block->function->module, inst->block, inst->next, inst->location};
}

Builder builder_at_start(Block *block)
{
    Inst *body = block_body(block);
    return body ? builder_before(body) : builder_at_end(block);
}

Builder builder_at_end(Block *block)
{
    return (Builder){block->function->module, block, NULL,
                     block->last ? block->last->location : NULL};
}

Builder begin_procedure(Module *module)
{
    Function *function = function_create(module, type_function(module, type_void(module), NULL, 0));
    Builder b = builder_at_end(block_create(function, NULL));
    return builder_before(build_return(&b, NULL));
}

static Inst *place(Builder *b, Inst *inst)
{
    inst->location = b->location;
    inst_insert(b->block, b->before, inst);
    return inst;
}

Inst *build(Builder *b, SpvOp opcode, Inst *type, const Arg *args, uint32_t count)
{
    return place(b, inst_create_with(b->module, opcode, type, args, count));
}

/* An instruction whose operands are `head` and then `ids`. */
static Inst *build_with_tail(Builder *b, SpvOp opcode, Inst *type, const Arg *head,
                             uint32_t head_count, Inst *const *ids, uint32_t count)
{
    Inst *inst = inst_create(b->module, opcode, type, head_count + count);
    for (uint32_t i = 0; i < head_count; i++)
        operand_set(&inst->operands[i], head[i]);
    for (uint32_t i = 0; i < count; i++)
        operand_link(&inst->operands[head_count + i], ids[i]);
    return place(b, inst);
}

Inst *build_list(Builder *b, SpvOp opcode, Inst *type, Inst *const *ids, uint32_t count)
{
    return build_with_tail(b, opcode, type, NULL, 0, ids, count);
}

Inst *build0(Builder *b, SpvOp opcode, Inst *type)
{
    return build(b, opcode, type, NULL, 0);
}

Inst *build1(Builder *b, SpvOp opcode, Inst *type, Inst *x)
{
    return build(b, opcode, type, ARGS(ID(x)));
}

Inst *build2(Builder *b, SpvOp opcode, Inst *type, Inst *x, Inst *y)
{
    return build(b, opcode, type, ARGS(ID(x), ID(y)));
}

Inst *build3(Builder *b, SpvOp opcode, Inst *type, Inst *x, Inst *y, Inst *z)
{
    return build(b, opcode, type, ARGS(ID(x), ID(y), ID(z)));
}

Inst *build_load(Builder *b, Inst *pointer)
{
    return build1(b, SpvOpLoad, type_pointee(pointer->type), pointer);
}

Inst *build_store(Builder *b, Inst *pointer, Inst *value)
{
    return build2(b, SpvOpStore, NULL, pointer, value);
}

Inst *build_chain(Builder *b, Inst *base, Inst *const *indices, uint32_t count)
{
    if (!count)
        return base;
    Inst *pointee = type_pointee(base->type);
    for (uint32_t i = 0; i < count; i++)
        pointee = type_element_at(pointee, indices[i]);
    Inst *type = type_pointer(b->module, type_storage(base->type), pointee);
    return build_with_tail(b, SpvOpAccessChain, type, ARGS(ID(base)), indices, count);
}

Inst *build_member_chain(Builder *b, Inst *base, uint32_t index)
{
    Inst *member = const_u32(b->module, index);
    return build_chain(b, base, &member, 1);
}

Inst *build_extract(Builder *b, Inst *composite, uint32_t index)
{
    return build(b, SpvOpCompositeExtract, type_element(composite->type, index),
                 ARGS(ID(composite), LIT(index)));
}

Inst *build_call(Builder *b, Function *callee, Inst *const *args, uint32_t count)
{
    return build_with_tail(b, SpvOpFunctionCall, callee->def.type, ARGS(ID(&callee->def)), args,
                           count);
}

Inst *build_glsl(Builder *b, enum GLSLstd450 op, Inst *type, Inst *const *args, uint32_t count)
{
    Inst *set = module_import(b->module, "GLSL.std.450");
    return build_with_tail(b, SpvOpExtInst, type, ARGS(ID(set), LIT(op)), args, count);
}

Inst *build_phi(Block *block, Inst *type, Inst *initial)
{
    Inst *phi = inst_create(block->function->module, SpvOpPhi, type, block->preds.count);
    EACH_OPERAND(operand, phi)
        operand_link(operand, initial);
    inst_insert(block, block->first, phi);
    return phi;
}

Inst *build_return(Builder *b, Inst *value)
{
    return build_list(b, value ? SpvOpReturnValue : SpvOpReturn, NULL, &value, value != NULL);
}

uint32_t build_branch(Builder *b, Block *target)
{
    build0(b, SpvOpBranch, NULL);
    return cfg_add_edge(b->block, target);
}

uint32_t build_branch_if(Builder *b, Inst *condition, Block *if_true, Block *if_false)
{
    build1(b, SpvOpBranchConditional, NULL, condition);
    uint32_t place = cfg_add_edge(b->block, if_true);
    cfg_add_edge(b->block, if_false);
    return place;
}

static void move_to(Builder *b, Block *block, Inst *before)
{
    b->block = block;
    b->before = before;
}

/* Leaves the cursor at the open end of a block that can become a header, and returns the block
 * where the code goes on. */
static Block *open_gap(Builder *b)
{
    Function *function = b->block->function;
    /* The records stay behind, since DebugFunctionDefinition must be in the first block. */
    if (b->before && b->block == function->first) {
        b->block->trailing_records = b->before->debug_records;
        b->before->debug_records = NULL;
    }
    Block *rest = b->before ? cfg_split_before(b->before) : block_create(function, b->block);
    b->before = NULL;
    if (block_is_loop(b->block)) {
        Block *inner = block_create(function, b->block);
        build_branch(b, inner);
        b->block = inner;
    }
    if (rest->continue_of) { /* which cannot be a merge block as well */
        Builder bridge = builder_at_end(block_create(function, b->block));
        build_branch(&bridge, rest);
        rest = bridge.block;
    }
    return rest;
}

Block *build_if_begin(Builder *b, Inst *condition)
{
    Block *merge = open_gap(b);
    Block *then = block_create(merge->function, b->block);
    cfg_set_merge(b->block, merge, NULL);
    build_branch_if(b, condition, then, merge);
    move_to(b, then, NULL);
    return merge;
}

void build_if_end(Builder *b, Block *merge)
{
    build_branch(b, merge);
    move_to(b, merge, block_body(merge));
}

Inst *build_for_begin(Builder *b, Inst *start, Inst *limit, Inst *step)
{
    Block *merge = open_gap(b);
    Block *header = block_create(merge->function, b->block);
    Block *body = block_create(merge->function, header);
    Block *latch = block_create(merge->function, body);
    build_branch(b, header);
    cfg_set_merge(header, merge, latch);

    move_to(b, header, NULL);
    Inst *counter = build_phi(header, start->type, start);
    build_branch_if(b, build2(b, SpvOpULessThan, type_bool(b->module), counter, limit), body,
                    merge);
    move_to(b, latch, NULL);
    Inst *next = build2(b, SpvOpIAdd, counter->type, counter, step);
    inst_set_arg(counter, build_branch(b, header), next);
    move_to(b, body, NULL);
    return counter;
}

void build_for_end(Builder *b, Inst *counter)
{
    Block *header = counter->block;
    build_branch(b, header->continue_target);
    move_to(b, header->merge, block_body(header->merge));
}

Inst *build_to_u32(Builder *b, Inst *integer)
{
    Inst *u32 = type_u32(b->module);
    uint32_t known;
    if (const_as_index(integer, &known))
        return const_u32(b->module, known);
    if (integer->type == u32)
        return integer;
    return build1(b, type_width(integer->type) == 32 ? SpvOpBitcast : SpvOpUConvert, u32, integer);
}

Block *build_switch(Builder *b, Inst *selector)
{
    Block *merge = open_gap(b);
    cfg_set_merge(b->block, merge, NULL);
    build1(b, SpvOpSwitch, NULL, selector);
    cfg_add_edge(b->block, merge);
    return b->block;
}

void build_case(Builder *b, Block *header, uint32_t value)
{
    inst_add_operand(b->module, header->last, LIT(value));
    if (type_width(inst_arg(header->last, 0)->type) > 32)
        inst_add_operand(b->module, header->last, LIT(0));
    move_to(b, block_create(header->function, header->merge->prev), NULL);
    cfg_add_edge(header, b->block);
}
