/* A dataset's files, read for a study: which of its data entries they are, or would be. */
#ifndef PAP_STUDY_DATA_H
#define PAP_STUDY_DATA_H

#include "study/run/inputs.h"
#include "study/workspace.h"

typedef enum { PAP_TO_RUN, PAP_TO_SEAL, PAP_TO_RELEASE } pap_purpose;

/* Starts with the first group of members set, and is not moved afterwards. */
typedef struct {
    pap_purpose purpose;
    pap_names files;              /* each SOURCE=FILE, or a bare path */
    const char *dataset, *reason; /* or NULL */
    pap_services services;
    const json_t *logged; /* a manifest to read them like, or NULL; pap_study_data_read sets it, */
    bool first_release;   /* and this: to read them by the rules of pap 0.1.0 */

    const char *name;                    /* of all the files, for messages */
    const char *paths[PAP_MAX_SOURCES];  /* NULL for a source that is not needed, */
    pap_table *sources[PAP_MAX_SOURCES]; /* as is this */
    pap_arena arena;
    json_t *manifest;
    const pap_data *data; /* it has no entry until it is logged */
    pap_names changed;    /* the columns in which a correction differs from the version before */
    pap_inputs *inputs;   /* under the plan in force */
    const char *size_warning; /* of new data that are far from design.units; or NULL */
    bool can_amend_size;      /* an amendment would still mend that */
    pap_data next;
} pap_study_data;

/* Comes first: checks that the plan's files are at hand, and makes again any lost manifest that
 * this key made from this very file. Free the data whatever the status. */
PAP_MUST_USE pap_status pap_study_data_rebuild(pap_workspace *workspace, pap_study_data *study_data,
                                               pap_error *err);

/* Logs nothing. It succeeds on new content only if that may be logged and the analysis accepts it.
 */
PAP_MUST_USE pap_status pap_study_data_read(pap_workspace *workspace, pap_study_data *study_data,
                                            pap_error *err);

/* Logs the data unless they are logged, which gives the inputs their seeds. */
PAP_MUST_USE pap_status pap_study_data_log(pap_workspace *workspace, pap_study_data *study_data,
                                           pap_step *out, pap_error *err);
void pap_study_data_free(pap_study_data *study_data);

/* Reads the files under any version of the plan, setting `sources` and `manifest`. */
PAP_MUST_USE pap_status pap_study_data_load(const pap_plan *plan, pap_study_data *study_data,
                                            pap_error *err);

/* Whether the file that was loaded under `plan` is the content of the entry. */
bool pap_study_data_is(pap_workspace *workspace, const pap_study_data *study_data,
                       const pap_plan *plan, const pap_data *data);

#endif
