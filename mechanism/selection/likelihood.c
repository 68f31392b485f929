#include "mechanism/selection/likelihood.h"

#include <math.h>
#include <string.h>

#include "mechanism/selection/tails.h"

enum { BATCH = PAP_TAIL_BATCH };

/* A batch of studies. The last batch is filled up by repeating its last study. */
typedef struct {
    size_t first, count;
    double estimate[BATCH], se[BATCH], precision[BATCH]; /* 1 / sqrt(se^2 + sd^2) */
    double seen[BATCH];                                  /* the chance of publication */
    double slopes[PAP_MAX_PARAMETERS][BATCH];            /* its derivatives, but for a factor */
} studies;

void pap_likelihood_expand(const pap_selection_likelihood *model, const double *free, double *all)
{
    memcpy(all, model->fixed, sizeof model->fixed);
    for (size_t k = 0; k < model->free_count; k++)
        all[model->free[k]] = free[k];
}

/* Walks up the edges of the cells. The distribution function is held as a step at 0 and a signed
 * tail, so that a stretch far out on either side keeps its digits. */
static void add_stretches(const pap_screen_line *line, const pap_tails *tails, double mean,
                          const double *probabilities, studies *part)
{
    double step[BATCH] = {0}, rest[BATCH] = {0};
    pap_tail_batch edge = {0};
    for (size_t j = 0; j < line->count; j++) {
        const bool last = j + 1 == line->count;
        const double below = probabilities[line->cells[j]];
        const double fall = last ? 0 : below - probabilities[line->cells[j + 1]];
        double *cell = part->slopes[PAP_AT_CELLS + line->cells[j]];
        if (!last) {
            for (size_t i = 0; i < BATCH; i++)
                edge.x[i] = (line->edges[j + 1] * part->se[i] - mean) * part->precision[i];
            pap_tails_evaluate(tails, &edge);
        }
        for (size_t i = 0; i < BATCH; i++) {
            const double past = last || edge.x[i] > 0, side = last ? 0 : 1 - 2 * past;
            const double mass = below * ((past - step[i]) + (side * edge.tail[i] - rest[i]));
            step[i] = past;
            rest[i] = side * edge.tail[i];
            part->seen[i] += mass;
            cell[i] += mass;
            part->slopes[PAP_AT_MEAN][i] -= fall * edge.density[i];
            part->slopes[PAP_AT_SD][i] -= fall * edge.density[i] * edge.x[i];
            part->slopes[PAP_AT_TAILS][i] += fall * side * edge.tail_slope[i];
        }
    }
}

static double add_studies(const pap_selection_likelihood *model, const pap_tails *tails,
                          const double *all, const studies *part, double *gradient, double *scores)
{
    pap_tail_batch own;
    for (size_t i = 0; i < BATCH; i++)
        own.x[i] = (part->estimate[i] - all[PAP_AT_MEAN]) * part->precision[i];
    pap_tails_log_density(tails, &own);
    double sum = 0;
    for (size_t i = 0; i < part->count; i++) {
        const size_t study = part->first + i, cell = PAP_AT_CELLS + model->cells[study];
        const double x = own.x[i], precision = part->precision[i], inverse = 1 / part->seen[i];
        const double pull = (1 + tails->eta) * x / (1 + tails->eta * x * x);
        const double direct[] = {pull, pull * x - 1, own.log_density_slope[i]};
        const double factors[] = {precision, all[PAP_AT_SD] * precision * precision,
                                  2 * all[PAP_AT_TAILS]};
        sum += all[cell] + own.log_density[i] + log(precision * inverse);
        for (size_t k = 0; k < model->free_count; k++) {
            const size_t at = model->free[k];
            const double lost = part->slopes[at][i] * inverse;
            const double score =
                at < PAP_AT_CELLS ? factors[at] * (direct[at] - lost) : (at == cell) - lost;
            gradient[k] += score;
            if (scores)
                scores[study * model->free_count + k] = score;
        }
    }
    return sum;
}

double pap_likelihood_at(const pap_selection_likelihood *model, const double *free,
                         double *gradient, double *scores)
{
    double all[PAP_MAX_PARAMETERS], probabilities[PAP_SCREEN_MAX_CUTOFFS + 1], sum = 0;
    pap_likelihood_expand(model, free, all);
    memset(gradient, 0, model->free_count * sizeof *gradient);
    const double eta = all[PAP_AT_TAILS] * all[PAP_AT_TAILS], sd = all[PAP_AT_SD];
    if (!(eta <= PAP_TAIL_MOST_ETA))
        return -INFINITY;
    const pap_tails tails = pap_tails_new(eta);
    for (size_t cell = 0; cell < PAP_COUNT(probabilities); cell++)
        probabilities[cell] = exp(all[PAP_AT_CELLS + cell]);
    for (size_t first = 0; first < model->count; first += BATCH) {
        studies part = {first,
                        .count = model->count - first < BATCH ? model->count - first : BATCH};
        for (size_t i = 0; i < BATCH; i++) {
            const size_t study = first + (i < part.count ? i : part.count - 1);
            part.estimate[i] = model->estimates[study];
            part.se[i] = model->se[study];
            part.precision[i] = 1 / sqrt(part.se[i] * part.se[i] + sd * sd);
        }
        add_stretches(&model->line, &tails, all[PAP_AT_MEAN], probabilities, &part);
        sum += add_studies(model, &tails, all, &part, gradient, scores);
    }
    return sum;
}
