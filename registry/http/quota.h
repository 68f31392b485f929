/* How many entries each key or address may still add, in a fixed amount of memory. An allowance
 * refills evenly over an hour. Thread-safe. */
#ifndef PAP_QUOTA_H
#define PAP_QUOTA_H

#include <stddef.h>

typedef struct pap_quota pap_quota;

pap_quota *pap_quota_new(size_t per_hour);
void pap_quota_free(pap_quota *quota);

/* Takes `entries` and returns 0 if one is left at `now`; otherwise returns the seconds to wait. A
 * negative number of entries gives them back. */
double pap_quota_take(pap_quota *quota, const void *who, size_t size, double entries, double now);

#endif
