/* --fix-memory-semantics: makes the semantics of atomics and barriers obey Vulkan's rules
 * (VUID-StandaloneSpirv-None-04641, and -MemorySemantics-10865 to 10879).
 *
 * Semantics order something only if they have both an order and a class of storage, and Vulkan
 * forbids one without the other. Bits that can mean nothing are dropped. Where drivers may have
 * read more into them, the missing half is added, since no program can tell that it is ordered more
 * strongly than it asked for:
 *
 *     atomic, UniformMemory      =>   None
 *     atomic, Acquire            =>   Acquire, and the storage of its own pointer
 *     barrier, WorkgroupMemory   =>   AcquireRelease | WorkgroupMemory
 *     barrier, AcquireRelease    =>   None; a memory barrier is then deleted
 *
 * Valid semantics come out as they were. */
#include "ir/capability.h"
#include "ir/constant.h"
#include "ir/memory_access.h"
#include "ir/traits.h"
#include "passes/legalize/vulkan/vulkan_passes.h"

/* Inside this file an order is a set of ACQUIRE and RELEASE. */
enum {
    ACQUIRE = SpvMemorySemanticsAcquireMask,
    RELEASE = SpvMemorySemanticsReleaseMask,
    BOTH_WAYS = ACQUIRE | RELEASE,
    VISIBLE = SpvMemorySemanticsMakeVisibleMask,
    AVAILABLE = SpvMemorySemanticsMakeAvailableMask,
    VOLATILE = SpvMemorySemanticsVolatileMask,
    /* Vulkan ignores the other classes. */
    STORAGE = SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsWorkgroupMemoryMask |
              SpvMemorySemanticsImageMemoryMask | SpvMemorySemanticsOutputMemoryMask,
    ORDERING = BOTH_WAYS | VISIBLE | AVAILABLE | STORAGE,
};

static uint32_t spell_order_as_set(uint32_t semantics)
{
    uint32_t both_ways = MEMORY_ORDERS & ~(uint32_t)BOTH_WAYS;
    return semantics & both_ways ? (semantics & ~both_ways) | BOTH_WAYS : semantics;
}

static void set_semantics(Module *module, Inst *inst, uint32_t at, uint32_t semantics)
{
    if ((semantics & BOTH_WAYS) == BOTH_WAYS)
        semantics = (semantics & ~MEMORY_ORDERS) | SpvMemorySemanticsAcquireReleaseMask;
    const Inst *old = inst_arg(inst, at);
    if (const_bits(old) != semantics)
        inst_set_arg(inst, at, const_scalar(module, old->type, semantics));
}

static uint32_t storage_of(const Inst *pointer)
{
    switch (type_storage(pointer->type)) {
    case SpvStorageClassImage:
        return SpvMemorySemanticsImageMemoryMask;
    case SpvStorageClassWorkgroup:
    case SpvStorageClassTaskPayloadWorkgroupEXT:
        return SpvMemorySemanticsWorkgroupMemoryMask;
    default:
        return SpvMemorySemanticsUniformMemoryMask;
    }
}

/* What operand `at` should be, with its order as a set. False if it is no constant. */
static bool mend(const Inst *inst, uint32_t scope_at, uint32_t at, uint32_t *mended)
{
    uint32_t semantics = 0, scope = 0;
    if (!const_as_index(inst_arg(inst, at), &semantics))
        return false;
    semantics = spell_order_as_set(semantics);
    bool is_atomic = opcode_is_atomic(inst->opcode);
    uint32_t order = semantics & BOTH_WAYS;
    if (!is_atomic && !order && (semantics & STORAGE))
        order = BOTH_WAYS;
    order |= (semantics & VISIBLE ? ACQUIRE : 0) | (semantics & AVAILABLE ? RELEASE : 0);
    order &= spell_order_as_set(strongest_order(inst, at));

    uint32_t storage = semantics & STORAGE;
    if (is_atomic && !storage)
        storage = storage_of(inst_arg(inst, 0));
    /* An invocation's own accesses are in order anyway. */
    bool is_alone = const_as_index(inst_arg(inst, scope_at), &scope) && scope == SpvScopeInvocation;

    *mended = semantics & ~(uint32_t)(is_atomic ? ORDERING : ORDERING | VOLATILE);
    if (order && storage && !is_alone)
        *mended |= order | storage | (order & ACQUIRE ? semantics & VISIBLE : 0) |
                   (order & RELEASE ? semantics & AVAILABLE : 0);
    return true;
}

static void fix_atomic(Module *module, Inst *atomic)
{
    uint32_t semantics = 0, if_unequal = 0;
    if (!mend(atomic, 1, 2, &semantics))
        return;
    /* A comparison that succeeds must do all that one does that fails. */
    if (atomic->opcode == SpvOpAtomicCompareExchange && mend(atomic, 1, 3, &if_unequal)) {
        semantics |= if_unequal & (ORDERING | VOLATILE);
        set_semantics(module, atomic, 3, if_unequal | (semantics & VOLATILE));
    }
    set_semantics(module, atomic, 2, semantics);
}

/* Its last two operands are the scope and the semantics. */
static void fix_barrier(Module *module, Inst *barrier)
{
    uint32_t at = barrier->operand_count - 1, semantics = 0;
    if (!mend(barrier, at - 1, at, &semantics))
        return;
    if (barrier->opcode == SpvOpMemoryBarrier && !(semantics & BOTH_WAYS))
        inst_delete(module, barrier);
    else
        set_semantics(module, barrier, at, semantics);
}

void fix_memory_semantics(const PassRun *run)
{
    Module *module = run->module;
    if (!module_is_shader(module))
        return;
    EACH_MODULE_INST(inst, module) {
        if (opcode_is_atomic(inst->opcode))
            fix_atomic(module, inst);
        else if (inst->opcode == SpvOpControlBarrier || inst->opcode == SpvOpMemoryBarrier)
            fix_barrier(module, inst);
    }
}
