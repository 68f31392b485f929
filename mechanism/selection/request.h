/* What adapt, screen, publication and winners are asked. */
#ifndef PAP_SELECTION_REQUEST_H
#define PAP_SELECTION_REQUEST_H

#include "base/json.h"
#include "base/pool.h"
#include "data/read/read.h"

typedef struct {
    json_t *json;        /* checked against the command's keys, with their defaults */
    const char *table;   /* the path of the estimates' table, or NULL */
    pap_buffer bytes;    /* of the table */
    const char *example; /* of a request that gives estimates, in its first line */
    pap_arena *arena;    /* for all that is read from the request */
    pap_pool *pool;
} pap_selection_request;

/* The request's table, with these columns. */
PAP_MUST_USE pap_status pap_selection_request_table(const pap_selection_request *request,
                                                    const pap_column_request *columns, size_t count,
                                                    pap_table **out, pap_error *err);

#endif
