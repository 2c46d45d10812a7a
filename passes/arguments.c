/* Reads the numbers and bindings that follow a flag's "=". */
#include <stdlib.h>

#include "passes/pass.h"

const char *skip_blanks(const char *text)
{
    return text ? text + strspn(text, BLANKS) : NULL;
}

const char *parse_decimal(const char *text, uint32_t *value)
{
    if (*text < '0' || *text > '9')
        return NULL;
    char *end;
    unsigned long long number = strtoull(text, &end, 10);
    *value = (uint32_t)number;
    return number <= UINT32_MAX ? end : NULL;
}

const char *parse_binding(const char *text, Binding *binding)
{
    text = parse_decimal(text, &binding->set);
    return text && *text == ':' ? parse_decimal(text + 1, &binding->binding) : NULL;
}

bool accepts_binding(const char *argument)
{
    Binding binding;
    const char *rest = parse_binding(argument, &binding);
    return rest && !*rest;
}
