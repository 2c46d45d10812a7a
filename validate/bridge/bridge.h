/* What spvkiln asks of SPIRV-Tools: to assemble, disassemble and validate. Linking it would triple
 * the cost of starting a process, so it lives in a shared module that exports this one table. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Rules of the validator that a flag of the same name relaxes. */
enum {
    BRIDGE_BEFORE_HLSL_LEGALIZATION = 1 << 0,
    BRIDGE_RELAX_LOGICAL_POINTER = 1 << 1,
    BRIDGE_RELAX_STRUCT_STORE = 1 << 2,
    BRIDGE_RELAX_BLOCK_LAYOUT = 1 << 3,
    BRIDGE_UNIFORM_BUFFER_STANDARD_LAYOUT = 1 << 4,
    BRIDGE_SCALAR_BLOCK_LAYOUT = 1 << 5,
    BRIDGE_WORKGROUP_SCALAR_BLOCK_LAYOUT = 1 << 6,
    BRIDGE_SKIP_BLOCK_LAYOUT = 1 << 7,
};

/* `data` is the product, or after a failure the message; a zero byte follows either. The caller
 * frees it. A failure with no data is a lack of memory. */
typedef struct {
    bool ok;
    void *data;
    size_t size;
} BridgeReply;

/* An `env` is spelled as --target-env spells it. */
typedef struct {
    const char *(*version)(void);
    BridgeReply (*assemble)(const char *env, const char *text, size_t size);
    BridgeReply (*disassemble)(const uint32_t *words, size_t count);
    BridgeReply (*validate)(const char *env, unsigned relaxed, const uint32_t *words, size_t count);
} Bridge;

#define BRIDGE_SYMBOL "spvkiln_bridge_v1"
