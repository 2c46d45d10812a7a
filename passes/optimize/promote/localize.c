/* Turns Private variables into an entry point's own variables.
 *
 * Only an entry point qualifies: any other function may run twice, and a Private variable keeps its
 * value between calls. Each entry point gets its own copy, since no invocation runs two of them. */
#include "ir/annotation.h"
#include "ir/call_graph.h"
#include "ir/type.h"
#include "passes/optimize/memory.h"

typedef struct Candidate {
    Inst *variable;
    UseList uses; /* in the entry point */
} Candidate;

static bool is_private(const Inst *def)
{
    return def && def->opcode == SpvOpVariable && variable_storage(def) == SpvStorageClassPrivate;
}

static bool derives_pointer(const Inst *user)
{
    return inst_is_access_chain(user) || user->opcode == SpvOpCopyObject;
}

/* Whether the user does not care about the pointer's storage class. */
static bool is_access(const Operand *use)
{
    SpvOp opcode = use->user->opcode;
    return opcode == SpvOpLoad || opcode == SpvOpCopyMemory ||
           (opcode == SpvOpStore && use_index(use) == 0);
}

static bool is_only_accessed(Module *module, const Candidate *candidate)
{
    UseList accesses = {0};
    EACH(Operand, use, candidate->uses) {
        if (derives_pointer(use->user))
            collect_accesses(module, use->user, &accesses);
        else if (!is_access(use))
            return false;
    }
    EACH(Operand, use, accesses) {
        if (!is_access(use))
            return false;
    }
    return true;
}

static void localize(Module *module, Function *entry, Candidate *candidate)
{
    Inst *global = candidate->variable;
    Inst *local =
        function_add_variable(entry, type_pointee(global->type), variable_initializer(global));
    copy_annotations(local, global);
    local->word = global->word;
    EACH(Operand, use, candidate->uses)
        operand_set(use, ID(local));
    while (candidate->uses.count) {
        Inst *user = VEC_POP(candidate->uses)->user;
        if (!derives_pointer(user))
            continue;
        user->type = type_pointer(module, SpvStorageClassFunction, type_pointee(user->type));
        EACH_USE(use, user)
            VEC_PUSH(module->scratch, candidate->uses, use);
    }
    if (!global->uses)
        inst_replace(module, global, local);
}

/* Notes each Private variable that a callee names, as itself. */
static Stamp note_shared_variables(Function *entry)
{
    FunctionList tree = call_tree(entry);
    Stamp stamp = stamp_new(entry->module);
    tree.count--; /* the entry point comes last */
    EACH(Function, function, tree) {
        EACH_BLOCK(block, function) {
            EACH_INST(inst, block) {
                EACH_OPERAND(operand, inst) {
                    if (is_private(operand->def))
                        note_set(operand->def, stamp, operand->def);
                }
            }
        }
    }
    return stamp;
}

typedef VEC(Candidate *) CandidateList;

static void note_use(Module *module, Operand *use, Stamp stamp, CandidateList *candidates)
{
    Inst *variable = use->def;
    if (!note_get(variable, stamp)) {
        Candidate *candidate = NEW(module->scratch, Candidate);
        candidate->variable = variable;
        note_set(variable, stamp, candidate);
        VEC_PUSH(module->scratch, *candidates, candidate);
    }
    if (variable->note.pointer != variable)
        VEC_PUSH(module->scratch, ((Candidate *)variable->note.pointer)->uses, use);
}

void localize_privates(Optimizer *o, Function *entry)
{
    Module *module = o->module;
    if (o->has_pointer_initializers)
        return;
    Stamp stamp = note_shared_variables(entry);
    CandidateList candidates = {0};
    EACH_BLOCK(block, entry) {
        EACH_INST(inst, block) {
            EACH_OPERAND(operand, inst) {
                if (is_private(operand->def))
                    note_use(module, operand, stamp, &candidates);
            }
        }
    }
    EACH(Candidate, candidate, candidates) {
        if (!has_decoration(candidate->variable, SpvDecorationLinkageAttributes) &&
            is_only_accessed(module, candidate))
            localize(module, entry, candidate);
    }
}
