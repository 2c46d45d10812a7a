// The mode and its extension are added once, and removed without a trace.
// older-tools: they lack the extension
// flags: --modify-maximal-reconvergence=add
// flags: --modify-maximal-reconvergence=add --modify-maximal-reconvergence=add
// COUNT-1: OpExtension "SPV_KHR_maximal_reconvergence"
// COUNT-1: OpExecutionMode %main MaximallyReconvergesKHR
// PEER: --modify-maximal-reconvergence=add
// flags: --modify-maximal-reconvergence=remove
// flags: --modify-maximal-reconvergence=add --modify-maximal-reconvergence=remove
// UNCHANGED
#version 450
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main()
{
    switch (dst[1]) {
    case 0: dst[0] += 1;
    case 1: dst[0] += 2;
    }
}
