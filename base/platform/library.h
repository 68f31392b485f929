/* Shared libraries that few commands need. Linking one would load it, and dozens that it needs,
 * at the start of every command. A build that defines PAP_LINKED links them all the same.
 *
 *   #define FUNCTIONS(X) X(first) X(second)
 *   static struct { FUNCTIONS(PAP_LIBRARY_MEMBER) } lib;
 *   static pap_library library = {"libname.so.1", "Debian's package",
 *                                 PAP_LIBRARY_ENTRIES(FUNCTIONS), &lib};
 */
#ifndef PAP_LIBRARY_H
#define PAP_LIBRARY_H

#include <stdbool.h>

#include "base/error.h"

#define PAP_LIBRARY_MEMBER(name) __typeof__(name) *name; // NOLINT(bugprone-macro-parentheses)

#ifdef PAP_LINKED
typedef void (*pap_library_entry)(void);
#define PAP_LIBRARY_NAME(name) (pap_library_entry)(name),
#else
typedef const char *pap_library_entry;
#define PAP_LIBRARY_NAME(name) #name,
#endif
#define PAP_LIBRARY_ENTRIES(functions) ((const pap_library_entry[]){functions(PAP_LIBRARY_NAME) 0})

typedef struct {
    const char *file, *package;
    const pap_library_entry *names;
    void *functions;
    bool loaded;
} pap_library;

/* Fills `functions`, the first time. Thread-safe. */
PAP_MUST_USE pap_status pap_library_load(pap_library *library, pap_error *err);

#endif
