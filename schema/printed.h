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

/* Takes the last brackets off a cell such as "0.99** (0.25)", and gives them; or NULL. */
const char *pap_printed_detach(pap_arena *arena, const char **text);

/* Parts an interval, as "[0.5, 1.5]" or "(0.5 to 1.5)". Gives false if it is none. */
bool pap_printed_limits(pap_arena *arena, const char *text, const char *limits[2]);

/* Whether the text says "not significant" in place of a p. */
bool pap_printed_is_ns(const char *text);

/* Whether the text only holds a number's place, as a dash does. */
bool pap_printed_is_blank(const char *text);

#endif
