#include "schema/promise.h"

#include <string.h>

const char *const pap_guarantees[] = {"exact", "fixed", "asymptotic", "adaptive", "assumed", NULL};

static const struct {
    pap_guarantee guarantee;
    const char *words;
} assumptions[] = {
#define ASSUMPTION(id, guarantee, words) {guarantee, words},
#include "schema/assumptions.inc"
#undef ASSUMPTION
};

static void lower(pap_promise *promise, pap_guarantee to)
{
    if (to > promise->guarantee)
        promise->guarantee = to;
}

void pap_promise_assume(pap_promise *promise, pap_assumption assumption)
{
    promise->assumes[assumption] = true;
    lower(promise, assumptions[assumption].guarantee);
}

void pap_promise_join(pap_promise *promise, const pap_promise *other)
{
    for (size_t i = 0; i < PAP_ASSUMPTION_COUNT; i++)
        promise->assumes[i] = promise->assumes[i] || other->assumes[i];
    lower(promise, other->guarantee);
}

bool pap_promise_equal(const pap_promise *a, const pap_promise *b)
{
    return a->guarantee == b->guarantee && memcmp(a->assumes, b->assumes, sizeof a->assumes) == 0;
}

const char *pap_promise_text(pap_arena *arena, const pap_promise *promise)
{
    const char *text = NULL;
    for (size_t i = 0; i < PAP_ASSUMPTION_COUNT; i++)
        if (promise->assumes[i])
            text = text ? pap_arena_printf(arena, "%s %s", text, assumptions[i].words)
                        : assumptions[i].words;
    if (text)
        return text;
    return promise->guarantee == PAP_EXACT
               ? "Unbiased over the randomisation, in this sample, if treatment was drawn as the "
                 "design says."
               : "Its assumptions are in the logged result.";
}

pap_promise pap_promise_read(pap_guarantee guarantee, const char *text)
{
    pap_promise promise = {.guarantee = guarantee};
    for (size_t i = 0; text && i < PAP_ASSUMPTION_COUNT; i++)
        promise.assumes[i] = strstr(text, assumptions[i].words) != NULL;
    return promise;
}
