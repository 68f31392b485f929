/* What a resolved plan uses of each of its tables, and so of each source. */
#ifndef PAP_TABLE_USES_H
#define PAP_TABLE_USES_H

#include "data/steps/demand.h"
#include "estimators/design/uses.h"

/* The model of the hypothesis at this position among its own, or NULL past the last. */
const pap_model *pap_hypothesis_model(const pap_hypothesis *hypothesis, size_t index);

/* Adds the uses that the hypothesis, but none of its parts, makes of the table. */
void pap_uses_add_on_table(json_t *uses, const pap_plan *plan, const pap_hypothesis *hypothesis,
                           size_t table);

/* The table that a dataset's run starts from: the default one, unless all the dataset's hypotheses
 * are on others. */
size_t pap_first_table(const pap_plan *plan, const char *dataset);

/* The uses of one table, less derived columns; NULL if the dataset has none. They hold the id and
 * the design's columns unless the table is only described. */
json_t *pap_table_uses(const pap_plan *plan, const char *dataset, size_t table);

/* What those uses ask of the steps and sources. With no dataset every step is taken, so that the
 * flow is whole and any table can be saved. */
pap_demand pap_dataset_demand(const pap_plan *plan, const char *dataset);

/* The same for one hypothesis, with its parts. */
pap_demand pap_hypothesis_demand(const pap_plan *plan, const pap_hypothesis *hypothesis);

#endif
