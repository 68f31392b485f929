/* The correlation of a request's estimates. It is given by "covariance" or "correlation", each a
 * matrix or one number for every pair, or by a table's columns named after its rows. Those are
 * correlations if the diagonal is 1 and there are standard errors, and otherwise covariances. A
 * triangle of a matrix is enough. */
#ifndef PAP_DEPENDENCE_H
#define PAP_DEPENDENCE_H

#include "mechanism/selection/estimates.h"

/* Fills the correlation, if any is given, and the standard errors from a covariance matrix. */
PAP_MUST_USE pap_status pap_dependence_read(const pap_selection_request *request,
                                            pap_estimates *set, pap_error *err);

#endif
