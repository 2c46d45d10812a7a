/* --canonicalize-ids: ids that follow from what they name, so that related shaders share long runs
 * of bytes and compress well together.
 *
 * A global hashes its name or, without one, its contents. An instruction in a function hashes the
 * function's name, its type and the opcodes just before it, so an edit renumbers only its own
 * neighbourhood. The hash picks a slot in a table of ids; equal hashes go on where the last one
 * stopped, so the search stays linear. */
#include "base/map.h"
#include "ir/annotation.h"
#include "ir/grammar.h"
#include "ir/visit.h"
#include "ir/walk.h"
#include "passes/module/module_passes.h"

enum {
    /* One size serves most shaders, since modules agree only if their tables do. */
    USUAL_SLOTS = 1 << 15,
    /* Keeps the bound under the 4,194,303 that every consumer must take. */
    MOST_SLOTS = 1 << 21,
};

typedef struct Numberer {
    Module *module;
    Walk hashes;
    InstList results;
    uint32_t function_hash;
    uint64_t recent_opcodes; /* the last four */
} Numberer;

static uint32_t known_hash(const Numberer *n, const Inst *inst)
{
    return walk_has(n->hashes, inst) ? walk_number(n->hashes, inst) : inst->opcode;
}

static uint64_t hash_global(const Numberer *n, const Inst *inst)
{
    uint64_t hash = hash_mix(0, inst->opcode);
    if (inst_name(inst))
        return hash_text(hash, inst_name(inst));
    if (inst->opcode == SpvOpString || inst->opcode == SpvOpExtInstImport)
        return hash_text(hash, inst->text);
    hash = hash_mix(hash, inst->type ? known_hash(n, inst->type) : 0);
    EACH_OPERAND(operand, inst)
        hash = hash_mix(hash, operand->def ? known_hash(n, operand->def) : operand->literal);
    return hash;
}

static uint64_t hash_local(const Numberer *n, const Inst *inst)
{
    uint64_t hash = hash_mix(n->function_hash, inst->type ? known_hash(n, inst->type) : 0);
    return inst_name(inst) ? hash_text(hash, inst_name(inst)) : hash_mix(hash, n->recent_opcodes);
}

static void hash_inst(Inst *inst, void *data)
{
    Numberer *n = data;
    bool is_local = inst_is_local(inst);
    if (is_local)
        n->recent_opcodes = n->recent_opcodes << 16 | inst->opcode;
    if (!(grammar_opcode(inst->opcode)->flags & OPCODE_HAS_RESULT) || inst_is_dead(inst))
        return;
    walk_set_number(n->hashes, inst,
                    hash_finish(is_local ? hash_local(n, inst) : hash_global(n, inst)));
    VEC_PUSH(n->module->scratch, n->results, inst);
    if (inst->opcode == SpvOpFunction) {
        n->function_hash = walk_number(n->hashes, inst);
        n->recent_opcodes = 0;
    }
}

static void place(Numberer *n, const InstList *slots)
{
    Map attempts = {.arena = n->module->scratch};
    EACH(Inst, inst, n->results) {
        uint32_t hash = walk_number(n->hashes, inst);
        uint32_t *attempt = MAP_RECORD(uint32_t, &attempts, n, hash);
        Inst **slot = NULL;
        do {
            slot = &slots->items[hash_finish(hash_mix(hash, ++*attempt)) & (slots->count - 1)];
        } while (*slot);
        *slot = inst;
    }
}

InstList canonical_id_order(Module *module)
{
    Numberer n = {.module = module, .hashes = walk_begin(module)};
    EACH(Inst, import, module->imports)
        hash_inst(import, &n);
    EACH(Inst, source, module->sources)
        hash_inst(source, &n);
    visit_insts(module, hash_inst, &n);
    if (n.results.count > MOST_SLOTS / 2)
        return (InstList){0};
    uint32_t count = USUAL_SLOTS;
    while (count < 2 * n.results.count)
        count *= 2;
    InstList slots = {NEW_ARRAY(module->arena, Inst *, count), count, count};
    place(&n, &slots);
    return slots;
}
