/* A printed result's numbers beside one hypothesis's. */
#ifndef PAP_PAPER_FIT_H
#define PAP_PAPER_FIT_H

#include "verifier/claims/comparison.h"
#include "verifier/paper/printed/results.h"

typedef struct {
    pap_report report;
    double (*numbers)[PAP_CLAIM_FIELDS]; /* of each hypothesis */
} pap_planned;

/* It hides nothing, so its report needs no closing. */
pap_planned pap_planned_of(pap_arena *arena, const pap_result *result);

typedef enum {
    PAP_FITS_NOT,
    PAP_FITS_BUT_A_DIGIT, /* one number has another last digit */
    PAP_FITS_BUT_A_UNIT,  /* and is off by just one there */
    PAP_FITS              /* its estimate and first companion are the hypothesis's */
} pap_closeness;

typedef struct {
    pap_closeness closeness;
    unsigned digits;   /* the significant digits that agree, or nearly */
    unsigned failing;  /* how many of its numbers do not hold */
    double scale;      /* 1 or 100 */
    bool negated;      /* its sign is in words */
    bool transformed;  /* it is a ratio where the plan has a logarithm, or the reverse */
    bool standardised; /* it is a β: in standard deviations of the outcome and the regressor */
} pap_value_fit;

/* The best of the ways in which a paper may print the hypothesis. */
pap_value_fit pap_fit_values(const pap_planned *planned, size_t hypothesis,
                             const pap_printed_result *printed);

/* The result's numbers as claims on the hypothesis. One that holds in another form, as an F that is
 * the square of the plan's t, is put in the plan's form. */
void pap_fit_claim(const pap_planned *planned, size_t hypothesis, const pap_printed_result *printed,
                   const pap_value_fit *fit, pap_printed out[PAP_CLAIM_FIELDS]);

/* Whether a bare number gives the hypothesis's size: its estimate, of either sign, or that as a
 * share of the control mean, in standard deviations, or as a ratio's change. */
bool pap_fits_in_size(const pap_planned *planned, size_t hypothesis, const pap_printed *number);

/* Whether the result gives the mean or the share of an arm of some hypothesis. */
bool pap_fits_an_arm(const pap_planned *planned, const pap_printed_result *printed);

unsigned pap_significant_digits(const pap_printed *number);

#endif
