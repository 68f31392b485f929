/* Shared libraries that few commands need. Linking one would load it, and dozens that it needs,
 * at the start of every command.
 *
 *   #define FUNCTIONS(X) X(first) X(second)
 *   static struct { FUNCTIONS(PAP_LIBRARY_MEMBER) } lib;
 *   static pap_library library = {"libname.so.1", "Debian's package",
 *                                 (const char *const[]){FUNCTIONS(PAP_LIBRARY_NAME) NULL}, &lib};
 */
#ifndef PAP_LIBRARY_H
#define PAP_LIBRARY_H

#include <stdbool.h>

#include "base/error.h"

#define PAP_LIBRARY_MEMBER(name) __typeof__(name) *name; // NOLINT(bugprone-macro-parentheses)
#define PAP_LIBRARY_NAME(name) #name,

typedef struct {
    const char *file, *package;
    const char *const *names;
    void *functions;
    bool loaded;
} pap_library;

/* Fills `functions`, the first time. Thread-safe. */
PAP_MUST_USE pap_status pap_library_load(pap_library *library, pap_error *err);

#endif
