/* The numbers of a cell or a sentence, each with what its words call it. */
#ifndef PAP_PAPER_MENTIONS_H
#define PAP_PAPER_MENTIONS_H

#include "schema/claims.h"
#include "verifier/paper/printed/quantities.h"

typedef struct {
    pap_quantity quantity;
    pap_printed number;
    pap_printed upper; /* has a text if the mention is a range */
    pap_printed df;    /* as 39 in "F(1, 39)" */
    double level;      /* of an interval; 0 if it is not said */
    pap_bracket bracket;
    bool percent, plus_minus, fraction; /* as 12%, ± 0.3 and 12/240 */
    size_t words_before;                /* since the last mention, beside its own name */
    const pap_lexeme *first, *end;      /* of the number itself */
} pap_mention;

typedef struct {
    pap_mention *items;
    size_t count;
    size_t words_after;
} pap_mentions;

pap_mentions pap_mentions_between(pap_arena *arena, const pap_lexeme *first, const pap_lexeme *end);

#endif
