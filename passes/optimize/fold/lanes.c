/* Constructs, inserts and shuffles of vectors. However they are nested, they only say where each
 * lane of the result comes from. That list is built anew in its cheapest form, if this saves
 * instructions:
 *
 *     construct(extract(v, 2), extract(v, 0), extract(w, 1))   =>   shuffle(v, w, 2, 0, 5)
 */
#include "passes/optimize/fold/lanes.h"

/* --- Forms --- */

static Inst *lanes_type(Folder *f, const Lanes *lanes)
{
    return type_vector(f->module, lanes->scalar_type, lanes->count);
}

static bool lane_is_undefined(const Lane *lane)
{
    return !lane->scalar && !lane->vector;
}

static bool lane_is_constant(const Lane *lane)
{
    return !lane->vector &&
           (!lane->scalar || inst_is_constant(lane->scalar) || is_undef(lane->scalar));
}

static bool all_constant(const Lanes *lanes)
{
    for (uint32_t i = 0; i < lanes->count; i++)
        if (!lane_is_constant(&lanes->at[i]))
            return false;
    return true;
}

/* The constant lanes in their places, with zeros between them. */
static Inst *constant_lanes(Folder *f, const Lanes *lanes)
{
    uint64_t bits[MAX_LANES] = {0};
    bool defined = false, is_poison = true;
    for (uint32_t i = 0; i < lanes->count; i++) {
        if (lanes->at[i].scalar && lane_is_constant(&lanes->at[i])) {
            defined |= lane_bits(lanes->at[i].scalar, 0, &bits[i]);
            is_poison &= inst_is_poison(lanes->at[i].scalar);
        }
    }
    return defined ? value_constant(f->module, lanes_type(f, lanes), bits)
                   : const_undefined(f->module, lanes_type(f, lanes), is_poison);
}

/* The vector of the wanted type that has the most lanes in place, and which lanes it lacks. */
static Inst *nearest_vector(const Lanes *lanes, uint32_t *lacking)
{
    Inst *best = NULL;
    *lacking = UINT32_MAX;
    for (uint32_t i = 0; i < lanes->count; i++) {
        Inst *vector = lanes->at[i].vector;
        if (!vector || vector == best || type_lanes(vector->type) != lanes->count ||
            lanes->at[i].index != i)
            continue;
        uint32_t others = 0;
        for (uint32_t k = 0; k < lanes->count; k++) {
            const Lane *lane = &lanes->at[k];
            if (!lane_is_undefined(lane) && (lane->vector != vector || lane->index != k))
                others |= 1U << k;
        }
        if (!best || (is_power_of_two(others) && *lacking) || !others) {
            best = vector;
            *lacking = others;
        }
    }
    return best;
}

/* How many lanes from `first` up to `limit` one shuffle can gather. Its two sources go to
 * `sources`, where NULL stands for a vector of the constant lanes. */
static uint32_t shuffle_reach(const Lanes *lanes, uint32_t first, uint32_t limit, Inst **sources,
                              uint32_t *used)
{
    uint32_t end = first;
    for (*used = 0; end < limit; end++) {
        const Lane *lane = &lanes->at[end];
        if (!lane->vector && !lane_is_constant(lane))
            break;
        if (lane_is_undefined(lane) || (*used > 0 && sources[0] == lane->vector) ||
            (*used > 1 && sources[1] == lane->vector))
            continue;
        if (*used == 2)
            break;
        sources[(*used)++] = lane->vector;
    }
    return end - first;
}

/* A rewrite to be: its last instruction, whose operands are made on the way unless `f` is NULL. */
typedef struct Plan {
    Folder *f;
    Inst *inst;
    const Lanes *lanes;
    Inst *value; /* if no instruction is needed */
    SpvOp opcode;
    Arg args[2 + MAX_LANES];
    uint32_t arg_count;
    uint32_t helpers; /* instructions besides the last */
} Plan;

static uint32_t shuffle_args(Folder *f, const Lanes *lanes, uint32_t first, uint32_t count,
                             Arg *args)
{
    Inst *sources[2] = {0};
    uint32_t used;
    shuffle_reach(lanes, first, first + count, sources, &used);
    if (used == 1)
        sources[1] = sources[0];
    for (uint32_t i = 0; i < 2; i++)
        args[i] = ID(sources[i] ? sources[i] : constant_lanes(f, lanes));
    for (uint32_t i = 0; i < count; i++) {
        const Lane *lane = &lanes->at[first + i];
        uint32_t start = lane->vector == sources[0] ? 0 : type_lanes(args[0].def->type);
        uint32_t pick = start + (lane->vector ? lane->index : first + i);
        args[2 + i] = LIT(lane_is_undefined(lane) ? 0 : pick);
    }
    return 2 + count;
}

static Inst *plan_scalar(Plan *plan, uint32_t i)
{
    const Lane *lane = &plan->lanes->at[i];
    Inst *type = plan->lanes->scalar_type;
    if (lane->scalar)
        return lane->scalar;
    if (!lane->vector)
        return plan->f ? const_poison(plan->f->module, type) : NULL;
    plan->helpers++;
    return plan->f ? emit(plan->f, plan->inst, SpvOpCompositeExtract, type,
                          ARGS(ID(lane->vector), LIT(lane->index)))
                   : NULL;
}

/* The size of the vector whose lanes all stand in order from `first` on, or 0. */
static uint32_t whole_vector_at(const Lanes *lanes, uint32_t first)
{
    const Inst *vector = lanes->at[first].vector;
    uint32_t size = vector ? type_lanes(vector->type) : 0;
    for (uint32_t i = 0; i < size; i++)
        if (first + i == lanes->count || lanes->at[first + i].vector != vector ||
            lanes->at[first + i].index != i)
            return 0;
    return size;
}

/* How many lanes from `first` on to gather with a shuffle, because that saves extractions. */
static uint32_t run_worth_shuffling(const Lanes *lanes, uint32_t first)
{
    Inst *sources[2];
    uint32_t used, reach = shuffle_reach(lanes, first, lanes->count, sources, &used), missing = 0,
                   length = 0;
    for (uint32_t i = 0; i < reach && i < 4; i++) {
        const Lane *lane = &lanes->at[first + i];
        if (lane->vector && !lane->scalar) {
            missing++;
            length = i + 1;
        }
    }
    return missing >= 2 && lanes->at[first].vector && !lanes->at[first].scalar ? length : 0;
}

static Inst *plan_run(Plan *plan, uint32_t first, uint32_t count)
{
    plan->helpers++;
    if (!plan->f)
        return NULL;
    Arg args[2 + MAX_LANES];
    Inst *type = type_vector(plan->f->module, plan->lanes->scalar_type, count);
    return emit(plan->f, plan->inst, SpvOpVectorShuffle, type, args,
                shuffle_args(plan->f, plan->lanes, first, count, args));
}

static void plan_construct(Plan *plan)
{
    const Lanes *lanes = plan->lanes;
    plan->opcode = SpvOpCompositeConstruct;
    for (uint32_t i = 0, size; i < lanes->count; i += size) {
        Inst *part;
        if ((size = whole_vector_at(lanes, i))) {
            part = lanes->at[i].vector;
        } else if ((size = run_worth_shuffling(lanes, i))) {
            part = plan_run(plan, i, size);
        } else {
            part = plan_scalar(plan, i);
            size = 1;
        }
        plan->args[plan->arg_count++] = ID(part);
    }
}

static void plan_insert(Plan *plan, Inst *vector, uint32_t lane)
{
    plan->opcode = SpvOpCompositeInsert;
    plan->args[0] = ID(plan_scalar(plan, lane));
    plan->args[1] = ID(vector);
    plan->args[2] = LIT(lane);
    plan->arg_count = 3;
}

/* Whether the lanes are whole vectors and scalars of their own, which a construct lists best. */
static bool needs_no_picking(const Lanes *lanes)
{
    for (uint32_t i = 0, size; i < lanes->count; i += size ? size : 1)
        if (!(size = whole_vector_at(lanes, i)) && lanes->at[i].vector)
            return false;
    return true;
}

/* The form depends on the lanes' origins alone, so a rewritten instruction plans to itself. */
static void make_plan(Plan *plan, Folder *f, Inst *inst, const Lanes *lanes)
{
    plan->f = f;
    plan->inst = inst;
    plan->lanes = lanes;
    plan->value = NULL;
    plan->opcode = SpvOpNop;
    plan->arg_count = plan->helpers = 0;
    Inst *sources[2];
    uint32_t lacking, used;
    Inst *nearest = nearest_vector(lanes, &lacking);
    if (all_constant(lanes)) {
        plan->value = f ? constant_lanes(f, lanes) : NULL;
    } else if (lanes->count == 1) {
        plan->value = plan_scalar(plan, 0);
    } else if (nearest && !lacking) {
        plan->value = nearest;
    } else if (nearest && is_power_of_two(lacking) && !lanes->at[bit_length(lacking) - 1].vector) {
        plan_insert(plan, nearest, bit_length(lacking) - 1);
    } else if (!needs_no_picking(lanes) &&
               shuffle_reach(lanes, 0, lanes->count, sources, &used) == lanes->count) {
        plan->opcode = SpvOpVectorShuffle;
        plan->arg_count = f ? shuffle_args(f, lanes, 0, lanes->count, plan->args) : 0;
    } else {
        plan_construct(plan);
    }
}

uint32_t lanes_cost(const Lanes *lanes)
{
    Plan plan;
    make_plan(&plan, NULL, NULL, lanes);
    return plan.helpers + (plan.opcode != SpvOpNop);
}

Inst *lanes_emit(Folder *f, Inst *inst, const Lanes *lanes)
{
    Plan plan;
    make_plan(&plan, f, inst, lanes);
    return plan.value ? plan.value
                      : emit(f, inst, plan.opcode, lanes_type(f, lanes), plan.args, plan.arg_count);
}

/* --- The rule --- */

static bool has_moved_operand(const Inst *move)
{
    for (uint32_t i = 0; i < move->operand_count && inst_arg(move, i); i++)
        if (moves_lanes(inst_arg(move, i)))
            return true;
    return false;
}

static bool is_planned(const Inst *inst, const Plan *plan)
{
    if (inst->opcode != plan->opcode || inst->operand_count != plan->arg_count)
        return false;
    for (uint32_t i = 0; i < plan->arg_count; i++) {
        Arg arg = operand_as_arg(&inst->operands[i]);
        if (arg.def != plan->args[i].def || arg.literal != plan->args[i].literal)
            return false;
    }
    return true;
}

/* Bit i of `opaque` takes operand i of a shuffle as it is, without looking behind it. */
static bool read_lanes(Folder *f, Inst *move, uint32_t opaque, Lanes *lanes)
{
    lanes->scalar_type = type_scalar(move->type);
    lanes->count = type_lanes(move->type);
    for (uint32_t i = 0; i < lanes->count; i++) {
        uint32_t index = i;
        Inst *source = lane_source(move, &index);
        if (!source)
            lanes->at[i] = (Lane){0};
        else if (opaque && moves_lanes(source) && (opaque >> (source != inst_arg(move, 0)) & 1))
            lanes->at[i] = (Lane){.vector = source, .index = index};
        else if (!trace_lane(f, source, index, move, &lanes->at[i]))
            return false;
    }
    return true;
}

static Inst *rebuild(Folder *f, Inst *move, uint32_t opaque)
{
    Lanes lanes;
    if (!read_lanes(f, move, opaque, &lanes))
        return NULL;
    Plan plan;
    make_plan(&plan, NULL, NULL, &lanes);
    if (plan.helpers && (opaque || plan.helpers >= operand_moves_freed(move)))
        return NULL;
    if (!is_planned(move, &plan))
        make_plan(&plan, f, move, &lanes);
    if (plan.value)
        return plan.value;
    return is_planned(move, &plan) ? NULL
                                   : rewrite(f, move, plan.opcode, plan.args, plan.arg_count);
}

/* The usual case: there is nothing behind the operands, and the move is already in its form. */
static bool is_plainly_final(const Inst *move)
{
    uint32_t unknowns = 0;
    for (uint32_t i = 0; i < move->operand_count && inst_arg(move, i); i++) {
        const Inst *value = inst_arg(move, i);
        if (moves_lanes(value) || is_undef(value) ||
            (inst_is_constant(value) && !type_is_scalar(value->type)))
            return false;
        unknowns += !inst_is_constant(value);
    }
    if (move->opcode != SpvOpVectorShuffle)
        return unknowns > 0 && move->operand_count > 1;
    uint32_t size = type_lanes(inst_arg(move, 0)->type);
    for (uint32_t i = 2; i < move->operand_count; i++)
        if (inst_literal(move, i) >= size)
            return false;
    return inst_arg(move, 0) == inst_arg(move, 1) && size != move->operand_count - 2;
}

Inst *fold_vector_lanes(Folder *f, Inst *move)
{
    if (!type_is_numeric(move->type) || type_lanes(move->type) < 2 || !moves_lanes(move) ||
        is_plainly_final(move))
        return NULL;
    Inst *result = rebuild(f, move, 0);
    if (move->opcode == SpvOpVectorShuffle && has_moved_operand(move))
        for (uint32_t opaque = 1;
             !result && opaque <= (inst_arg(move, 0) == inst_arg(move, 1) ? 1 : 3); opaque++)
            result = rebuild(f, move, opaque);
    return result;
}

Inst *fold_shuffle(Folder *f, Inst *shuffle)
{
    return FIRST_RULE(f, shuffle, fold_vector_lanes, fold_pick_lanes);
}
