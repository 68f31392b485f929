/* LaTeX's source as a stream, with comments dropped, files included, conditions decided, and the
 * paper's own macros expanded. Nothing is run, and no file outside the paper's folder is read. */
#ifndef PAP_LATEX_EXPANDER_H
#define PAP_LATEX_EXPANDER_H

#include "data/paper/blocks.h"

enum { PAP_TEX_END = -1, PAP_TEX_COMMAND = -2, PAP_TEX_MAX_NAME = 200 };

typedef struct {
    pap_blocks *blocks;
    pap_buffer pending; /* what is yet to be read, backwards, so that putting text first is quick */
    size_t allowance;   /* bytes that expanding may yet add */
    struct json_t *macros;
    char command[PAP_TEX_MAX_NAME + 1]; /* the last one's name */
    pap_arena scratch;                  /* holds arguments until the next token */
} pap_tex;

void pap_tex_open(pap_tex *tex, const char *source, pap_blocks *blocks);
void pap_tex_close(pap_tex *tex);

/* The next byte; PAP_TEX_COMMAND for a command that the paper does not define; or PAP_TEX_END. */
int pap_tex_next(pap_tex *tex);

/* Puts text before all that is pending. */
void pap_tex_push(pap_tex *tex, const char *format, ...) PAP_FORMAT(2, 3);

/* These take what follows a command, unexpanded: a group or one token; what stands between `open`
 * and `close` if `open` is next, or else NULL; and one character if it is next. */
const char *pap_tex_argument(pap_tex *tex);
const char *pap_tex_optional(pap_tex *tex, char open, char close);
bool pap_tex_accept(pap_tex *tex, char character);

/* Drops all up to the end of `text`; and a length such as "=1.5em". */
void pap_tex_skip_past(pap_tex *tex, const char *text);
void pap_tex_skip_length(pap_tex *tex);

/* The body of a macro of the paper's, or NULL. */
const char *pap_tex_body(const pap_tex *tex, const char *name);

/* Whether a list of names, with spaces between them, has this one. */
bool pap_tex_among(const char *name, const char *names);

#endif
