/* What differs among the formats that ReadStat reads. */
#ifndef PAP_STATFILE_FORMATS_H
#define PAP_STATFILE_FORMATS_H

#include <readstat.h>

#include "data/read/date.h"
#include "data/read/input.h"

typedef struct {
    const char *name; /* as in "a Stata file" */
    bool (*recognises)(const pap_input *input);
    readstat_error_t (*parse)(readstat_parser_t *parser, const char *path, void *context);
    pap_date_scale (*dates)(const char *display_format);
    bool raw_dates; /* a plan without sources gets a date as the number that is stored */
} pap_statfile_format;

extern const pap_statfile_format pap_stata_format;

/* NULL if it is none of them. */
const pap_statfile_format *pap_statfile_format_of(const pap_input *input);

/* The number of a Stata file's format, such as 118. */
int pap_stata_version(const pap_input *input);

/* A transport file states no number of rows, but it is made of whole records of 80 bytes. */
bool pap_xport_is_cut(const pap_input *input);

#endif
