/* Gradient boosting, for a set number of rounds or until held-out rows stop gaining:
 * docs/learners.md. */
#ifndef PAP_BOOST_H
#define PAP_BOOST_H

#include "estimators/learners/trees/booster.h"

/* The most bins that boosting wants for a column, in a table of this many rows. */
size_t pap_boost_height(size_t rows);

/* The bins are by column too. With `held_out` but no `seen`, every training row is held out once.
 */
void pap_boost_fit(const pap_tree_task *task, const pap_boost_options *options);

#endif
