#include "verifier/sample/fit.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdlib.h>

#include "base/sort.h"
#include "estimators/design/assignment.h"

/* Each cluster's code in the treatment column, which the frame has found constant within it. */
static uint32_t *codes_by_cluster(pap_arena *arena, const pap_layout *layout,
                                  const pap_column *column)
{
    uint32_t *codes = PAP_NEW(arena, uint32_t, layout->clusters);
    for (size_t i = 0; i < layout->clusters; i++)
        codes[i] = PAP_NO_CODE;
    for (size_t row = 0; row < layout->rows; row++)
        if (column->codes[row] != PAP_NO_CODE)
            codes[layout->cluster[row]] = column->codes[row];
    return codes;
}

/* Under independent draws. A fixed number treated varies less, so this allows for units lost at
 * random. */
static double two_sided_chance(unsigned count, unsigned total, double share)
{
    const double below = gsl_cdf_binomial_P(count, share, total);
    return 2 * fmin(below, count ? gsl_cdf_binomial_Q(count - 1, share, total) : 1);
}

/* An arm's clusters in one block, or in all blocks that give it the same share. */
typedef struct {
    double share;
    unsigned count, total;
} tally;

static int by_share(const void *a, const void *b)
{
    const double first = ((const tally *)a)->share, second = ((const tally *)b)->share;
    return (first > second) - (first < second);
}

/* Fills one tally for each distinct share, and returns their number. */
static size_t tally_arm(const pap_design *design, size_t arm, const pap_layout *layout,
                        const uint32_t *codes, uint32_t code, tally *tallies)
{
    for (size_t b = 0; b < layout->blocks; b++) {
        const pap_block_shares *listed = pap_design_listed(design, layout->block_labels[b]);
        tallies[b] = (tally){.share = listed ? listed->shares[arm] : design->arms[arm].share};
    }
    for (size_t i = 0; i < layout->clusters; i++) {
        tally *block = &tallies[layout->cluster_block[i]];
        block->total += codes[i] != PAP_NO_CODE;
        block->count += codes[i] != PAP_NO_CODE && codes[i] == code;
    }
    if (design->by_block_count)
        pap_sort(tallies, layout->blocks, sizeof *tallies, by_share);
    size_t last = 0;
    for (size_t b = 1; b < layout->blocks; b++)
        if (tallies[b].share == tallies[last].share) {
            tallies[last].count += tallies[b].count;
            tallies[last].total += tallies[b].total;
        } else {
            tallies[++last] = tallies[b];
        }
    return last + 1;
}

static void fit_treatment(const pap_frame *frame, const pap_design *design, const char *data,
                          pap_check *check)
{
    const pap_column *column = pap_table_column(frame->table, design->treatment);
    if (!column || !column->codes)
        return;
    pap_arena arena = {0};
    const pap_layout *layout = &frame->layout;
    const uint32_t *codes = codes_by_cluster(&arena, layout, column);
    tally *tallies = PAP_NEW(&arena, tally, layout->blocks);
    const char *factor = design == &frame->plan->design
                             ? ""
                             : pap_arena_printf(&arena, " of \"%s\"", design->treatment);
    for (size_t arm = 0; arm < design->arm_count; arm++) {
        const char *label = design->arms[arm].label;
        const size_t count =
            tally_arm(design, arm, layout, codes, pap_column_find(column, label), tallies);
        for (const tally *seen = tallies; seen < tallies + count; seen++) {
            /* Bonferroni, so that many different shares do not make one remarkable. */
            const double chance =
                (double)count * two_sided_chance(seen->count, seen->total, seen->share);
            if (chance < PAP_REMARKABLE)
                pap_check_say(
                    check, chance < PAP_IMPLAUSIBLE ? PAP_CHECK_FAIL : PAP_CHECK_NOTE,
                    "In %s, arm \"%s\"%s has %u of %u %s, where the design gives it a share of "
                    "%.3g. Chance does that with a probability of %.1g.",
                    data, label, factor, seen->count, seen->total,
                    layout->clustered ? "clusters" : "units", seen->share, chance);
        }
    }
    pap_arena_free(&arena);
}

void pap_fit_shares(const pap_frame *frame, const char *data, pap_check *check)
{
    const pap_design *design = &frame->plan->design;
    pap_error unlisted = {0};
    if (design->type == PAP_OBSERVATIONAL)
        return;
    if (pap_assignment_check(design, &frame->layout, data, &unlisted) != PAP_OK) {
        pap_check_say(check, PAP_CHECK_FAIL, "In %s.", unlisted.message);
        return;
    }
    for (size_t t = 0; t <= design->factor_count; t++)
        fit_treatment(frame, pap_design_at(design, t), data, check);
}
