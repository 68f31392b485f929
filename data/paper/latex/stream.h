/* The characters that are pending, below all meaning. */
#ifndef PAP_LATEX_STREAM_H
#define PAP_LATEX_STREAM_H

#include "data/paper/latex/expander.h"

int pap_tex_peek(const pap_tex *tex);
int pap_tex_take(pap_tex *tex);

/* Whether the line that starts here is blank. */
bool pap_tex_blank_line(const pap_tex *tex);

/* Reads the name that follows a backslash into `command`. */
void pap_tex_read_command(pap_tex *tex);

/* Puts a file's text first, less its comments. */
void pap_tex_push_source(pap_tex *tex, const char *source);

#endif
