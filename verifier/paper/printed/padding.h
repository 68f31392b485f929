/* Columns that were rounded and then filled out with zeros, as R prints signif(x, 3): 2.740 above
 * -0.913 and -25.000. Those zeros claim nothing. */
#ifndef PAP_PADDING_H
#define PAP_PADDING_H

#include "verifier/paper/printed/results.h"

/* Takes the padding off the `decimals` of each table's numbers. A table's results are adjacent. */
void pap_results_unpad(pap_printed_results *results);

#endif
