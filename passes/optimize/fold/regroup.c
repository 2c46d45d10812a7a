/* Moves the packing and unpacking of vectors across arithmetic, when that saves instructions:
 *
 *     construct(a.x * b.x, a.y * b.y)   =>   a.xy * b.xy      scalar code becomes vector code
 *     (construct(p, q, r) * s).x        =>   p * s.x          unread lanes are not computed
 *
 * Both are one search. It starts at the lanes that are wanted, and goes back through the
 * lane-by-lane operations that nothing else uses. Where it stops, it gathers the operands' lanes.
 * Each lane is computed as before, so no float permission is needed. */
#include <limits.h>

#include "ir/annotation.h"
#include "passes/optimize/fold/lanes.h"

enum {
    MAX_GROUP = 4,
    MAX_ARITY = 3,
    MAX_NODES = 24,
    MAX_HEIGHT = 5,
};

/* Lane `index` of `value`, which `user` will stop using. */
typedef struct Pick {
    Inst *value;
    const Inst *user;
    uint32_t index;
} Pick;

typedef struct Node Node;
struct Node {
    const Inst *model; /* the operation to redo on `arguments`; NULL to gather `lanes` */
    const Node *arguments[MAX_ARITY];
    Lanes lanes;
    int growth; /* instructions made, less those that die */
};

typedef struct Search {
    Folder *f;
    Inst *root;
    uint32_t count; /* of lanes */
    bool apart;     /* makes a scalar for each lane, not one vector */
    uint32_t node_count;
    Node nodes[MAX_NODES];
} Search;

static uint32_t arity(const Inst *inst)
{
    return inst->operand_count - first_argument(inst);
}

static Inst *argument(const Inst *inst, uint32_t i)
{
    return inst_arg(inst, first_argument(inst) + i);
}

static SpvOp lane_opcode(const Inst *inst)
{
    return inst->opcode == SpvOpVectorTimesScalar ? SpvOpFMul : inst->opcode;
}

static bool is_lanewise(const Folder *f, const Inst *inst)
{
    if (!(inst_traits(inst) & TRAIT_LANEWISE) || !opcode_has_rules(inst->opcode) ||
        (inst->opcode >= SpvOpBitFieldInsert && inst->opcode <= SpvOpBitFieldUExtract) ||
        (inst->opcode == SpvOpExtInst && inst_glsl_op(inst) == GLSLstd450Bad) ||
        arity(inst) > MAX_ARITY || !type_is_numeric(inst->type) || is_storage_only(f, inst->type) ||
        (inst->flags & INST_NON_UNIFORM) || annotation_has_decorations(inst->annotations))
        return false;
    bool broadcasts = inst->opcode == SpvOpVectorTimesScalar || inst->opcode == SpvOpSelect;
    for (uint32_t i = 0; i < arity(inst); i++) {
        Inst *type = argument(inst, i)->type;
        if (!type_is_numeric(type) || is_storage_only(f, type) ||
            (type_lanes(type) != type_lanes(inst->type) && !broadcasts))
            return false;
    }
    return true;
}

static bool same_operation(const Inst *a, const Inst *b)
{
    if (lane_opcode(a) != lane_opcode(b) || inst_glsl_op(a) != inst_glsl_op(b) ||
        ((a->flags ^ b->flags) & (INST_RELAXED_PRECISION | INST_NO_CONTRACTION)))
        return false;
    for (uint32_t i = 0; i < arity(a); i++)
        if (type_scalar(argument(a, i)->type) != type_scalar(argument(b, i)->type))
            return false;
    return true;
}

static bool is_repeat(const Pick *picks, uint32_t i)
{
    for (uint32_t k = 0; k < i; k++)
        if (picks[k].value == picks[i].value)
            return true;
    return false;
}

static bool can_redo(const Search *s, const Pick *picks)
{
    for (uint32_t i = 0; i < s->count; i++) {
        const Inst *value = picks[i].value;
        if (value->block != s->root->block || !may_absorb(s->root, value) ||
            (value != s->root && !is_used_only_by(value, picks[i].user)) ||
            (!is_repeat(picks, i) && !is_lanewise(s->f, value)) ||
            !same_operation(value, picks[0].value))
            return false;
    }
    return true;
}

static Lanes one_lane(const Lanes *lanes, uint32_t i)
{
    return (Lanes){lanes->scalar_type, 1, {lanes->at[i]}};
}

/* The scalar that a multiplication can take in place of this vector, or NULL. */
static Inst *as_scale(const Search *s, const Inst *model, const Node *node)
{
    Inst *scalar = node->lanes.at[0].scalar;
    if (s->apart || lane_opcode(model) != SpvOpFMul || node->model || !scalar ||
        inst_is_constant(scalar) || !fp_allows(s->f, model, FP_OTHER_OPCODE))
        return NULL;
    for (uint32_t i = 1; i < s->count; i++)
        if (node->lanes.at[i].scalar != scalar)
            return NULL;
    return scalar;
}

static bool plan_gather(const Search *s, const Pick *picks, Node *node)
{
    node->model = NULL;
    node->growth = 0;
    node->lanes.count = s->count;
    node->lanes.scalar_type = type_scalar(picks[0].value->type);
    for (uint32_t i = 0; i < s->count; i++) {
        if (!trace_lane(s->f, picks[i].value, picks[i].index, picks[i].user, &node->lanes.at[i]))
            return false;
        if (!is_repeat(picks, i))
            node->growth -= (int)moves_freed(picks[i].value, picks[i].user);
        if (s->apart)
            node->growth += node->lanes.at[i].vector && !node->lanes.at[i].scalar;
    }
    node->growth += s->apart ? 0 : (int)lanes_cost(&node->lanes);
    return true;
}

/* In how many lanes arguments a and b are one value. */
static uint32_t shared_lanes(const Search *s, const Pick *picks, uint32_t a, uint32_t b)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < s->count; i++)
        count += argument(picks[i].value, a) == argument(picks[i].value, b);
    return count;
}

static const Node *plan(Search *s, const Pick *picks, uint32_t height);

static const Node *plan_argument(Search *s, const Pick *picks, uint32_t a, uint32_t height)
{
    Pick inner[MAX_GROUP];
    for (uint32_t i = 0; i < s->count; i++) {
        Inst *value = argument(picks[i].value, a);
        inner[i] = (Pick){value, picks[i].value, type_lanes(value->type) > 1 ? picks[i].index : 0};
    }
    return plan(s, inner, height + 1);
}

/* Fills in `arguments` and returns the growth, or INT_MAX. */
static int plan_redo(Search *s, const Pick *picks, uint32_t height, const Node **arguments)
{
    const Inst *model = picks[0].value;
    int growth = s->apart ? (int)s->count : 1;
    for (uint32_t i = 0; i < s->count; i++)
        growth -= !is_repeat(picks, i);
    for (uint32_t a = 0; a < arity(model); a++) {
        uint32_t twin = 0;
        while (twin < a && !shared_lanes(s, picks, twin, a))
            twin++;
        if (twin < a && shared_lanes(s, picks, twin, a) < s->count)
            return INT_MAX;
        if (!(arguments[a] = twin < a ? arguments[twin] : plan_argument(s, picks, a, height)))
            return INT_MAX;
        growth += twin < a ? 0 : arguments[a]->growth;
    }
    if (lane_opcode(model) == SpvOpFMul && arguments[0] != arguments[1])
        growth -= as_scale(s, model, arguments[0]) || as_scale(s, model, arguments[1]);
    return growth;
}

static const Node *plan(Search *s, const Pick *picks, uint32_t height)
{
    if (s->node_count == MAX_NODES)
        return NULL;
    Node *node = &s->nodes[s->node_count++];
    if (!plan_gather(s, picks, node))
        return NULL;
    if (height < MAX_HEIGHT && can_redo(s, picks)) {
        int growth = plan_redo(s, picks, height, node->arguments);
        if (growth < node->growth) {
            node->model = picks[0].value;
            node->growth = growth;
        }
    }
    return node;
}

/* Makes a node's vector or, if the lanes go apart, the scalar of that lane. */
static Inst *make(const Search *s, const Node *node, uint32_t lane)
{
    const Inst *model = node->model;
    if (!model) {
        Lanes lanes = s->apart ? one_lane(&node->lanes, lane) : node->lanes;
        return lanes_emit(s->f, s->root, &lanes);
    }
    Inst *type = type_vector(s->f->module, node->lanes.scalar_type, s->apart ? 1 : s->count),
         *made = NULL;
    for (uint32_t a = 0; !made && a < 2 && a < arity(model); a++) {
        Inst *scale = as_scale(s, model, node->arguments[a]);
        if (scale)
            made = emit(s->f, s->root, SpvOpVectorTimesScalar, type,
                        ARGS(ID(make(s, node->arguments[!a], lane)), ID(scale)));
    }
    if (!made) {
        Arg args[2 + MAX_ARITY];
        uint32_t first = first_argument(model);
        for (uint32_t i = 0; i < model->operand_count; i++) {
            if (i < first)
                args[i] = operand_as_arg(&model->operands[i]);
            else if (i > first && node->arguments[i - first] == node->arguments[i - first - 1])
                args[i] = args[i - 1];
            else
                args[i] = ID(make(s, node->arguments[i - first], lane));
        }
        made = emit(s->f, s->root, lane_opcode(model), type, args, model->operand_count);
    }
    made->flags &= ~(INST_RELAXED_PRECISION | INST_NO_CONTRACTION);
    made->flags |= model->flags & (INST_RELAXED_PRECISION | INST_NO_CONTRACTION);
    return made;
}

/* A plan that redoes at least one operation and grows the code by less than `saved`, or NULL. */
static const Node *search(Search *s, Folder *f, Inst *root, const Pick *picks, uint32_t count,
                          bool apart, uint32_t saved)
{
    s->f = f;
    s->root = root;
    s->count = count;
    s->apart = apart;
    s->node_count = 0;
    /* What is made takes the root's FPFastMathMode, which the operations never had. */
    if (annotation_has_decorations(root->annotations) || !can_redo(s, picks))
        return NULL;
    Node *node = &s->nodes[s->node_count++];
    node->model = picks[0].value;
    node->lanes.scalar_type = type_scalar(node->model->type);
    return plan_redo(s, picks, 0, node->arguments) < (int)saved ? node : NULL;
}

/* If a move reads the vector, it may soon be taken apart again. */
static bool is_read_whole(const Inst *vector)
{
    uint32_t seen = 0;
    for (const Operand *use = vector->uses; use && seen < MAX_LANES; use = use->next_use, seen++)
        if (use->user->opcode >= SpvOpVectorShuffle && use->user->opcode <= SpvOpCompositeInsert &&
            use->user->type->opcode != SpvOpTypeMatrix && !type_is_aggregate(use->user->type))
            return false;
    return true;
}

/* construct(a.x + b.x, a.y + b.y) => a + b, also for the first lanes of a longer construct. */
Inst *fold_join_lanes(Folder *f, Inst *construct)
{
    Pick picks[MAX_GROUP];
    Arg args[MAX_GROUP];
    uint32_t total = construct->operand_count, count = 0;
    if (total > MAX_GROUP || !(inst_traits(inst_arg(construct, 0)) & TRAIT_LANEWISE))
        return NULL;
    for (; count < total; count++) {
        Inst *part = inst_arg(construct, count);
        if (part->opcode != inst_arg(construct, 0)->opcode || !type_is_scalar(part->type))
            break;
        picks[count] = (Pick){part, construct, 0};
    }
    if (count < 2 || (count == total && splat_scalar(f, construct)) || !is_read_whole(construct))
        return NULL;
    Search s;
    const Node *node = search(&s, f, construct, picks, count, false, count == total);
    if (!node)
        return NULL;
    args[0] = ID(make(&s, node, 0));
    for (uint32_t i = count; i < total; i++)
        args[1 + i - count] = ID(inst_arg(construct, i));
    return count == total ? args[0].def
                          : rewrite(f, construct, SpvOpCompositeConstruct, args, 1 + total - count);
}

/* shuffle(construct(v, 1) * c, 0, 1, 2) => v * c.xyz. */
Inst *fold_pick_lanes(Folder *f, Inst *shuffle)
{
    Pick picks[MAX_GROUP];
    uint32_t count = shuffle->operand_count - 2, split = type_lanes(inst_arg(shuffle, 0)->type);
    if (count > MAX_GROUP || !(inst_traits(inst_arg(shuffle, 0)) & TRAIT_LANEWISE) ||
        !is_read_whole(shuffle))
        return NULL;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t lane = inst_literal(shuffle, i + 2);
        if (lane == UNDEFINED_LANE)
            return NULL;
        picks[i] =
            (Pick){inst_arg(shuffle, lane >= split), shuffle, lane < split ? lane : lane - split};
    }
    Search s;
    const Node *node = search(&s, f, shuffle, picks, count, false, 1);
    return node ? make(&s, node, 0) : NULL;
}

/* construct(a, b) + c => construct(a + c.x, b + c.y), if only extractions read it. */
Inst *fold_split_lanes(Folder *f, Inst *inst)
{
    uint32_t size = type_lanes(inst->type), wanted = 0, count = 0, uses = 0;
    if (size > MAX_GROUP)
        return NULL;
    EACH_USE(use, inst) {
        if (use->user->opcode != SpvOpCompositeExtract || ++uses > MAX_LANES)
            return NULL;
        wanted |= 1U << inst_literal(use->user, 1);
    }
    Pick picks[MAX_GROUP];
    for (uint32_t lane = 0; lane < size; lane++)
        if (wanted & (1U << lane))
            picks[count++] = (Pick){inst, NULL, lane};
    Search s;
    const Node *node = count ? search(&s, f, inst, picks, count, true, count) : NULL;
    if (!node)
        return NULL;
    Arg args[MAX_GROUP];
    for (uint32_t lane = 0, i = 0; lane < size; lane++)
        args[lane] = ID(wanted & (1U << lane) ? make(&s, node, i++)
                                              : const_poison(f->module, type_scalar(inst->type)));
    return rewrite(f, inst, SpvOpCompositeConstruct, args, size);
}

/* splat(a) + splat(b) => splat(a + b), if a splat dies. */
Inst *fold_splat_arguments(Folder *f, Inst *inst)
{
    Arg args[MAX_LANES];
    uint32_t first = first_argument(inst), size = type_lanes(inst->type);
    bool frees = false;
    if (arity(inst) > MAX_ARITY)
        return NULL;
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        Inst *value = inst_arg(inst, i);
        args[i] = operand_as_arg(&inst->operands[i]);
        if (i < first || type_is_scalar(value->type))
            continue;
        if (!(args[i].def = splat_scalar(f, value)))
            return NULL;
        frees |= value->block && is_used_only_by(value, inst);
    }
    if (!frees || !is_lanewise(f, inst))
        return NULL;
    Inst *scalar =
        emit(f, inst, lane_opcode(inst), type_scalar(inst->type), args, inst->operand_count);
    for (uint32_t i = 0; i < size; i++)
        args[i] = ID(scalar);
    return rewrite(f, inst, SpvOpCompositeConstruct, args, size);
}
