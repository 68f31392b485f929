/* A request's estimates, from its table or its lists. */
#ifndef PAP_SELECTION_ESTIMATES_H
#define PAP_SELECTION_ESTIMATES_H

#include "mechanism/selection/request.h"

/* It lives in the request's arena. */
typedef struct {
    size_t count;
    double *estimates;
    double *se;         /* positive; NULL only until a covariance gives them */
    const char **names; /* "#1", "#2"… unless `named` */
    bool named;
    const uint32_t *lines; /* in the table; NULL if there is none */
    double *weights;       /* positive; NULL if the request has none */
    uint32_t *clusters;    /* from 0; NULL if the table has no such column */
    size_t cluster_count;
    double *correlation; /* count by count; NULL if the request gives none */
} pap_estimates;

typedef enum {
    PAP_READ_PLAIN = 0,
    PAP_READ_CLUSTERS = 1,    /* from the column that "cluster" names, or else "study" */
    PAP_READ_WEIGHTS = 2,     /* from "weights", or the column "weight" */
    PAP_READ_CORRELATION = 4, /* see mechanism/selection/dependence.h */
    PAP_READ_POOLED = 8       /* a row may pool the others, as a restricted estimate does */
} pap_estimate_parts;

PAP_MUST_USE pap_status pap_estimates_read(const pap_selection_request *request, unsigned parts,
                                           pap_estimates *out, pap_error *err);

#endif
