// A cooperative matrix has no known parts, and its elements are reached through memory.
// env: vulkan1.3
// flags: -O
// flags: -Os
// ABSENT: OpFunctionCall
// HAS: OpCooperativeMatrixLengthKHR
// HAS: OpCooperativeMatrixStoreKHR
#version 460
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
layout(set = 0, binding = 0) buffer Src { uint src[]; };
#pragma use_vulkan_memory_model
#define Tile coopmat<uint, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator>
layout(local_size_x = 32) in;
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
struct Job { Tile tile; uint mode; };
Job doubled(Job job) { if (job.mode == 1) return job; job.tile += job.tile; return job; }
void main() {
    Job job = Job(Tile(1), src[1]);
    for (int i = 0; i < job.tile.length(); i++) job.tile[i] += 1;
    coopMatStore(doubled(job).tile, dst, 0, 16, 0);
}
