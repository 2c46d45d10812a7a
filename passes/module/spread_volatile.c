/* --spread-volatile-semantics. Some builtins change while an invocation runs, and Vulkan wants
 * every read of them volatile (VUID-StandaloneSpirv-VulkanMemoryModel-04678 and -04679): by a
 * decoration on the variable or, under the Vulkan memory model, which forbids that, on each load.
 * A volatile read is right in any stage, so a variable that stages share is treated whole. */
#include "analysis/pointers.h"
#include "ir/annotation.h"
#include "ir/builtin.h"
#include "ir/memory_access.h"
#include "ir/type.h"
#include "ir/walk.h"
#include "passes/module/module_passes.h"

/* Before SPIR-V 1.6, OpIsHelperInvocationEXT is the way to see a demotion. */
static bool may_change(const Module *module, SpvExecutionModel model, uint32_t builtin)
{
    return builtin_changes(builtin, model) &&
           (builtin != SpvBuiltInHelperInvocation || module->version >= SPIRV_VERSION(1, 6));
}

static void mark_read(Module *module, Inst *read)
{
    Inst *load = read->opcode == SpvOpCopyMemory ? split_copy_memory(read) : read;
    if (load->operand_count == 1)
        inst_add_operand(module, load, LIT(0));
    load->operands[1].literal |= SpvMemoryAccessVolatileMask;
}

/* The parameter, phi, select or the like through which the pointer goes on, if any. */
static Inst *passed_pointer(const Operand *use)
{
    Inst *user = use->user;
    if (user->opcode == SpvOpFunctionCall)
        return call_parameter(use);
    return type_is_pointer(user->type) ? user : NULL;
}

static void mark_reads(Module *module, Inst *variable, Walk seen)
{
    InstList pointers = {0};
    VEC_PUSH(module->scratch, pointers, variable);
    while (pointers.count) {
        Inst *pointer = VEC_POP(pointers);
        if (!walk_visit(seen, pointer))
            continue;
        AccessList accesses = {0};
        collect_accesses(module, pointer, &accesses);
        InstList reads = {0}; /* marked afterwards, since a new operand moves the uses */
        EACH(Operand, use, accesses) {
            if (use_reads_memory(use))
                VEC_PUSH(module->scratch, reads, use->user);
            else if (passed_pointer(use))
                VEC_PUSH(module->scratch, pointers, passed_pointer(use));
        }
        EACH(Inst, read, reads)
            mark_read(module, read);
    }
}

void spread_volatile_semantics(const PassRun *run)
{
    Module *module = run->module;
    Walk seen = walk_begin(module);
    EACH(EntryPoint, entry, module->entry_points) {
        EACH(Inst, reference, entry->interface) {
            Inst *variable = inst_resolve(reference);
            uint32_t builtin = 0;
            if (!variable || !decoration_value(variable, SpvDecorationBuiltIn, &builtin) ||
                !may_change(module, entry->model, builtin))
                continue;
            if (module->memory_model == SpvMemoryModelVulkan)
                mark_reads(module, variable, seen);
            else
                decorate(module, variable, SpvDecorationVolatile);
        }
    }
}
