/* Fingerprints of who is in a study. Two statements by one key share one if they are about the same
 * units, and nobody without the key learns anything else from them. */
#ifndef PAP_FINGERPRINTS_H
#define PAP_FINGERPRINTS_H

#include "data/table.h"
#include "registry/study/files.h"

/* Adds to the draft's statement that of these ids with a whole number for each, or with none for
 * NULL. `what` keeps different sorts apart. Too few units to tell two studies apart get none. */
void pap_fingerprint_add(pap_draft *draft, const pap_secret_key *key, const char *what,
                         const char *const *ids, const double *values, size_t count);

/* That of a table's units and who shares an arm with whom, whatever the arms are called. */
void pap_fingerprint_arms(pap_draft *draft, const pap_secret_key *key, const pap_table *table,
                          const char *id, const char *treatment);

#endif
