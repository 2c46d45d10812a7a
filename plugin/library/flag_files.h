/* Flags that name a file. The file is read when the flag is added, so that runs stay hermetic. */
#pragma once

#include "plugin/library/pipeline.h"

/* Adds flags that are spelled as on a command line. It cuts `line` up. */
void add_flag_line(spvkiln_pipeline *pipeline, char *line, bool may_name_config);

/* Adds the flags of an -Oconfig file. */
void add_config_file(spvkiln_pipeline *pipeline, const char *path);

/* Gives the options the module of --next-stage. */
void load_next_stage(spvkiln_pipeline *pipeline, const char *path);
/* The same from memory. */
void copy_next_stage(spvkiln_pipeline *pipeline, const uint32_t *words, size_t word_count);
