#include "estimators/survival/risk_sets.h"

pap_risk_sets pap_risk_sets_of(pap_arena *arena, const pap_follow_up *follow_up)
{
    const size_t rows = follow_up->rows, strata = follow_up->stratum ? follow_up->strata : 1;
    const double *time = follow_up->time;
    const pap_grouped_rows sorted = pap_rows_by_group(arena, follow_up->stratum, strata,
                                                      pap_rows_by_value(arena, time, rows), rows);
    pap_risk_sets sets = {sorted.rows, strata, 0, PAP_NEW(arena, size_t, strata + 1),
                          PAP_NEW(arena, size_t, rows + 1)};
    for (size_t s = 0; s < strata; s++) {
        for (size_t i = sorted.starts[s]; i < sorted.starts[s + 1]; i++)
            if (i == sorted.starts[s] ||
                pap_time_is_after(time[sets.rows[i]], time[sets.rows[i - 1]]))
                sets.moment_starts[sets.moments++] = i;
        sets.stratum_starts[s + 1] = sets.moments;
    }
    sets.moment_starts[sets.moments] = rows;
    return sets;
}
