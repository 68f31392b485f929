/* Numbers as text, exactly and whatever the locale. Thread-safe. */
#ifndef PAP_NUMBER_H
#define PAP_NUMBER_H

typedef struct {
    char text[32];
} pap_numeral;

/* The shortest decimal that reads back as `value`; a whole number below 1e15 has no point or
 * exponent. It is the label of a number. */
pap_numeral pap_number_text(double value);

#endif
