// Each Create...Pass function, as the flag that it stands for. The library decides which flags
// work; a token whose flag it refuses fails the run with that message.
//
// These are the functions of SPIRV-Tools 2023.1 and 2026.4 together. All are defined whichever
// header is installed, so that one build serves clients of several releases.
#include "plugin/compat/request.hpp"

#include <iomanip>
#include <locale>
#include <map>

using namespace spvkiln::compat;
using std::to_string;

namespace spvtools
{

// The public header only declares it. Clients such as DXC define it for themselves, like this.
namespace opt
{
struct DescriptorSetAndBinding {
    uint32_t descriptor_set;
    uint32_t binding;
};
} // namespace opt

using Token = Optimizer::PassToken;

static Token token(const std::string &flag, bool preserve_interface = false)
{
    return make_token(flag_step(flag, preserve_interface));
}

static Token idle_token(const char *name)
{
    Step step;
    step.name = name;
    return make_token(step);
}

static Token refused_token(const char *function, const std::string &why)
{
    return make_token(refused_step(function, why));
}

#define TOKEN(function, flag) \
    Token function() \
    { \
        return token(flag); \
    }

TOKEN(CreateAmdExtToKhrPass, "--amd-ext-to-khr")
TOKEN(CreateBlockMergePass, "--merge-blocks")
TOKEN(CreateCCPPass, "--ccp")
TOKEN(CreateCFGCleanupPass, "--cfg-cleanup")
TOKEN(CreateCanonicalizeIdsPass, "--canonicalize-ids")
TOKEN(CreateCodeSinkingPass, "--code-sink")
TOKEN(CreateCombineAccessChainsPass, "--combine-access-chains")
TOKEN(CreateCompactIdsPass, "--compact-ids")
TOKEN(CreateConvertRelaxedToHalfPass, "--convert-relaxed-to-half")
TOKEN(CreateConvertToUntypedPass, "--convert-to-untyped")
TOKEN(CreateCopyPropagateArraysPass, "--copy-propagate-arrays")
TOKEN(CreateDeadBranchElimPass, "--eliminate-dead-branches")
TOKEN(CreateDeadInsertElimPass, "--eliminate-dead-inserts")
TOKEN(CreateDeadVariableEliminationPass, "--eliminate-dead-variables")
TOKEN(CreateDescriptorArrayScalarReplacementPass, "--descriptor-array-scalar-replacement")
TOKEN(CreateDescriptorCompositeScalarReplacementPass, "--descriptor-composite-scalar-replacement")
TOKEN(CreateDescriptorScalarReplacementPass, "--descriptor-scalar-replacement")
TOKEN(CreateEliminateDeadConstantPass, "--eliminate-dead-const")
TOKEN(CreateEliminateDeadFunctionsPass, "--eliminate-dead-functions")
TOKEN(CreateEliminateDeadInputComponentsPass, "--eliminate-dead-input-components=any-stage")
TOKEN(CreateEliminateDeadInputComponentsSafePass, "--eliminate-dead-input-components")
TOKEN(CreateEliminateDeadMembersPass, "--eliminate-dead-members")
TOKEN(CreateEliminateDeadOutputComponentsPass, "--eliminate-dead-output-components")
TOKEN(CreateFixFuncCallArgumentsPass, "--fix-func-call-param")
TOKEN(CreateFixStorageClassPass, "--fix-storage-class")
TOKEN(CreateFlattenDecorationPass, "--flatten-decorations")
TOKEN(CreateFoldSpecConstantOpAndCompositePass, "--fold-spec-const-op-composite")
TOKEN(CreateFreezeSpecConstantValuePass, "--freeze-spec-const")
TOKEN(CreateGraphicsRobustAccessPass, "--graphics-robust-access")
TOKEN(CreateIfConversionPass, "--if-conversion")
TOKEN(CreateInlineExhaustivePass, "--inline-entry-points-exhaustive")
TOKEN(CreateInlineOpaquePass, "--inline-entry-points-opaque")
TOKEN(CreateInsertExtractElimPass, "--eliminate-insert-extract")
TOKEN(CreateInterfaceVariableScalarReplacementPass, "--interface-variable-scalar-replacement")
TOKEN(CreateInterpolateFixupPass, "--interpolate-fixup")
TOKEN(CreateInvocationInterlockPlacementPass, "--dedupe-interlock-invocation")
TOKEN(CreateLegalizeMultidimArrayPass, "--legalize-multidim-array")
TOKEN(CreateLocalAccessChainConvertPass, "--convert-local-access-chains")
TOKEN(CreateLocalMultiStoreElimPass, "--eliminate-local-multi-store")
TOKEN(CreateLocalRedundancyEliminationPass, "--local-redundancy-elimination")
TOKEN(CreateLocalSingleBlockLoadStoreElimPass, "--eliminate-local-single-block")
TOKEN(CreateLocalSingleStoreElimPass, "--eliminate-local-single-store")
TOKEN(CreateLoopInvariantCodeMotionPass, "--loop-invariant-code-motion")
TOKEN(CreateLoopPeelingPass, "--loop-peeling")
TOKEN(CreateLoopUnswitchPass, "--loop-unswitch")
TOKEN(CreateMergeReturnPass, "--merge-return")
TOKEN(CreateOpExtInstWithForwardReferenceFixupPass, "--fix-opextinst-opcodes")
TOKEN(CreatePrivateToLocalPass, "--private-to-local")
TOKEN(CreateRedundancyEliminationPass, "--redundancy-elimination")
TOKEN(CreateRelaxFloatOpsPass, "--relax-float-ops")
TOKEN(CreateRemoveDontInlinePass, "--remove-dont-inline")
TOKEN(CreateRemoveDuplicatesPass, "--remove-duplicates")
TOKEN(CreateRemoveUnusedInterfaceVariablesPass, "--remove-unused-interface-variables")
TOKEN(CreateReplaceDescArrayAccessUsingVarIndexPass, "--replace-desc-array-access-using-var-index")
TOKEN(CreateReplaceInvalidOpcodePass, "--replace-invalid-opcode")
TOKEN(CreateResolveBindingConflictsPass, "--resolve-binding-conflicts")
TOKEN(CreateSSARewritePass, "--ssa-rewrite")
TOKEN(CreateSimplificationPass, "--simplify-instructions")
TOKEN(CreateSplitCombinedImageSamplerPass, "--split-combined-image-sampler")
TOKEN(CreateSpreadVolatileSemanticsPass, "--spread-volatile-semantics")
TOKEN(CreateStrengthReductionPass, "--strength-reduction")
TOKEN(CreateStripDebugInfoPass, "--strip-debug")
TOKEN(CreateStripNonSemanticInfoPass, "--strip-nonsemantic")
TOKEN(CreateStripReflectInfoPass, "--strip-reflect")
TOKEN(CreateTrimCapabilitiesPass, "--trim-capabilities")
TOKEN(CreateUnifyConstantPass, "--unify-const")
TOKEN(CreateUpgradeMemoryModelPass, "--upgrade-memory-model")
TOKEN(CreateVectorDCEPass, "--vector-dce")
TOKEN(CreateWorkaround1209Pass, "--workaround-1209")
TOKEN(CreateWrapOpKillPass, "--wrap-opkill")

// The header defines these three as doing nothing.
Token CreateNullPass()
{
    return idle_token("null");
}

Token CreatePropagateLineInfoPass()
{
    return idle_token("empty-pass");
}

Token CreateRedundantLineInfoElimPass()
{
    return idle_token("empty-pass");
}

TOKEN(CreateAggressiveDCEPass, "--eliminate-dead-code-aggressive")

Token CreateAggressiveDCEPass(bool preserve_interface)
{
    return token("--eliminate-dead-code-aggressive", preserve_interface);
}

Token CreateAggressiveDCEPass(bool preserve_interface, bool remove_outputs)
{
    std::string argument = remove_outputs ? "=remove-outputs" : "";
    return token("--eliminate-dead-code-aggressive" + argument, preserve_interface);
}

Token CreateScalarReplacementPass(uint32_t size_limit)
{
    return token("--scalar-replacement=" + to_string(size_limit));
}

Token CreateReduceLoadSizePass(double threshold)
{
    std::ostringstream flag;
    flag.imbue(std::locale::classic()); // the client's may have a decimal comma
    flag << "--reduce-load-size=" << threshold;
    return token(flag.str());
}

Token CreateLoopUnrollPass(bool fully_unroll, int factor)
{
    return token(fully_unroll ? "--loop-unroll" : "--loop-unroll-partial=" + to_string(factor));
}

Token CreateLoopFissionPass(size_t threshold)
{
    return token("--loop-fission=" + to_string(threshold));
}

Token CreateLoopFusionPass(size_t max_registers_per_loop)
{
    return token("--loop-fusion=" + to_string(max_registers_per_loop));
}

Token CreateSwitchDescriptorSetPass(uint32_t from, uint32_t to)
{
    return token("--switch-descriptorset=" + to_string(from) + ":" + to_string(to));
}

Token CreateModifyMaximalReconvergencePass(bool add)
{
    return token(std::string("--modify-maximal-reconvergence=") + (add ? "add" : "remove"));
}

Token CreateStructPackingPass(const char *name, const char *rule)
{
    if (!name || !rule)
        return refused_token(__func__, "the name or the rule is null");
    return token(std::string("--struct-packing=") + name + ":" + rule);
}

Token CreateConvertToSampledImagePass(const std::vector<opt::DescriptorSetAndBinding> &bindings)
{
    std::string list;
    for (const auto &[set, binding] : bindings)
        list += (list.empty() ? "" : " ") + to_string(set) + ":" + to_string(binding);
    return list.empty() ? idle_token("convert-to-sampled-image")
                        : token("--convert-to-sampled-image=" + list);
}

Token CreateSetSpecConstantDefaultValuePass(const std::unordered_map<uint32_t, std::string> &values)
{
    std::string list;
    for (const auto &[id, value] : std::map<uint32_t, std::string>(values.begin(), values.end())) {
        if (value.find_first_of(", \t\r\n") != std::string::npos) // these separate the settings
            return refused_token(__func__, "'" + value + "' is not one value");
        list += (list.empty() ? "" : " ") + to_string(id) + ":" + value;
    }
    return list.empty() ? idle_token("set-spec-const-default-value")
                        : token("--set-spec-const-default-value=" + list);
}

Token CreateSetSpecConstantDefaultValuePass(
    const std::unordered_map<uint32_t, std::vector<uint32_t>> &patterns)
{
    std::unordered_map<uint32_t, std::string> values;
    for (const auto &[id, words] : patterns) {
        if (words.empty() || words.size() > 2)
            return refused_token(__func__, "SpecId " + to_string(id) + " needs one word or two");
        uint64_t high = words.size() == 2 ? words[1] : 0;
        values[id] = "bits=" + to_string(high << 32 | words[0]);
    }
    return CreateSetSpecConstantDefaultValuePass(values);
}

Token CreateAnalyzeLiveInputPass(NumberSet *locations, NumberSet *builtins)
{
    Step step = flag_step("--analyze-live-input");
    step.live_inputs = {locations, builtins};
    return locations && builtins ? make_token(step) : refused_token(__func__, "a set is null");
}

Token CreateEliminateDeadOutputStoresPass(NumberSet *locations, NumberSet *builtins)
{
    Step step = flag_step("--eliminate-dead-output-stores");
    step.live_outputs = {locations, builtins};
    return locations && builtins ? make_token(step) : refused_token(__func__, "a set is null");
}

// The validation layers' instrumentation, which later releases of SPIRV-Tools dropped.
static const char no_instrumentation[] = "spvkiln does not instrument shaders";

Token CreateInstBindlessCheckPass(uint32_t, uint32_t, bool, bool, bool, bool)
{
    return refused_token(__func__, no_instrumentation);
}

Token CreateInstBuffAddrCheckPass(uint32_t, uint32_t)
{
    return refused_token(__func__, no_instrumentation);
}

Token CreateInstDebugPrintfPass(uint32_t, uint32_t)
{
    return refused_token(__func__, no_instrumentation);
}

} // namespace spvtools
