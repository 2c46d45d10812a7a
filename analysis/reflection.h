/* What a host must know of a module to build a pipeline from it. The report prints it, and the
 * runner binds by it. The lists live in the scratch arena. */
#pragma once

#include "analysis/call_graph.h"

/* Numbered as VkDescriptorType. */
typedef enum DescriptorKind {
    DESCRIPTOR_SAMPLER = 0,
    DESCRIPTOR_COMBINED_IMAGE_SAMPLER = 1,
    DESCRIPTOR_SAMPLED_IMAGE = 2,
    DESCRIPTOR_STORAGE_IMAGE = 3,
    DESCRIPTOR_UNIFORM_TEXEL_BUFFER = 4,
    DESCRIPTOR_STORAGE_TEXEL_BUFFER = 5,
    DESCRIPTOR_UNIFORM_BUFFER = 6,
    DESCRIPTOR_STORAGE_BUFFER = 7,
    DESCRIPTOR_INPUT_ATTACHMENT = 10,
    DESCRIPTOR_ACCELERATION_STRUCTURE = 1000150000,
    DESCRIPTOR_OTHER = INT32_MAX,
} DescriptorKind;

/* Works out the sizes that depend on specialization constants. */
typedef struct Sizer {
    Module *module;
    /* Gives a constant the host's value, or returns false for its default. It may be NULL. */
    bool (*find_value)(const void *host, const Inst *constant, uint64_t *bits);
    const void *host;
    Map values;
    const Inst *culprit; /* after a function has returned false */
    const char *fault;   /* what is wrong with the culprit: "is not a size" */
} Sizer;

static inline Sizer sizer_new(Module *module)
{
    return (Sizer){module, .values.arena = module->arena};
}

bool specialized_number(Sizer *sizer, Inst *constant, uint32_t *number);
/* As type_element_count, so 0 for a runtime array. */
bool specialized_element_count(Sizer *sizer, const Inst *type, uint32_t *count);
/* `builtin` is what find_workgroup_size_constant gives. */
bool specialized_workgroup_size(Sizer *sizer, const EntryPoint *entry, Inst *builtin,
                                uint32_t size[3]);

/* The variables that the entry point's code names, and then the other inputs and outputs that it
 * lists: the pipeline must supply and take those too. */
InstList entry_point_variables(CallGraph *calls, const EntryPoint *entry);

bool variable_is_descriptor(const Inst *variable);
DescriptorKind descriptor_kind(const Inst *variable);

/* Whether it is a constant that the host can set, and by which id. */
bool constant_spec_id(const Inst *global, uint32_t *id);
