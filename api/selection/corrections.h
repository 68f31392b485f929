/* What `screen` and `publication` share: the rule's cells, and each study corrected by it. */
#ifndef PAP_CORRECTIONS_H
#define PAP_CORRECTIONS_H

#include "api/selection/estimates.h"
#include "mechanism/selection/screen.h"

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

/* Without "probabilities", every cell has 1. */
PAP_MUST_USE pap_status pap_screen_read(const pap_call *call, const pap_selection_request *request,
                                        pap_screen *out, pap_error *err);

/* "cutoffs", "symmetric", "probabilities" and "level". */
json_t *pap_screen_json(const pap_screen *screen, double level);

typedef struct {
    const pap_estimates *set;
    const pap_screen *screen;
    double level;
    pap_corrected *corrected; /* NaN for a study that has no finite correction */
    size_t failures;
    pap_error first_failure; /* with its line */
} pap_corrections;

/* Fills in the last three members. */
void pap_corrections_make(pap_call *call, const pap_selection_request *request,
                          pap_corrections *all);

/* Writes --output, if it was given. */
PAP_MUST_USE pap_status pap_corrections_write(const pap_call *call, const pap_corrections *all,
                                              pap_error *err);
json_t *pap_corrections_json(const pap_corrections *all);

/* A table of the first `most`. */
void pap_corrections_print(const pap_corrections *all, size_t most);

#endif
