#include "data/steps/step.h"

#include <string.h>

const char *const pap_step_kinds[] = {"from",     "set",    "keep",  "join", "append",
                                      "collapse", "longer", "wider", NULL};

size_t pap_pipeline_find(const pap_pipeline *pipeline, const char *name)
{
    size_t at = 0;
    while (at < pipeline->count && strcmp(pipeline->tables[at].name, name) != 0)
        at++;
    return at;
}

bool pap_pipeline_makes(const pap_pipeline *pipeline, const char *column)
{
    for (const pap_table_spec *table = pipeline->tables; table < pipeline->tables + pipeline->count;
         table++)
        for (size_t s = 0; s < table->step_count; s++)
            for (size_t i = 0; i < table->steps[s].count; i++) {
                const char *name = table->steps[s].expressions[i].name;
                if (name && strcmp(name, column) == 0)
                    return true;
            }
    return false;
}

const char *pap_step_words(pap_arena *arena, const pap_table_spec *table, size_t step)
{
    return pap_arena_printf(arena, "table \"%s\", step %zu (%s)", table->name, step + 1,
                            pap_step_kinds[table->steps[step].kind]);
}
