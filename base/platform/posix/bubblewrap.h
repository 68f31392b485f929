/* The command line with which bubblewrap confines a program. */
#ifndef PAP_BUBBLEWRAP_H
#define PAP_BUBBLEWRAP_H

#include "base/memory.h"
#include "base/platform/process.h"

/* The file that the name stands for when it is run from `folder`, or NULL with errno set. */
const char *pap_program_find(pap_arena *arena, const char *name, const char *folder);

/* `file` is that of the program's first argument. The list ends with NULL. */
const char *const *pap_bubblewrap(pap_arena *arena, const pap_program *program, const char *file,
                                  const char *scratch);

#endif
