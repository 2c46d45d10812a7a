#include "plugin/library/tools.h"

#include "validate/load_bridge.h"

/* The bridge allocates its replies with malloc. */
static const Heap bridge_heap = {0};

static const Bridge *require_bridge(Context *context)
{
    const Bridge *bridge = load_bridge();
    if (!bridge)
        context_fail(context, FAILURE_REFUSED, "%s", load_bridge_error());
    return bridge;
}

Words tools_assemble(Context *context, const char *env, Text assembly)
{
    size_t size = (size_t)(assembly.end - assembly.at);
    BridgeReply reply = require_bridge(context)->assemble(env, assembly.at, size);
    if (!reply.ok)
        context_fail(context, FAILURE_INPUT, "%s",
                     context_adopt(context, &bridge_heap, reply.data));
    uint32_t *words = heap_allocate(&context->heap, reply.size);
    if (words)
        memcpy(words, reply.data, reply.size);
    heap_free(&bridge_heap, reply.data);
    if (!words)
        context_fail(context, FAILURE_MEMORY, "out of memory");
    return (Words){words, reply.size / sizeof(uint32_t)};
}

const char *tools_disassemble(Context *context, const uint32_t *words, size_t count)
{
    BridgeReply reply = require_bridge(context)->disassemble(words, count);
    const char *text = context_adopt(context, &bridge_heap, reply.data);
    if (!reply.ok)
        context_fail(context, FAILURE_INPUT, "cannot disassemble: %s", text);
    return text;
}

const char *tools_validate(Context *context, const char *env, unsigned relaxed_rules,
                           const uint32_t *words, size_t count)
{
    BridgeReply reply = require_bridge(context)->validate(env, relaxed_rules, words, count);
    if (reply.ok)
        return NULL;
    char *objection = context_adopt(context, &bridge_heap, reply.data);
    for (char *end = strchr(objection, '\n'); end; end = strchr(end, '\n'))
        *end = ' ';
    return objection;
}
