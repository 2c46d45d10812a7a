/* Loads only the parts of a composite that are used, when they are few. The new loads stand
 * where the old one stood, so they see the same memory. */
#include "analysis/layout.h"
#include "ir/constant.h"
#include "ir/type.h"
#include "passes/optimize/optimizer.h"

/* Each part takes a chain and a load in place of one extract: free for two parts, and for more
 * only worth it when most of the aggregate is left unread. */
static bool is_worth_narrowing(const Optimizer *o, const Inst *load)
{
    size_t parts = 0;
    EACH_USE(use, load) {
        if (use->user->opcode != SpvOpCompositeExtract || !edit_is_allowed(use->user, EDIT_REMAKE))
            return false;
        parts++;
    }
    const Inst *pointer = inst_arg(load, 0);
    if (!type_is_aggregate(load->type)) /* only where the extract merges into the chain */
        return parts == 1 && inst_is_access_chain(pointer) && inst_has_one_use(pointer);
    if (o->plan.narrow_limit)
        return parts &&
               parts * 1000 <= (uint64_t)type_element_count(load->type) * o->plan.narrow_limit;
    if (type_is_block(load->type)) /* GLSL has no type in which a translator could hold it */
        return parts;
    size_t free_parts = inst_is_access_chain(pointer) ? 2 : 1;
    if (o->plan.goal == GOAL_SIZE)
        return parts && parts < free_parts;
    return parts && (parts <= free_parts || parts * 4 <= type_element_count(load->type));
}

static void narrow(Module *module, Inst *load)
{
    Builder b = builder_before(load);
    Inst *pointer = inst_arg(load, 0);
    EACH_USE(use, load) {
        Inst *extract = use->user;
        uint32_t count = extract->operand_count - 1;
        Inst **indices = NEW_ARRAY(module->scratch, Inst *, count);
        for (uint32_t i = 0; i < count; i++)
            indices[i] = const_u32(module, inst_literal(extract, i + 1));
        Inst *chain = build_chain(&b, pointer, indices, count);
        chain->flags |= pointer->flags & INST_NON_UNIFORM;
        Inst *part = inherit_decorations(module, build_load(&b, chain), extract);
        part->flags |= load->flags & INST_NON_UNIFORM;
        replace_value(module, extract, part);
    }
    inst_delete(module, load);
}

bool narrow_loads(Optimizer *o, Function *function)
{
    InstList loads = {0};
    EACH_FUNCTION_INST(inst, function) {
        if (inst->opcode == SpvOpLoad && type_element_count(inst->type) &&
            edit_is_allowed(inst, EDIT_REMAKE) && is_worth_narrowing(o, inst) &&
            access_is_plain(&o->survey, inst))
            VEC_PUSH(o->module->scratch, loads, inst);
    }
    EACH(Inst, load, loads)
        narrow(o->module, load);
    return loads.count;
}
