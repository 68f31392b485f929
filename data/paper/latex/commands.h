/* What LaTeX's common commands print. */
#ifndef PAP_LATEX_COMMANDS_H
#define PAP_LATEX_COMMANDS_H

#include "data/paper/latex/expander.h"

/* Takes the arguments that `signature` lists, and drops them: m is one that must be there, o one in
 * square brackets, p one in parentheses, s a star, and l a length. */
void pap_tex_drop(pap_tex *tex, const char *signature);

/* For the command just read: drops the arguments that are not printed, and gives the text that it
 * stands for. A command that is not known prints nothing itself, and its arguments as they are. */
const char *pap_tex_print(pap_tex *tex);

/* The signature of an environment's arguments. */
const char *pap_tex_environment_signature(const char *name);

#endif
