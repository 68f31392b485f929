/* What a column's values look like, whether they are numbers or labels. */
#ifndef PAP_STARTER_PROFILE_H
#define PAP_STARTER_PROFILE_H

#include "data/table.h"

typedef struct {
    double key; /* the number, or the label's code */
    size_t row;
} pap_profile_entry;

/* The rows that have a value, in its order. Release with free. */
pap_profile_entry *pap_profile_sorted(const pap_table *table, const pap_column *column);

/* The number of distinct values; 0 if one has a fraction, and so is no label. */
size_t pap_profile_levels(const pap_table *table, const pap_column *column);

bool pap_profile_varies(const pap_table *table, const pap_column *column);
bool pap_profile_constant_within(const pap_table *table, const pap_column *column,
                                 const pap_column *groups);

/* Whether the column is missing in every row of some group. */
bool pap_profile_lacks_a_group(const pap_table *table, const pap_column *column,
                               const pap_column *groups);

#endif
