/* The steps of one to whom data are released. */
#ifndef PAP_ANALYST_H
#define PAP_ANALYST_H

#include "study/custodian/release_file.h"
#include "study/workspace.h"

/* Checks the release file against the workspace's study, keeps its private files, and writes its
 * CSV. Several sources go to a file each, as data-SOURCE.csv for data.csv. `written` gets the files
 * as `pap run` takes them. */
PAP_MUST_USE pap_status pap_release_open(pap_workspace *workspace, pap_release_file *release_file,
                                         const char *output, const pap_entry **release,
                                         pap_names *written, pap_error *err);

typedef struct {
    const char *path, *output;
    const char
        *dataset; /* NULL for that of the latest release of this fold to the workspace's key */
    size_t fold;
} pap_forecast;

/* Logs predictions for every unit of a fold whose release was opened in this home, and writes them
 * to `output` for the custodian. Rows of other folds are ignored. */
PAP_MUST_USE pap_status pap_predict(pap_workspace *workspace, const pap_forecast *forecast,
                                    pap_step *out, size_t *rows, pap_error *err);

#endif
