/* The command line with which bubblewrap confines a program. */
#ifndef PAP_BUBBLEWRAP_H
#define PAP_BUBBLEWRAP_H

#include "base/memory.h"

/* The file that the name stands for when it is run from `folder`, or NULL with errno set. */
const char *pap_program_find(pap_arena *arena, const char *name, const char *folder);

/* `program` is the file of arguments[0]. Both lists end with NULL. */
const char *const *pap_bubblewrap(pap_arena *arena, const char *program,
                                  const char *const *arguments, const char *scratch,
                                  const char *folder);

#endif
