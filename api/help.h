/* Help, from the commands' rows. */
#ifndef PAP_HELP_H
#define PAP_HELP_H

#include "api/command.h"

/* A heading for each pap_audience; the list ends with NULL. */
extern const char *const pap_audiences[];

/* "pap run STUDY DATA [flags]", with the flags that are required. */
const char *pap_command_usage(pap_arena *arena, const pap_command *command);

/* "-o, --output FILE". */
const char *pap_flag_usage(pap_arena *arena, const pap_flag *flag);

void pap_help_overview(void);
void pap_help_command(const pap_command *command);

#endif
