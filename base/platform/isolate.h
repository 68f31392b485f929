/* Running a library that bad input may crash or hang, without taking pap with it. */
#ifndef PAP_ISOLATE_H
#define PAP_ISOLATE_H

#include <stdio.h>

#include "base/error.h"

typedef struct {
    void *bytes;
    size_t size;
} pap_isolated_part;

enum { PAP_ISOLATED_PARTS = 3 };

/* Runs in another copy of pap, on copies of the job's parts. A pointer in them holds only if it is
 * to a function or a constant. It can tell `receive` nothing but what it writes to `out`. */
typedef void (*pap_isolated_sender)(const pap_isolated_part *parts, FILE *out);

typedef struct {
    pap_isolated_sender send;
    pap_isolated_part parts[PAP_ISOLATED_PARTS];
    /* Runs in the caller's thread. If `send` crashed or overran, `in` just ends early. */
    pap_status (*receive)(void *context, FILE *in, pap_error *err);
    void *context;
    double seconds;     /* of processor time, for `send` */
    const char *source; /* the file being read, for a message */
} pap_isolated_job;

/* Gives the status of `receive`. `send` is stopped when that returns. */
PAP_MUST_USE pap_status pap_isolate(const pap_isolated_job *job, pap_error *err);

#endif
