#include "estimators/models/mixed/least_squares_means.h"

#include <math.h>

static double mean_of(const pap_model_sample *sample, const pap_values *setting,
                      const pap_coding *coding)
{
    const pap_values *values = &setting[coding->variable];
    const bool is_set = values->levels.codes != sample->values[coding->variable].levels.codes;
    if (!values->numbers && !is_set)
        return coding->kind == PAP_CODING_SUM ? 0 : 1 / (double)values->levels.count;
    pap_arena arena = {0};
    double *column = PAP_NEW(&arena, double, sample->n), sum = 0;
    pap_matrix_column_fill(&(pap_matrix_column){.codings = coding, .coding_count = 1}, setting,
                           sample->n, column);
    for (size_t i = 0; i < sample->n; i++)
        sum += column[i];
    pap_arena_free(&arena);
    return sum / (double)sample->n;
}

/* Over a full grid the variables are independent, so a product's mean is the product of their
 * means. */
double pap_least_squares_mean(const pap_model_fit *fit, const pap_values *setting, double *gradient)
{
    double mean = 0;
    for (size_t j = 0; j < fit->matrix->count; j++) {
        const pap_matrix_column *column = &fit->matrix->columns[j];
        gradient[j] = 1;
        for (size_t k = 0; k < column->coding_count; k++)
            gradient[j] *= mean_of(fit->sample, setting, &column->codings[k]);
        mean += fit->coefficients[j].cause ? 0 : gradient[j] * fit->coefficients[j].estimate;
    }
    return mean;
}
