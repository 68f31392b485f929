#include "data/steps/flow.h"

typedef struct {
    const pap_rows *rows;
    const bool *lost;
    const double *id; /* or NULL */
    pap_groups units;
    bool *gone; /* of each unit; NULL if no row is lost */
} counting;

static json_int_t find_gone(pap_arena *arena, counting *job)
{
    job->units = pap_groups_find(arena, &job->id, 1, job->rows->count);
    job->gone = PAP_NEW(arena, bool, job->units.count);
    for (size_t unit = 0; unit < job->units.count; unit++)
        job->gone[unit] = !isnan(job->id[job->units.first[unit]]);
    for (size_t row = 0; row < job->rows->count; row++)
        if (!job->lost[row])
            job->gone[job->units.of_row[row]] = false;
    json_int_t count = 0;
    for (size_t unit = 0; unit < job->units.count; unit++)
        count += job->gone[unit];
    return count;
}

/* A unit whose rows are in several arms counts in each. */
static void count_units(pap_arena *arena, const counting *job, const pap_groups *arms, size_t lost,
                        json_int_t *units)
{
    double *unit = PAP_NEW(arena, double, lost), *arm = PAP_NEW(arena, double, lost);
    size_t count = 0;
    for (size_t row = 0; row < job->rows->count; row++)
        if (job->lost[row] && job->gone[job->units.of_row[row]]) {
            unit[count] = job->units.of_row[row];
            arm[count++] = arms->of_row[row];
        }
    const pap_groups pairs = pap_groups_find(arena, (const double *[]){unit, arm}, 2, count);
    for (size_t i = 0; i < pairs.count; i++)
        units[(size_t)arm[pairs.first[i]]]++;
}

static json_t *count_arms(pap_arena *arena, const counting *job, const pap_series *treatment,
                          size_t lost)
{
    const pap_groups arms = pap_groups_find(arena, &treatment->values, 1, job->rows->count);
    double *values = PAP_NEW(arena, double, arms.count);
    size_t known = 0;
    for (size_t i = 0; i < arms.count; i++) {
        values[i] = treatment->values[arms.first[i]];
        known += !isnan(values[i]);
    }
    if (known > PAP_MAX_FLOW_ARMS)
        return json_null();
    json_int_t *rows = PAP_NEW(arena, json_int_t, arms.count);
    json_int_t *units = PAP_NEW(arena, json_int_t, arms.count);
    for (size_t row = 0; lost && row < job->rows->count; row++)
        if (job->lost[row])
            rows[arms.of_row[row]]++;
    if (job->gone)
        count_units(arena, job, &arms, lost, units);
    const uint32_t *order = pap_rows_sort(arena, (const double *[]){values}, 1, arms.count);
    json_t *all = json_object();
    for (size_t i = 0; i < known; i++) {
        const double value = values[order[i]] + 0.0;
        const pap_numeral numeral = pap_number_text(value);
        json_object_set_new(all,
                            treatment->levels ? treatment->levels[(size_t)value] : numeral.text,
                            json_pack("{sI so}", "rows", rows[order[i]], "units",
                                      job->id ? json_integer(units[order[i]]) : json_null()));
    }
    return all;
}

json_t *pap_flow_count(const pap_pipeline *pipeline, const pap_rows *rows, const bool *lost)
{
    const pap_rows_column *id = pap_rows_find(rows, pipeline->id);
    const pap_rows_column *treatment = pap_rows_find(rows, pipeline->treatment);
    counting job = {rows, lost, .id = id ? id->series.values : NULL};
    size_t count = 0;
    for (size_t row = 0; row < rows->count; row++)
        count += lost[row];
    pap_arena arena = {0};
    json_t *units = id ? json_integer(count ? find_gone(&arena, &job) : 0) : json_null();
    json_t *arms = treatment ? count_arms(&arena, &job, &treatment->series, count) : json_null();
    pap_arena_free(&arena);
    return json_pack("{sI sI so so}", "before", (json_int_t)rows->count, "rows", (json_int_t)count,
                     "units", units, "arms", arms);
}
