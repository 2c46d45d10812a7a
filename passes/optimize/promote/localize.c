/* Turns Private variables into an entry point's own variables.
 *
 * Only an entry point qualifies: any other function may run twice, and a Private variable keeps its
 * value between calls. Each entry point gets its own copy, since no invocation runs two of them. */
#include "analysis/pointers.h"
#include "ir/annotation.h"
#include "ir/type.h"
#include "passes/optimize/optimizer.h"

typedef struct Candidate {
    Inst *variable;
    AccessList uses; /* in the entry point */
} Candidate;

static bool is_private(const Inst *def)
{
    return def && def->opcode == SpvOpVariable && variable_storage(def) == SpvStorageClassPrivate;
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
    AccessList accesses = {0};
    EACH(Operand, use, candidate->uses) {
        if (inst_derives_pointer(use->user))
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
        if (!inst_derives_pointer(user))
            continue;
        user->type = type_pointer(module, SpvStorageClassFunction, type_pointee(user->type));
        EACH_USE(use, user)
            VEC_PUSH(module->scratch, candidate->uses, use);
    }
    if (!global->uses)
        inst_replace(module, global, local);
}

/* Whether any function but an entry point names it. Asking that, and not what this entry point's
 * callees name, takes one look at each variable however many entry points there are. */
static bool is_named_by_callee(Optimizer *o, Inst *variable)
{
    Inst *answer = map_get(&o->callee_uses, variable);
    if (!answer) {
        answer = variable; /* stands for no */
        EACH_USE(use, variable) {
            if (use->user->block && !function_is_entry_point(use->user->block->function))
                answer = use->user;
        }
        map_put(&o->callee_uses, variable, answer);
    }
    return answer != variable;
}

typedef VEC(Candidate *) CandidateList;
typedef NOTES(Candidate) CandidateNotes;

static void note_use(Module *module, Operand *use, CandidateNotes notes, CandidateList *candidates)
{
    Candidate *candidate = NOTE(Candidate, notes, use->def);
    if (!candidate) {
        candidate = NEW(module->scratch, Candidate);
        candidate->variable = use->def;
        NOTE_SET(notes, use->def, candidate);
        VEC_PUSH(module->scratch, *candidates, candidate);
    }
    VEC_PUSH(module->scratch, candidate->uses, use);
}

bool localize_privates(Optimizer *o, Function *entry)
{
    Module *module = o->module;
    if (o->survey.has_pointer_initializers)
        return false;
    CandidateNotes notes = {walk_begin(module)};
    bool has_calls = false;
    CandidateList candidates = {0};
    EACH_FUNCTION_INST(inst, entry) {
        EACH_OPERAND(operand, inst) {
            /* Cooperative matrix instructions call functions too. */
            has_calls |= operand->def && operand->def->opcode == SpvOpFunction;
            if (is_private(operand->def))
                note_use(module, operand, notes, &candidates);
        }
    }
    EACH(Candidate, candidate, candidates) {
        if (edit_is_allowed(candidate->variable, EDIT_REPLACE) &&
            !(has_calls && is_named_by_callee(o, candidate->variable)) &&
            is_only_accessed(module, candidate))
            localize(module, entry, candidate);
    }
    return candidates.count;
}
