/* Sums within groups that do not depend on the order of the rows. */
#ifndef PAP_SUMS_H
#define PAP_SUMS_H

#include <stddef.h>
#include <stdint.h>

/* Values, each in one of `groups` groups. */
typedef struct {
    const double *values;
    const uint32_t *group;
    size_t count, groups;
} pap_grouped;

/* A group's sum is `sum + error`, to about 2^-72 of its largest value. */
typedef struct {
    double sum, error;
    double count; /* of its values that are not NaN, which alone are added */
    double spare;
} pap_total;

/* One for each group. Release it with free. */
pap_total *pap_totals(const pap_grouped *grouped);

#endif
