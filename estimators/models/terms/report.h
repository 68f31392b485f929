/* A term's finding, with what the guard and the findings' correlation need once its fit is freed.
 */
#ifndef PAP_TERM_REPORT_H
#define PAP_TERM_REPORT_H

#include "estimators/models/model.h"

/* Arrives with the first four members. The finding stays in logs until pap_term_report_finish. */
typedef struct {
    const pap_hypothesis *hypothesis;
    pap_finding *finding; /* with the promise that was made before any data */
    double least_level;
    bool wants_scores;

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

/* `fits` are those of the term's models, in their order. */
PAP_MUST_USE pap_status pap_term_report_of(const pap_model_fit *fits, pap_term_report *report,
                                           pap_error *err);

/* Follows the guard's draws: guards the finding, and takes it out of logs. */
void pap_term_report_finish(pap_term_report *report);
void pap_term_report_free(pap_term_report *report);

#endif
