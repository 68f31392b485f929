/* What an analyst believes before the data: which statistics will exist, and how they will fall. */
#ifndef PAP_PROBLEM_H
#define PAP_PROBLEM_H

#include "base/memory.h"
#include "estimators/numeric/cells.h"
#include "schema/option.h"

typedef enum { PAP_MODEL_BINARY, PAP_MODEL_NORMAL } pap_statistic_model;

enum { PAP_MAX_NORMALS = 5, PAP_MAX_STEPS = 2048 };

/* Normal statistics are in units of their null standard deviations, `scale`. A binary one is a z
 * too, with a single cut that it passes with chance `null`. */
typedef struct {
    pap_statistic_model model;
    bool monotone;
    double alpha;
    pap_cells cells;
    const char *names[PAP_MAX_AXES];
    double availability[PAP_MAX_AXES];
    double null_correlation[PAP_MAX_AXES * PAP_MAX_AXES];
    double null, beta[2];                                 /* binary */
    double scale[PAP_MAX_NORMALS], mean[PAP_MAX_NORMALS]; /* normal */
    double covariance[PAP_MAX_NORMALS * PAP_MAX_NORMALS];
} pap_problem;

extern const pap_option pap_problem_options[];

/* Checks `json` and writes in its defaults. `out` borrows from it and from the arena. A problem
 * that is too large is refused with the largest that fits. */
PAP_MUST_USE pap_status pap_problem_read(pap_arena *arena, json_t *json, pap_problem *out,
                                         pap_error *err);

#endif
