#pragma once

#include "ir/ir.h"

/* Whether an input builtin may change while an invocation of this stage runs. Vulkan wants the
 * reads of these volatile (VUID-StandaloneSpirv-VulkanMemoryModel-04678 and -04679), but not every
 * module says so. */
bool builtin_changes(uint32_t builtin, SpvExecutionModel model);

/* Whether every invocation of a stage that has this input may read it. Others may be read only for
 * some kinds of hit, as HitTriangleVertexPositionsKHR is, or are unknown to us. */
bool builtin_is_always_readable(uint32_t builtin);

/* What a stage needs to use PointSize, which the grammar does not say. */
SpvCapability point_size_capability(SpvExecutionModel model);

bool is_workgroup_size_constant(const Inst *global);
/* Whether code must read this part of a constant through the whole. GLSL has no name for a
 * specialization constant that sizes the workgroup, so a translator can only write it as a lane of
 * gl_WorkGroupSize. */
bool is_hidden_extent(const Inst *whole, const Inst *part);
/* That constant overrides the size in every entry point's modes. NULL if there is none. */
Inst *find_workgroup_size_constant(const Module *module);
/* One axis of an entry point's workgroup size, given that constant or NULL. NULL if it declares no
 * size, or if the constant is an OpSpecConstantOp, which has no parts. */
Inst *workgroup_extent(const EntryPoint *entry, Inst *constant, uint32_t axis);
