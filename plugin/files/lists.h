/* Lines and words of the lists that people type: -Oconfig files, @response files, SPVKILN_FLAGS. */
#pragma once

/* Steps through a list file (-Oconfig, @response): ends the next line with a zero, trims it and
 * returns it; NULL at the end. Skips a byte-order mark, blank lines and lines that start with #.
 * `*number` counts lines from 0. */
char *next_list_line(char **cursor, unsigned *number);

/* Steps through a line's words as a shell would: quotes group them, and # starts a comment.
 * A word that leaves a quote open sets `*cursor` to NULL. */
char *next_list_word(char **cursor);
