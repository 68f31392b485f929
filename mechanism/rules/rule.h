/* The table of rules. Each file in rows/ defines one, as pap_rule_NAME. */
#ifndef PAP_RULE_H
#define PAP_RULE_H

#include "base/check.h"
#include "mechanism/rules/family.h"

typedef struct {
    const char *name, *help;
    const pap_option *options; /* beside pap_test_options; may be NULL */
    bool needs_correlation;
    bool needs_signs; /* of its z, which a joint test lacks */
    bool undivided;   /* it judges at its whole level, however many hypotheses it has */
    bool unadjusted;  /* it spends its level once for each hypothesis */

    /* Checks what `options` cannot say, and writes in further defaults. May be NULL. */
    pap_status (*resolve)(const pap_family *family, const char *path, pap_error *err);

    /* Reads the resolved options once, into the family's arena, for test->prepared. May be NULL. */
    const void *(*prepare)(const pap_family *family);

    /* Must reject no more when a statistic goes missing. */
    void (*decide)(const pap_family *family, pap_decision *out);

    /* Says why the size holds and hiding never helps, or gives a counter-example. */
    void (*prove)(const pap_family *family, pap_check *check);

    /* What it does, as a sentence. */
    const char *(*describe)(const pap_family *family);
} pap_rule;

/* Ends with NULL. */
extern const pap_rule *const pap_rules[];

/* NULL if there is none. */
const pap_rule *pap_rule_find(const char *name);

/* Adds a sentence about the family's test, after its id. */
void pap_rule_say(const pap_family *family, pap_check *check, pap_grade grade, const char *format,
                  ...) PAP_FORMAT(4, 5);

/* The proof for a rule that rises with each statistic and gives a missing one p = 1. `error` is
 * what it holds at its level, as in "the chance of any false rejection"; `why` names the bound. */
void pap_rule_say_valid(const pap_family *family, pap_check *check, const char *error,
                        const char *why);

/* The proof for a rule that takes the estimated correlation as known. `missing` says what it
 * does without a statistic. */
void pap_rule_say_asymptotic(const pap_family *family, pap_check *check, const char *missing);

#endif
