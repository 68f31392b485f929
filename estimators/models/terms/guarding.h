/* A term's finding, with what the guard and the findings' correlation need once its fit is freed.
 */
#ifndef PAP_TERM_GUARDING_H
#define PAP_TERM_GUARDING_H

#include "estimators/models/terms/across.h"

/* Arrives with the first four members. The finding stays in logs until pap_term_report_finish. */
typedef struct {
    const pap_hypothesis *hypothesis;
    pap_finding *finding; /* with the promise that was made before any data */
    double least_level;
    bool wants_scores;

    bool is_share; /* one model's, in a term across models */
    pap_guard_test test;
    pap_term_guard checks;
    pap_guard *guard;
    struct {
        double t, f_scale; /* as pap_term_strongest gives them; t is 0 if there is no such guard */
        size_t q;
    } joint;

    /* The sum of the rows' influence in each cluster; NULL if there is none. With no `clusters`
     * they are the study's, and otherwise the levels of that column. */
    double *scores;
    const pap_column *clusters;
    pap_arena arena;
} pap_term_report;

/* These prepare the guard of a report that has its finding and its `test`, if its models ask for
 * one. `arms` are those of pap_term_arms, or NULL. */
void pap_term_guard_within(pap_arena *scratch, const pap_model_fit *fit,
                           const pap_term_estimate *estimate, double *arms,
                           pap_term_report *report);
void pap_term_guard_across(pap_arena *scratch, const pap_model_fit *fits, const pap_across *across,
                           pap_term_report *report);

/* Once the guard has drawn. */
void pap_term_guard_apply(const pap_term_report *report);

void pap_term_report_free(pap_term_report *report);

#endif
