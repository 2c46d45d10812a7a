/* What Vulkan asks for before a module may declare a SPIR-V capability or extension. The tables are
 * generated from the installed registry by requirements.py. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include <vulkan/vulkan_core.h>

enum {
    MAX_DEPENDENCIES = 16,
    NO_EXTENSION = UINT16_MAX,
    NO_CAPABILITY = INT32_MAX
};

typedef struct {
    const char *name;
    VkStructureType features_type;
    size_t features_size; /* 0: the extension has no feature structure */
    uint32_t dependency_count;
    uint16_t dependencies[MAX_DEPENDENCIES]; /* direct and indirect */
} VulkanExtension;

typedef enum {
    TEST_NOTHING,
    TEST_FEATURE,
    TEST_PROPERTY
} RequirementTest;

/* One way to satisfy a capability or extension; any one of its rows is enough. */
typedef struct {
    const char *name;
    uint32_t capability; /* NO_CAPABILITY: the row is for the SPIR-V extension `name` */
    uint16_t extension;  /* or NO_EXTENSION, when Vulkan 1.3 has it */
    RequirementTest test;
    VkStructureType type;
    size_t size, offset;
    uint32_t mask;
} Requirement;

extern const VulkanExtension vulkan_extensions[];
extern const size_t vulkan_extension_count;
extern const Requirement spirv_requirements[];
extern const size_t spirv_requirement_count;
