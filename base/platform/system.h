/* This process and its machine: settings, cores, clocks and the terminal.
 *
 * base/platform/ is the only code that knows the operating system. Its headers are the interface,
 * and each folder in it is one system's implementation. */
#ifndef PAP_SYSTEM_H
#define PAP_SYSTEM_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <time.h>

#include "base/memory.h"

/* For a program's `main`. Makes its arguments and output UTF-8, and makes a write past a quota
 * fail, where it would end the process. */
void pap_system_start(int *count, char ***arguments);

/* Ends the process at once, from any thread. */
_Noreturn void pap_system_end(int status);

/* A variable of the environment; NULL if it is unset or empty. */
const char *pap_setting(const char *name);

/* PAP_HOME, or else the system's place for a user's data. NULL if neither is known. */
const char *pap_default_home(pap_arena *arena);

/* The cores that this process may use, which under a scheduler are fewer than the machine's. */
size_t pap_core_count(void);

/* Seconds on a clock that is never set, and a pause. */
double pap_steady_seconds(void);
void pap_sleep(double seconds);

/* For the server: pthread_cond_wait, but false once pap_steady_seconds has reached `until`. */
bool pap_wait_until(pthread_cond_t *condition, pthread_mutex_t *lock, double until);

/* Seconds since 1970 began in UTC, now; and the date of such a count, if the system has one. */
int64_t pap_calendar_seconds(void);
bool pap_calendar_date(int64_t seconds, struct tm *out);

/* Whether a name fits a shell's pattern, such as "age*". */
bool pap_name_fits(const char *pattern, const char *name, bool any_case);

/* What this system's iconv calls an encoding. */
const char *pap_iconv_name(const char *encoding);

bool pap_is_terminal(FILE *stream);

/* Reads a line at the terminal without showing it. NULL if none can be read. The caller wipes it,
 * and does not free it. */
char *pap_terminal_secret(const char *prompt);

#endif
