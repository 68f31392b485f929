/* Reads a number as a paper prints it: signs, brackets, stars, bounds and percent. */
#ifndef PAP_PRINTED_H
#define PAP_PRINTED_H

#include "data/read/decimal.h"
#include "schema/claims.h"

typedef struct {
    pap_decimal number; /* a doubtful shape is read as a decimal */
    pap_printed_relation relation;
    unsigned stars;
    bool percent;
} pap_print_reading;

bool pap_printed_read(const char *text, pap_print_reading *out);

/* Whether the text only holds a number's place, as a dash does. */
bool pap_printed_is_blank(const char *text);

#endif
