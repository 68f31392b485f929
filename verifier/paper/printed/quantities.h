/* What papers call their numbers. */
#ifndef PAP_PAPER_QUANTITIES_H
#define PAP_PAPER_QUANTITIES_H

#include "verifier/paper/printed/lexemes.h"

typedef enum {
    PAP_Q_UNSAID,
    PAP_Q_ESTIMATE,
    PAP_Q_MEAN, /* or a median, or a count with its share */
    PAP_Q_CONTROL_MEAN,
    PAP_Q_N,
    PAP_Q_FIT, /* about the model, or a test that is not of this estimate: R², a joint p */

    /* These go with an estimate. */
    PAP_Q_SPREAD, /* a standard deviation, range or share */
    PAP_Q_SE,
    PAP_Q_INTERVAL,
    PAP_Q_LOW,
    PAP_Q_HIGH,
    PAP_Q_DF,
    PAP_Q_D,
    PAP_Q_ETA2,
    PAP_Q_BETA, /* a standardised coefficient beside the plain one; alone, it is the estimate */

    /* These may also stand alone. */
    PAP_Q_T, /* or z */
    PAP_Q_F,
    PAP_Q_CHI2,
    PAP_Q_RANKS, /* W, U or V */
    PAP_Q_P,
    PAP_Q_OTHER_P, /* by a method that is named, which may be one more than the plan's */
    PAP_Q_ADJUSTED_P
} pap_quantity;

static inline bool pap_quantity_accompanies(pap_quantity quantity)
{
    return quantity >= PAP_Q_SPREAD;
}

static inline bool pap_quantity_is_test(pap_quantity quantity)
{
    return quantity >= PAP_Q_T;
}

/* What a heading or a row's label says of its cells. */
typedef struct {
    pap_quantity quantity;
    pap_quantity bracketed; /* as "SE" in "Coefficient (SE)" */
    double level;           /* of an interval; 0 if it is not said */
} pap_heading;

pap_heading pap_heading_read(pap_arena *arena, const char *text);

/* What the last of the words from `first` up to `end` call the number that follows them. Sets
 * `start` to the first word of that name. */
pap_quantity pap_quantity_before(const pap_lexeme *first, const pap_lexeme *end,
                                 const pap_lexeme **start);

/* The quantities that a note's wording names, a bit for each. */
unsigned pap_quantities_in(const char *wording);

/* The level of an interval that these words state, as 0.9; or 0. */
double pap_level_in(const pap_lexeme *first, const pap_lexeme *end);

#endif
