#include "plugin/library/tools.h"

#include <stdlib.h>

#include "validate/load_bridge.h"

static const Bridge *require_bridge(Context *context)
{
    const Bridge *bridge = load_bridge();
    if (!bridge)
        context_fail(context, FAILURE_REFUSED, "%s", load_bridge_error());
    return bridge;
}

typedef struct Adoption {
    Context *context;
    const char *text;
    char *copy;
} Adoption;

static void copy_text(void *data)
{
    Adoption *adoption = data;
    size_t size = strlen(adoption->text) + 1;
    adoption->copy = memcpy(arena_alloc(&adoption->context->arena, size), adoption->text, size);
}

/* Moves a reply's text to the arena, and frees the reply even if there is no room. */
static char *adopt(Context *context, BridgeReply reply)
{
    Adoption adoption = {context, reply.data, NULL};
    if (reply.data)
        context_try(context, copy_text, &adoption);
    free(reply.data);
    if (!adoption.copy)
        context_fail(context, FAILURE_MEMORY, "out of memory");
    return adoption.copy;
}

Words tools_assemble(Context *context, const char *env, Text assembly)
{
    size_t size = (size_t)(assembly.end - assembly.at);
    BridgeReply reply = require_bridge(context)->assemble(env, assembly.at, size);
    if (!reply.ok)
        context_fail(context, FAILURE_INPUT, "%s", adopt(context, reply));
    return (Words){reply.data, reply.size / sizeof(uint32_t)};
}

const char *tools_disassemble(Context *context, const uint32_t *words, size_t count)
{
    BridgeReply reply = require_bridge(context)->disassemble(words, count);
    const char *text = adopt(context, reply);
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
    char *objection = adopt(context, reply);
    for (char *end = strchr(objection, '\n'); end; end = strchr(end, '\n'))
        *end = ' ';
    return objection;
}
