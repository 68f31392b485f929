/* What adapt, screen, publication and winners are asked: a JSON file or a table, and flags. */
#ifndef PAP_API_SELECTION_H
#define PAP_API_SELECTION_H

#include "api/command.h"
#include "mechanism/selection/estimates.h"

/* Reads the request, in which a flag overrides the key of the same name, and checks the files of
 * --plot and --output. Then calls `answer`. */
PAP_MUST_USE pap_status pap_selection_request_serve(
    pap_call *call,
    pap_status (*answer)(pap_call *call, const pap_selection_request *request, pap_error *err),
    pap_error *err);

/* The flags and keys that several of the commands have. */
#define PAP_FLAGS_OF_COLUMNS                                                                       \
    PAP_FLAGS_OF_FILE,                                                                             \
        {"estimate-column", "NAME", .help = "a table's column of estimates (default: estimate)"},  \
        {"se-column", "NAME", .help = "its column of standard errors (default: se)"},              \
    {                                                                                              \
        "name-column", "NAME", .help = "its column of names (default: name or id, if it has one)"  \
    }
#define PAP_KEYS_OF_TABLE                                                                          \
    {"data", PAP_OPTION_TEXT, .help = "a table of estimates, relative to this file"},              \
        {"sheet", PAP_OPTION_TEXT, .help = "its sheet"},                                           \
        {"encoding", PAP_OPTION_TEXT, .help = "its encoding"},                                     \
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

#define PAP_KEYS_OF_DEPENDENCE                                                                     \
    {"covariance", PAP_OPTION_ANY, .help = "a list of rows, or one number for every pair"},        \
    {                                                                                              \
        "correlation", PAP_OPTION_ANY, .help = "the same, in place of the covariance"              \
    }
#define PAP_FLAGS_OF_DEPENDENCE                                                                    \
    {"covariance", "X", .help = "the covariance of every pair of estimates"},                      \
    {                                                                                              \
        "correlation", "X", .help = "their correlation, in its place"                              \
    }

#define PAP_FLAGS_OF_SCREENS                                                                       \
    {"cutoffs", "LIST", .help = "where the chance of publication steps (default: 1.96)"},          \
        {"signed", .help = "the cutoffs apply to z with its sign, not to |z|"}, PAP_FLAG_LEVEL,    \
    {                                                                                              \
        "output", "FILE", .help = "write each corrected estimate as CSV", .letter = 'o',           \
                          .writes = PAP_WRITES_CORRECTIONS                                         \
    }
#define PAP_KEYS_OF_SCREENS                                                                        \
    {"cutoffs",                                                                                    \
     PAP_OPTION_NUMBERS,                                                                           \
     .help = "rising values of z; each begins a cell",                                             \
     .fallback = "[1.96]",                                                                         \
     .min = -1000,                                                                                 \
     .max = 1000},                                                                                 \
        {"symmetric", PAP_OPTION_FLAG, .help = "whether they apply to |z|", .fallback = "true"},   \
        PAP_KEY_LEVEL

#endif
