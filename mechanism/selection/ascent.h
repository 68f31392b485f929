/* The peak of a literature's likelihood, and the covariance of the parameters there. */
#ifndef PAP_ASCENT_H
#define PAP_ASCENT_H

#include <stdint.h>

#include "mechanism/selection/likelihood.h"

typedef struct {
    double at[PAP_MAX_PARAMETERS]; /* the free parameters */
    double log_likelihood;
    bool reached; /* the climb ended on level ground */
} pap_peak;

/* Climbs from `peak->at`. */
void pap_ascend(const pap_selection_likelihood *model, pap_peak *peak);

/* The sandwich's standard error for each free parameter, with the scores summed within clusters,
 * which are numbered from 0; NULL makes each study its own. False if the peak is not strict. */
bool pap_peak_errors(const pap_selection_likelihood *model, const pap_peak *peak,
                     const uint32_t *clusters, size_t cluster_count, double *se);

#endif
