/* Connects the libraries to the front end of the call in progress. */
#ifndef PAP_HOST_H
#define PAP_HOST_H

#include "api/pap.h"

/* NULL stands for a host that lends nothing. */
void pap_host_attach(const pap_host *given);
void pap_host_detach(void);

/* Never NULL. */
const pap_host *pap_host_current(void);

#endif
