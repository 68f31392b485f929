/* Checks on the terminal. */
#ifndef PAP_TERMINAL_CHECKS_H
#define PAP_TERMINAL_CHECKS_H

#include "base/check.h"

void pap_checks_print(const pap_check *checks, size_t count);

#endif
