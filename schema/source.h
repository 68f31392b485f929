/* A plan's sources: the files that it reads, each with what is needed to read it. */
#ifndef PAP_SOURCE_H
#define PAP_SOURCE_H

#include "data/read/read.h"
#include "schema/option.h"

enum { PAP_MAX_SOURCES = 100 };

/* The name of the one source of a plan without `sources`. */
#define PAP_DEFAULT_SOURCE "data"

typedef struct {
    const char *name;
    bool declared;      /* in `sources`; only then are its dates read as days */
    bool all_baseline;  /* every column was measured before treatment */
    pap_names baseline; /* or these were */
    pap_names missing;  /* its own codes, and those of data.missing */
    pap_file_options file;
    json_t *json; /* NULL unless it is declared */
} pap_source_spec;

/* The keys of one source. */
extern const pap_option pap_source_options[];

bool pap_source_is_baseline(const pap_source_spec *source, const char *column);

/* A request to read the source's file, to which the caller adds `columns`, `id` and `pool`. */
pap_table_request pap_source_request(const pap_source_spec *source);

#endif
