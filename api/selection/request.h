/* What adapt, screen, publication and winners are asked: a JSON file or a table, and flags. */
#ifndef PAP_SELECTION_REQUEST_H
#define PAP_SELECTION_REQUEST_H

#include "api/command.h"

typedef struct {
    json_t *json;      /* checked against the command's `input`, with its defaults */
    const char *table; /* the operand, or the file that "data" names; NULL if neither */
    pap_buffer bytes;  /* of the table */
} pap_selection_request;

/* Reads the request, in which a flag overrides the key of the same name, and checks the files of
 * --plot and --output. Then calls `answer`. */
PAP_MUST_USE pap_status pap_selection_request_serve(
    pap_call *call,
    pap_status (*answer)(pap_call *call, const pap_selection_request *request, pap_error *err),
    pap_error *err);

/* The flags and keys that several of the commands have. */
#define PAP_FLAGS_OF_COLUMNS                                                                       \
    {"estimate-column", "NAME", .help = "a table's column of estimates (default: estimate)"},      \
        {"se-column", "NAME", .help = "its column of standard errors (default: se)"},              \
    {                                                                                              \
        "name-column", "NAME", .help = "its column of names (default: name or id, if it has one)"  \
    }
#define PAP_KEYS_OF_TABLE                                                                          \
    {"data", PAP_OPTION_TEXT, .help = "a table of estimates, relative to this file"},              \
        {"estimate_column", PAP_OPTION_TEXT, .help = "its estimates", .fallback = "\"estimate\""}, \
        {"se_column", PAP_OPTION_TEXT, .help = "its standard errors", .fallback = "\"se\""},       \
    {                                                                                              \
        "name_column", PAP_OPTION_TEXT, .help = "its names"                                        \
    }
#define PAP_KEYS_OF_LISTS                                                                          \
    {"estimates", PAP_OPTION_NUMBERS, .help = "a list of estimates, in place of a table"},         \
        {"se", PAP_OPTION_NUMBERS, .help = "their standard errors", .max = __builtin_inf(),        \
         .open = true},                                                                            \
    {                                                                                              \
        "names", PAP_OPTION_TEXTS, .help = "their names"                                           \
    }
#define PAP_FLAG_LEVEL                                                                             \
    {                                                                                              \
        "level", "X", .help = "the intervals' coverage (default: 0.95)"                            \
    }
#define PAP_KEY_LEVEL                                                                              \
    {                                                                                              \
        "level", PAP_OPTION_NUMBER, .help = "the intervals' coverage", .fallback = "0.95",         \
                                    .min = 0.5, .max = 0.999999                                    \
    }

#endif
