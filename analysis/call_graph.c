#include "analysis/call_graph.h"

#include "analysis/layout.h"
#include "ir/annotation.h"
#include "ir/walk.h"

static Function *caller_of(const Operand *use)
{
    const Inst *user = use->user;
    return user->opcode == SpvOpFunctionCall && use == user->operands && user->block
               ? user->block->function
               : NULL;
}

/* A function is ready once all its calls lead to listed ones. Its note counts those that do not. */
static uint32_t count_call(Walk calls, Function *caller, int change)
{
    walk_set_number(calls, &caller->def, walk_number(calls, &caller->def) + (uint32_t)change);
    return walk_number(calls, &caller->def);
}

FunctionList functions_callees_first(Module *module)
{
    Walk unlisted_calls = walk_begin(module); /* that each function makes */
    EACH_FUNCTION(function, module) {
        EACH_USE(use, &function->def) {
            if (caller_of(use))
                count_call(unlisted_calls, caller_of(use), 1);
        }
    }
    FunctionList order = {0};
    EACH_FUNCTION(function, module) {
        if (!walk_number(unlisted_calls, &function->def))
            VEC_PUSH(module->scratch, order, function);
    }
    for (uint32_t i = 0; i < order.count; i++) {
        EACH_USE(use, &order.items[i]->def) {
            Function *caller = caller_of(use);
            if (caller && count_call(unlisted_calls, caller, -1) == 0)
                VEC_PUSH(module->scratch, order, caller);
        }
    }
    EACH_FUNCTION(function, module) {
        if (walk_number(unlisted_calls, &function->def))
            inst_fail(module, FAILURE_INPUT, &function->def,
                      "function %s leads to recursion, which shaders may not use",
                      inst_describe(module, &function->def));
    }
    return order;
}

/* What one function names, each once, in order of first use. */
typedef struct Mentions {
    Function *function;
    FunctionList callees;
    InstList globals;
    uint32_t seen; /* by the search with this number */
    uint32_t callees_seen;
} Mentions;

typedef VEC(Mentions *) MentionsList;

struct CallGraph {
    Map mentions;
    uint32_t search_count;
};

CallGraph *call_graph_new(Module *module)
{
    CallGraph *graph = NEW(module->scratch, CallGraph);
    graph->mentions.arena = module->scratch;
    return graph;
}

static void add_global_operands(Module *module, const Inst *inst, Walk seen, InstList *globals)
{
    EACH_OPERAND(operand, inst) {
        Inst *def = operand->def;
        if (def && inst_is_variable(def) && !def->block && walk_visit(seen, def))
            VEC_PUSH(module->scratch, *globals, def);
    }
}

/* Beside calls, the instructions that apply a function to a cooperative matrix name one. */
static void add_callees(Module *module, const Inst *inst, Walk seen, FunctionList *callees)
{
    EACH_OPERAND(operand, inst) {
        Inst *def = operand->def;
        if (def && def->opcode == SpvOpFunction && !inst_is_ext(inst) && walk_visit(seen, def))
            VEC_PUSH(module->scratch, *callees, def->function);
    }
}

static Mentions *mentions_of(CallGraph *graph, Function *function)
{
    Mentions *mentions = map_get(&graph->mentions, function);
    if (mentions)
        return mentions;
    Module *module = function->module;
    mentions = NEW(module->scratch, Mentions);
    mentions->function = function;
    map_put(&graph->mentions, function, mentions);
    Walk seen = walk_begin(module);
    EACH_FUNCTION_INST(inst, function) {
        add_global_operands(module, inst, seen, &mentions->globals);
        add_callees(module, inst, seen, &mentions->callees);
    }
    return mentions;
}

static MentionsList reached_from(CallGraph *graph, Function *root)
{
    Arena *scratch = root->module->scratch;
    uint32_t seen = ++graph->search_count;
    MentionsList order = {0};
    MentionsList open = {0};
    for (Function *next = root; next || open.count;) {
        Mentions *met = next ? mentions_of(graph, next) : NULL;
        if (met && met->seen != seen) {
            met->seen = seen;
            met->callees_seen = 0;
            VEC_PUSH(scratch, open, met);
        }
        Mentions *top = VEC_LAST(open);
        next =
            top->callees_seen < top->callees.count ? top->callees.items[top->callees_seen++] : NULL;
        if (!next)
            VEC_PUSH(scratch, order, VEC_POP(open));
    }
    return order;
}

FunctionList call_tree(CallGraph *graph, Function *root)
{
    Module *module = root->module;
    FunctionList functions = {0};
    if (module->first_function == module->last_function) {
        VEC_PUSH(module->scratch, functions, root);
        return functions;
    }
    MentionsList tree = reached_from(graph, root);
    EACH(Mentions, mentions, tree)
        VEC_PUSH(module->scratch, functions, mentions->function);
    return functions;
}

InstList call_tree_globals(CallGraph *graph, Function *root)
{
    Module *module = root->module;
    MentionsList tree = reached_from(graph, root);
    Walk seen = walk_begin(module);
    InstList globals = {0};
    EACH(Mentions, mentions, tree) {
        EACH(Inst, variable, mentions->globals) {
            if (walk_visit(seen, variable))
                VEC_PUSH(module->scratch, globals, variable);
        }
    }
    for (uint32_t i = 0; i < globals.count; i++) /* an initializer may be a pointer */
        add_global_operands(module, globals.items[i], seen, &globals);
    return globals;
}

void collect_calls(const Function *callee, InstList *calls)
{
    EACH_USE(use, &callee->def) {
        if (use->user->opcode == SpvOpFunctionCall)
            VEC_PUSH(callee->module->scratch, *calls, use->user);
    }
}

bool function_is_exported(const Function *function)
{
    return function->first && has_decoration(&function->def, SpvDecorationLinkageAttributes);
}

bool variable_needs_interface(const Module *module, const Inst *variable)
{
    return module->version >= SPIRV_VERSION(1, 4) ||
           storage_is_interface(variable_storage(variable));
}

const Inst *callback_user(const Function *function)
{
    EACH_USE(use, &function->def) {
        if (use->user->opcode != SpvOpFunctionCall && !inst_is_ext(use->user))
            return use->user;
    }
    return NULL;
}

Map globals_beyond_threading(Module *module)
{
    Map reached = {.arena = module->scratch};
    CallGraph *calls = call_graph_new(module);
    EACH_FUNCTION(function, module) {
        if (!function_is_exported(function) && !callback_user(function))
            continue;
        InstList globals = call_tree_globals(calls, function);
        EACH(Inst, global, globals)
            map_add(&reached, global);
    }
    return reached;
}
