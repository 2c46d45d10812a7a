// A decoration or operand that ir/decorations.c lacks pins its instruction. These are all of them.
// When newer headers bring another, give it a row there, or list it here.
#include <gtest/gtest.h>
#include <iterator>
#include <regex>
#include <set>

extern "C" {
#include "test_spv/optimize/pinning.h"
}

namespace
{

using Names = std::set<std::string>;

// Without the suffixes INTEL and ALTERA, which differ from one version of the grammar to the next.
Names pinning(const char *kind)
{
    Names names;
    auto add = [](const char *name, void *to) {
        static_cast<Names *>(to)->insert(std::regex_replace(name, std::regex("INTEL|ALTERA"), ""));
    };
    list_pinning(kind, add, &names);
    return names;
}

TEST(Pinning, Decorations)
{
    // They belong to kernels, FPGAs, work graphs and hit objects.
    std::istringstream text(R"(
        FuncParamAttr NodeSharesPayloadLimitsWithAMDX NodeMaxPayloadsAMDX TrackFinishWritingAMDX
        PayloadNodeNameAMDX PayloadNodeBaseIndexAMDX PayloadNodeSparseArrayAMDX
        PayloadNodeArraySizeAMDX PayloadDispatchIndirectAMDX HitObjectShaderRecordBufferNV
        HitObjectShaderRecordBufferEXT SIMTCall ReferencedIndirectly Clobber SideEffects
        VectorComputeVariable FuncParamIOKind VectorComputeFunction StackCall GlobalVariableOffset
        FunctionRoundingMode FunctionDenormMode Register Memory Numbanks Bankwidth
        MaxPrivateCopies Singlepump Doublepump MaxReplicates SimpleDualPort Merge BankBits
        ForcePow2Depth Stridesize Wordsize TrueDualPort BurstCoalesce CacheSize
        DontStaticallyCoalesce Prefetch StallEnable FuseLoopsInFunction MathOpDSPMode AliasScope
        NoAlias InitiationInterval MaxConcurrency PipelineEnable BufferLocation IOPipeStorage
        FunctionFloatingPointMode SingleElementVector VectorComputeCallableFunction MediaBlockIO
        StallFree FPMaxErrorDecoration LatencyControlLabel LatencyControlConstraint
        ConduitKernelArgument RegisterMapKernelArgument MMHostInterfaceAddressWidth
        MMHostInterfaceDataWidth MMHostInterfaceLatency MMHostInterfaceReadWriteMode
        MMHostInterfaceMaxBurst MMHostInterfaceWaitRequest StableKernelArgument HostAccess
        InitMode ImplementInRegisterMap Conditional CacheControlLoad CacheControlStore)");
    Names listed(std::istream_iterator<std::string>(text), {});
    Names found = pinning("Decoration");
    for (const std::string &name : found)
        EXPECT_TRUE(listed.count(name)) << name << " has no row";
    EXPECT_TRUE(found.count("FuncParamAttr"));
}

TEST(Pinning, MemoryOperands)
{
    EXPECT_EQ(pinning("MemoryAccess"), (Names{"AliasScopeMask", "NoAliasMask"}));
    EXPECT_EQ(pinning("ImageOperands"), Names{});
}

} // namespace
