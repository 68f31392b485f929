/* The terminal as the API's host: text, a progress bar, questions and passwords. */
#ifndef PAP_TERMINAL_H
#define PAP_TERMINAL_H

#include "api/pap.h"

pap_host pap_terminal_host(void);

_Noreturn void pap_terminal_end_without_memory(void);

/* Whether the command printed its JSON while it ran, as `serve` does. */
bool pap_terminal_has_answered(void);

#endif
