/* The correlation of a request's estimates. It is given by "covariance" or "correlation", each a
 * matrix or one number for every pair, or by a table's columns named after its rows. Those are
 * correlations if the diagonal is 1 and there are standard errors, and otherwise covariances. A
 * triangle of a matrix is enough. */
#ifndef PAP_DEPENDENCE_H
#define PAP_DEPENDENCE_H

#include "api/selection/estimates.h"

#define PAP_KEYS_OF_DEPENDENCE                                                                     \
    {"covariance", PAP_OPTION_ANY, .help = "a list of rows, or one number for every pair"},        \
    {                                                                                              \
        "correlation", PAP_OPTION_ANY, .help = "the same, in place of the covariance"              \
    }
#define PAP_FLAGS_OF_DEPENDENCE                                                                    \
    {"covariance", "X", .help = "the covariance of every pair of estimates"},                      \
    {                                                                                              \
        "correlation", "X", .help = "their correlation, in its place"                              \
    }

/* Fills the correlation, if any is given, and the standard errors from a covariance matrix. */
PAP_MUST_USE pap_status pap_dependence_read(pap_call *call, const pap_selection_request *request,
                                            pap_estimates *set, pap_error *err);

#endif
