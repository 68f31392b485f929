/* The guard for two arms' survival. The normal approximation fails where an arm has few events, so
 * the treatment is drawn again, on the residuals from the curve of both arms together. */
#ifndef PAP_SURVIVAL_GUARD_H
#define PAP_SURVIVAL_GUARD_H

#include "estimators/models/model.h"

typedef enum {
    PAP_COMPARE_HAZARDS,
    PAP_COMPARE_SURVIVAL,
    PAP_COMPARE_RESTRICTED_MEANS
} pap_survival_measure;

typedef struct {
    pap_survival_measure measure;
    size_t treated, control; /* levels of the arm */
    double horizon;          /* infinite for hazards */
    double null;             /* the difference that is tested */
} pap_survival_contrast;

/* Raises the finding's p, and widens any interval, if the draws show it to be too small. */
void pap_guard_survival(const pap_model_fit *fit, const pap_hypothesis *hypothesis,
                        const pap_survival_contrast *contrast, pap_finding *finding);

#endif
