/* CR2 with Satterthwaite's degrees of freedom (Bell and McCaffrey 2002; Pustejovsky and Tipton
 * 2018), in time and memory that are linear in rows, clusters and the first effect's groups. */
#ifndef PAP_CR2_H
#define PAP_CR2_H

#include "estimators/regression/sandwich.h"

/* As pap_sandwich_covariance. For several terms it returns the eta of Hotelling's T^2. */
double pap_cr2(const pap_piece *pieces, size_t count, size_t q, const pap_clustering *clusters,
               pap_pool *pool, double *covariance);

#endif
