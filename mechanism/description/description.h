/* The sample by arm, as a paper's first tables give it: who was in each arm, what they were like
 * before treatment, and whose outcomes are missing. */
#ifndef PAP_DESCRIPTION_H
#define PAP_DESCRIPTION_H

#include "estimators/design/frame.h"

/* A category with more levels than this is left out of the balance. */
enum { PAP_MAX_DESCRIBED_LEVELS = 12, PAP_MAX_DESCRIBED_COLUMNS = 200 };

/* Over the rows of one arm that have a value. */
typedef struct {
    size_t count;
    double mean, sd; /* NaN if the rows are too few */
} pap_arm_moments;

/* A covariate, or one level of a category as a column of 0 and 1. */
typedef struct {
    const char *column;
    const char *level; /* NULL unless the column is a category */
    bool binary;
    size_t missing;
    pap_arm_moments *arms;

    /* The largest in size of each arm's mean less the first arm's, over the root of the mean of
     * their two variances (Imbens and Rubin, 2015, section 14.2). NaN if there is none. */
    double standardized;
} pap_baseline_row;

typedef struct {
    const char *dataset;
    size_t arm_count; /* 1 if the treatment has no arms */
    const char *
        *levels; /* the treatment's value in each arm, the control first; NULL without arms */
    const char **names; /* for people: a value's label, if the file has one */
    size_t *units;      /* in each arm */
    pap_baseline_row *baseline;
    size_t baseline_count;
    pap_names undescribed; /* covariates that are beyond the limits above */

    /* For each of the plan's hypotheses, the units of each arm that lack its outcome; or NULL if it
     * has no outcome in this frame. */
    size_t **lacking;
} pap_description;

const pap_description *pap_describe_sample(pap_arena *arena, const pap_frame *frame);

#endif
