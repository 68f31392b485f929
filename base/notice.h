/* Remarks from the libraries to the user that are no failure, such as that pap is waiting. */
#ifndef PAP_NOTICE_H
#define PAP_NOTICE_H

#include "base/error.h"

/* A sentence, without its line end. Thread-safe. */
void pap_notice(const char *format, ...) PAP_FORMAT(1, 2);

/* With NULL, as at the start, notices are dropped. Call it while no other thread runs. */
void pap_notices_to(void (*listener)(const char *sentence));

#endif
