#include "plugin/files/lists.h"

#include <stdbool.h>
#include <string.h>

char *next_list_line(char **cursor, unsigned *number)
{
    if (*number == 0 && strncmp(*cursor, "\xEF\xBB\xBF", 3) == 0)
        *cursor += 3;
    while (*cursor) {
        char *line = *cursor, *end = line + strcspn(line, "\r\n");
        bool is_crlf = end[0] == '\r' && end[1] == '\n';
        *cursor = *end ? end + 1 + is_crlf : NULL;
        *end = '\0';
        ++*number;
        line += strspn(line, " \t");
        while (end > line && strchr(" \t", end[-1]))
            *--end = '\0';
        if (*line && *line != '#')
            return line;
    }
    return NULL;
}

char *next_list_word(char **cursor)
{
    char *word = *cursor + strspn(*cursor, " \t\r\n");
    if (!*word || *word == '#')
        return NULL;
    char *from = word, *to = word;
    char quote = 0;
    for (; *from && (quote || !strchr(" \t\r\n", *from)); from++) {
        if (quote ? *from == quote : *from == '"' || *from == '\'')
            quote = (char)(quote ? 0 : *from);
        else
            *to++ = *from;
    }
    *cursor = quote ? NULL : from + (*from != '\0');
    *to = '\0';
    return word;
}
