/* From a study's history and its sources to the inputs of the analysis, for `run` and `verify`. */
#ifndef PAP_INPUTS_H
#define PAP_INPUTS_H

#include "mechanism/analysis/analysis.h"
#include "study/history/history.h"

typedef struct {
    pap_analysis analysis; /* ready; the caller may set `carried` and `wants_units` */
    size_t absent;         /* units of the rosters that the table lacks: rows with no outcome */
    bool drawn;            /* rosters precede the data */
    size_t unpredicted;    /* a fold, from 1, whose predictions the analysis lacks; or 0 */
    pap_tables *tables;
    pap_frame *frame;
    pap_folds folds;
    pap_arena arena;
} pap_inputs;

/* `sources` are the content of `data`, read as pap_source_requests asks of the version's plan; they
 * must outlive the inputs. `lent` gives the pool, progress and the running of scripts.
 *
 * Where rosters precede the data, success means that each unit is on one, in its block and cluster,
 * with its pinned covariates and with the plan's treatment as drawn. If not, the status is
 * PAP_REFUTED and the message names the units. Any other fault is PAP_EINPUT. */
PAP_MUST_USE pap_status pap_inputs_build(const pap_history *history, const pap_version *version,
                                         const pap_data *data, pap_table *const *sources,
                                         const pap_services *lent, pap_inputs **out,
                                         pap_error *err);
void pap_inputs_free(pap_inputs *inputs);

/* Refuses inputs that lack predictions, or leave to run a script. */
PAP_MUST_USE pap_status pap_inputs_check_ready(const pap_inputs *inputs, pap_error *err);

/* pap_analyse, hiding a fold seed that drew treatment. */
PAP_MUST_USE pap_status pap_inputs_analyse(const pap_inputs *inputs, pap_result **out,
                                           pap_error *err);

/* The findings that `result`, which follows the first `earlier` results, takes over from the one
 * before, whose file must be there. NULL if it takes none. */
pap_result *pap_result_carried(const pap_history *history, size_t earlier,
                               const pap_logged_result *result);

/* A result as it is logged: pap_result_json, with `study`, and perhaps without `correlation`. */
json_t *pap_logged_json(const pap_history *history, const pap_result *result);

#endif
