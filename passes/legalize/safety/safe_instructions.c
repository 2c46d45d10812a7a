/* The list of instructions that cannot leave an object. It goes by the grammar's names, so that it
 * can hold opcodes that older headers lack; a closing * stands for a whole family. */
#include "passes/legalize/safety/safe_instructions.h"

#include "ir/traits.h"
#include "ir/type.h"

static const char *const safe_opcodes[] = {
    /* They access exactly what a pointer points at, as OpLoad and OpStore do. */
    "OpCopyMemory",
    "OpAtomic*",
    "OpArrayLength",
    /* They only make, pass on or compare a pointer or a handle. */
    "OpReturnValue",
    "OpPhi",
    "OpSelect",
    "OpCopyObject",
    "OpCopyLogical",
    "OpCompositeConstruct",
    "OpCompositeConstructReplicateEXT",
    "OpUndef",
    "OpFreezeKHR",
    "OpPtrEqual",
    "OpPtrNotEqual",
    "OpPtrDiff",
    "OpImage",
    "OpSampledImage",
    /* The sampler, or the device's robustImageAccess, bounds the coordinates. */
    "OpImageSample*",
    "OpImageFetch",
    "OpImageGather",
    "OpImageDrefGather",
    "OpImageRead",
    "OpImageWrite",
    "OpImageQuery*",
    "OpImageSparse*",
    "OpImageBoxFilterQCOM",
    "OpFragmentFetchAMD",
    "OpFragmentMaskFetchAMD",
    "OpColorAttachmentReadEXT",
    "OpDepthAttachmentReadEXT",
    "OpStencilAttachmentReadEXT",
    /* They take payloads and queries whole. The shader binding table is not the module's memory. */
    "OpTrace*",
    "OpExecuteCallable*",
    "OpReportIntersection*",
    "OpIgnoreIntersection*",
    "OpTerminateRay*",
    "OpRayQuery*",
    "OpHitObject*",
    "OpReorderThread*",
    "OpEmitMeshTasksEXT",
    /* An invocation that does not exist gives an undefined value, and no access. */
    "OpGroupNonUniform*",
    "OpGroupAll",
    "OpGroupAny",
    "OpGroupBroadcast",
    "OpGroupI*",
    "OpGroupF*",
    "OpGroupSM*",
    "OpGroupUM*",
    "OpGroupBitwise*",
    "OpGroupLogical*",
    /* They take no pointer and no index. */
    "OpControlBarrier",
    "OpMemoryBarrier",
    "OpEmitVertex",
    "OpEmitStreamVertex",
    "OpEndPrimitive",
    "OpEndStreamPrimitive",
    "OpSetMeshOutputsEXT",
    "OpDemoteToHelperInvocation*",
    "OpBeginInvocationInterlockEXT",
    "OpEndInvocationInterlockEXT",
    "OpReadClockKHR",
    "OpArithmeticFence*",
    "OpAssumeTrueKHR",
    "OpExpectKHR",
    "OpCooperativeMatrixConvert*",
    "OpCooperativeMatrixTranspose*",
    "OpCooperativeMatrixReduce*",
    "OpCooperativeMatrixPerElementOp*",
};

static bool matches(const char *name, const char *pattern)
{
    size_t same = strlen("Op");
    while (name[same] && name[same] == pattern[same])
        same++;
    return pattern[same] == '*' || name[same] == pattern[same];
}

static bool is_listed(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(safe_opcodes); i++) {
        if (matches(name, safe_opcodes[i]))
            return true;
    }
    return false;
}

static bool refers_to_memory(const Inst *value)
{
    uint16_t references = CONTAINS_LOGICAL_POINTER | CONTAINS_PHYSICAL_POINTER | CONTAINS_HANDLE;
    return value && value->type && (value->type->contents & references);
}

static bool has_only_plain_values(const Inst *inst)
{
    EACH_OPERAND(operand, inst) {
        if (refers_to_memory(operand->def))
            return false;
    }
    return !refers_to_memory(inst);
}

bool inst_stays_in_bounds(const Inst *inst)
{
    /* Most instructions are one of these, and are spared the search by name. */
    if (inst->opcode == SpvOpLoad || inst->opcode == SpvOpStore || inst->opcode == SpvOpVariable ||
        inst->opcode == SpvOpFunctionCall || inst->opcode == SpvOpBranch ||
        inst->opcode == SpvOpReturn)
        return true;
    switch (inst_ext_set(inst)) {
    case EXT_NONE:
        /* An opcode of the traits' table is safe on plain values: the few that take an index
         * have been clamped, and are not asked about. */
        return ((opcode_traits(inst->opcode) & TRAIT_LISTED) && has_only_plain_values(inst)) ||
               is_listed(opcode_name(inst->opcode));
    case EXT_OTHER:
        return has_only_plain_values(inst);
    default: /* GLSL.std.450 accesses just what it points at, and the others access nothing */
        return true;
    }
}
