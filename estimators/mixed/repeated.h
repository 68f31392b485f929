/* Repeated measures with an unstructured covariance between a subject's visits. */
#ifndef PAP_REPEATED_H
#define PAP_REPEATED_H

#include <stdint.h>

#include "estimators/mixed/reml.h"

enum { PAP_MAX_VISITS = 30 };

/* Each row's subject and visit, coded from 0. No subject has a visit twice. */
typedef struct {
    const uint32_t *subject, *visit;
    size_t subjects, visits;
} pap_visits;

pap_reml_fit pap_repeated_maximise(pap_arena *arena, const pap_reml_basis *basis,
                                   const pap_visits *visits, pap_small_sample method);

#endif
