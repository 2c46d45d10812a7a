// flags: --fix-memory-semantics
// UNCHANGED
#version 450
#extension GL_KHR_memory_scope_semantics : require
layout(binding = 1) buffer Dst { uint dst[]; };
void main() {
    atomicAdd(dst[0], 1u);
    atomicStore(dst[1], 2u, gl_ScopeDevice, gl_StorageSemanticsShared, gl_SemanticsRelease);
    dst[2] = atomicLoad(dst[1], gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquire);
    memoryBarrier();
    barrier();
}
