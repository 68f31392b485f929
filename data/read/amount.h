/* A number that is written with what it counts: $8,772.00, 8772 €, 43.86% or 12 kg. */
#ifndef PAP_AMOUNT_H
#define PAP_AMOUNT_H

#include "data/read/spelling.h"

typedef struct {
    pap_decimal number; /* as printed, so 43.86 for 43.86% */
    pap_span sign;      /* of the currency, or "%", within the text */
} pap_amount;

/* Reads the whole of trimmed text as a number with one currency sign or %, before or after. */
bool pap_amount_parse(const char *text, pap_amount *out);

static inline bool pap_amount_is_percent(const pap_amount *amount)
{
    return *amount->sign.start == '%';
}

/* The same for a number and then any other unit, such as "12 kg" or "5.5cm". */
bool pap_measure_parse(const char *text, pap_amount *out);

/* Moves the decimal point, which dividing by 100 does not do exactly. */
double pap_hundredth(double value);

#endif
