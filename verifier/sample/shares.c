#include "verifier/sample/fit.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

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

void pap_fit_shares(const pap_frame *frame, const char *data, pap_check *check)
{
    const pap_design *design = &frame->plan->design;
    const pap_column *column = pap_table_column(frame->table, frame->plan->treatment);
    if (design->type == PAP_OBSERVATIONAL || !column || !column->codes)
        return;
    pap_arena arena = {0};
    const uint32_t *codes = codes_by_cluster(&arena, &frame->layout, column);
    for (const pap_arm *arm = design->arms; arm < design->arms + design->arm_count; arm++) {
        const uint32_t code = pap_column_find(column, arm->label);
        unsigned count = 0, total = 0;
        for (size_t i = 0; i < frame->layout.clusters; i++) {
            total += codes[i] != PAP_NO_CODE;
            count += codes[i] != PAP_NO_CODE && codes[i] == code;
        }
        const double chance = two_sided_chance(count, total, arm->share);
        if (chance < PAP_REMARKABLE)
            pap_check_say(check, chance < PAP_IMPLAUSIBLE ? PAP_CHECK_FAIL : PAP_CHECK_NOTE,
                          "In %s, arm \"%s\" has %u of %u %s, where the design gives it a share of "
                          "%.3g. Chance does that with a probability of %.1g.",
                          data, arm->label, count, total,
                          frame->layout.clustered ? "clusters" : "units", arm->share, chance);
    }
    pap_arena_free(&arena);
}
