#include "study/starter/commented.h"

#include <string.h>

#include "schema/yaml_write.h"

static const char *const comments[][2] = {
    {"title", "The question, as the registry will list it."},
    {"sources", "How to read each file."},
    {"data", "To clean or merge raw files inside the plan, name them and list the steps:\n"
             "# sources:\n"
             "#   baseline: {baseline: true}\n"
             "#   endline: {missing: [-99]}\n"
             "# tables:\n"
             "#   main:\n"
             "#     - from: baseline\n"
             "#     - {join: endline, by: [id]}\n"
             "#     - {keep: consent == 1, because: No consent}\n"
             "#     - set: [\"log_income = log1p(income)\"]\n\n"
             "# What the columns are. Covariates must be measured before treatment."},
    {"design", "How treatment is assigned, and the planned number of units."},
    {"hypotheses", "What to estimate. `pap check` shows every default that is left out here."}};

void pap_starter_write_yaml(json_t *plan, pap_buffer *out)
{
    const char *key;
    json_t *value;
    json_object_foreach (plan, key, value) {
        for (size_t i = 0; i < PAP_COUNT(comments); i++)
            if (strcmp(key, comments[i][0]) == 0)
                pap_buffer_printf(out, "\n# %s\n", comments[i][1]);
        pap_yaml_write_member(key, value, out);
    }
}
