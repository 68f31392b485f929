/* What is guaranteed of an estimate, and the set of assumptions that it rests on. */
#ifndef PAP_PROMISE_H
#define PAP_PROMISE_H

#include <stdbool.h>

#include "base/memory.h"

/* About bias, from the strongest to the weakest. */
typedef enum { PAP_EXACT, PAP_FIXED, PAP_ASYMPTOTIC, PAP_ADAPTIVE, PAP_ASSUMED } pap_guarantee;

/* Their names in JSON; the list ends with NULL. */
extern const char *const pap_guarantees[];

typedef enum {
#define ASSUMPTION(id, guarantee, words) PAP_ASSUME_##id,
#include "schema/assumptions.inc"
#undef ASSUMPTION
    PAP_ASSUMPTION_COUNT
} pap_assumption;

/* Zeroed, it is exact and assumes nothing. */
typedef struct {
    pap_guarantee guarantee;
    bool assumes[PAP_ASSUMPTION_COUNT];
} pap_promise;

/* Adds the assumption, and lowers the guarantee to the best that it leaves. */
void pap_promise_assume(pap_promise *promise, pap_assumption assumption);

/* Adds all that `other` assumes, and takes the weaker guarantee. */
void pap_promise_join(pap_promise *promise, const pap_promise *other);

bool pap_promise_equal(const pap_promise *a, const pap_promise *b);

/* What it rests on, for people: never empty. */
const char *pap_promise_text(pap_arena *arena, const pap_promise *promise);

/* The promise of which pap_promise_text gave `text`, which may be NULL. */
pap_promise pap_promise_read(pap_guarantee guarantee, const char *text);

#endif
