/* A covariance matrix as people write it in JSON. */
#ifndef PAP_COVARIANCE_H
#define PAP_COVARIANCE_H

#include "base/json.h"

#define PAP_MATRIX_SCHEMA                                                                          \
    "{\"type\": \"array\", \"items\": {\"type\": \"array\", \"items\": {\"type\": \"number\"}}}"

/* Reads `count` rows of `count` numbers, which must be symmetric and positive definite. */
PAP_MUST_USE pap_status pap_covariance_read(const json_t *rows, size_t count, const char *path,
                                            double *matrix, pap_error *err);

/* Divides each row and column by its `scale`. */
void pap_covariance_rescale(double *matrix, size_t count, const double *scale);

/* Leaves the correlations in `matrix`, and the standard deviations in `scale`. */
void pap_covariance_standardize(double *matrix, size_t count, double *scale);

json_t *pap_covariance_json(const double *matrix, size_t count);

#endif
