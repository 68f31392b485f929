/* Programs that save a table again round its doubles: R's write.csv and Excel to 15 digits, and
 * pandas's workbooks to 16. So for a column with longer numbers a manifest also has
 *
 *   "rounded": {NAME: {"digests": [HEX, HEX], "coarse": HEX, "shifted": [ROW, ...]}}
 *
 * `digests` are the column's at 15 and at 16 digits. No copy could show that those are of the same
 * numbers, so each must also match `coarse`: a digest of every number's place on a grid of about
 * eight digits. Rows so near a line of the grid that rounding could cross it are `shifted`, and use
 * a grid half a step away. */
#ifndef PAP_ROUNDINGS_H
#define PAP_ROUNDINGS_H

#include "base/json.h"
#include "data/table.h"

/* One column's object, or NULL if rounding would not change it. */
json_t *pap_roundings_of(const pap_column *column, size_t rows);

bool pap_roundings_are_sound(json_t *roundings, size_t rows);

/* Whether the column, whose digest in hex is given, is one of those roundings. */
bool pap_roundings_match(const json_t *roundings, const pap_column *column, size_t rows,
                         const char *digest);

#endif
