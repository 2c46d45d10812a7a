#include "passes/legalize/safety/elementwise.h"

#include "analysis/evaluate/evaluate.h"
#include "ir/cfg.h"
#include "ir/constant.h"
#include "ir/decorations.h"
#include "passes/legalize/safety/lengths.h"

static void require_elements(Module *module, const Inst *subject, const Inst *type)
{
    const Inst *element = type_element(type, 0);
    if (!element || !type_is_scalar(element) || type_is_storage_only(module, element))
        inst_fail(module, FAILURE_REFUSED, subject, "cannot guard its elements one by one");
}

Elementwise elementwise_begin(Inst *subject, Inst *type)
{
    Elementwise loop = {builder_before(subject), .subject = subject};
    Module *module = loop.b.module;
    require_elements(module, subject, type);
    loop.result = function_add_variable(subject->block->function, type, const_zero(module, type));
    Inst *length = build_to_u32(&loop.b, build_type_length(&loop.b, type));
    loop.counter = build_for_begin(&loop.b, const_u32(module, 0), length, const_u32(module, 1));
    return loop;
}

Inst *elementwise_load(Elementwise *loop, Inst *value)
{
    if (type_is_scalar(value->type))
        return value;
    require_elements(loop->b.module, loop->subject, value->type);
    Inst *copy = function_add_variable(loop->b.block->function, value->type, NULL);
    Builder before_loop = builder_before(block_pred(loop->counter->block, 0)->last);
    build_store(&before_loop, copy, value);
    return build_load(&loop->b, build_chain(&loop->b, copy, &loop->counter, 1));
}

Inst *elementwise_end(Elementwise *loop, Inst *element)
{
    build_store(&loop->b, build_chain(&loop->b, loop->result, &loop->counter, 1), element);
    build_for_end(&loop->b, loop->counter);
    return build_load(&loop->b, loop->result);
}

void compute_elementwise(Inst *inst)
{
    Elementwise loop = elementwise_begin(inst, inst->type);
    Module *module = loop.b.module;
    Arg *args = NEW_ARRAY(module->scratch, Arg, inst->operand_count);
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        args[i] = i < first_argument(inst) ? operand_as_arg(&inst->operands[i])
                                           : ID(elementwise_load(&loop, inst_arg(inst, i)));
    }
    Inst *element =
        build(&loop.b, inst->opcode, type_element(inst->type, 0), args, inst->operand_count);
    replace_value(module, inst, elementwise_end(&loop, element));
}
