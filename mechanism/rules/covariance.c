#include "mechanism/rules/covariance.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "estimators/numeric/cells.h"

pap_status pap_covariance_read(const json_t *rows, size_t count, const char *path, double *matrix,
                               pap_error *err)
{
    for (size_t i = 0; i < count * count; i++) {
        const json_t *row = json_array_get(rows, i / count), *item = json_array_get(row, i % count);
        if (json_array_size(rows) != count || json_array_size(row) != count ||
            !json_is_number(item))
            return pap_fail(err, PAP_EINPUT,
                            "%s must be a list of %zu lists of %zu numbers: a row and a column for "
                            "each statistic",
                            path, count, count);
        matrix[i] = json_number_value(item);
    }
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < i; j++) {
            const double below = matrix[i * count + j], above = matrix[j * count + i];
            if (fabs(below - above) > 1e-9 * fabs(below))
                return pap_fail(err, PAP_EINPUT,
                                "%s is not symmetric: [%zu][%zu] is %.10g, but [%zu][%zu] is %.10g",
                                path, i, j, below, j, i, above);
        }
    double *copy =
        memcpy(pap_alloc(count * count, sizeof *copy), matrix, count * count * sizeof *copy);
    const bool definite = pap_cholesky_lower(copy, count);
    free(copy);
    if (!definite)
        return pap_fail(err, PAP_EINPUT,
                        "%s is not positive definite. Give each statistic a positive variance, and "
                        "lower the covariances until none is a combination of the others",
                        path);
    return PAP_OK;
}

void pap_covariance_rescale(double *matrix, size_t count, const double *scale)
{
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j <= i; j++)
            matrix[j * count + i] = matrix[i * count + j] =
                matrix[i * count + j] / scale[i] / scale[j];
}

void pap_covariance_standardize(double *matrix, size_t count, double *scale)
{
    for (size_t i = 0; i < count; i++)
        scale[i] = sqrt(matrix[i * count + i]);
    pap_covariance_rescale(matrix, count, scale);
    for (size_t i = 0; i < count; i++)
        matrix[i * count + i] = 1;
}

json_t *pap_covariance_json(const double *matrix, size_t count)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(rows, pap_json_numbers(matrix + i * count, count));
    return rows;
}
