#include "api/selection/corrections.h"

#include <math.h>

#include "api/selection/intervals.h"
#include "base/file.h"
#include "data/csv_writer.h"
#include "report/digits.h"
#include "report/terminal/grid.h"
#include "report/terminal/print.h"

pap_status pap_screen_read(const pap_call *call, const pap_selection_request *request,
                           pap_screen *out, pap_error *err)
{
    const json_t *cutoffs = json_object_get(request->json, "cutoffs");
    const json_t *probabilities = json_object_get(request->json, "probabilities");
    *out = (pap_screen){json_array_size(cutoffs),
                        .symmetric = pap_json_flag(request->json, "symmetric") &&
                                     !pap_call_has(call, "signed")};
    if (out->count > PAP_SCREEN_MAX_CUTOFFS)
        return pap_fail(err, PAP_EINPUT, "there are %zu cutoffs, and the most is %d", out->count,
                        PAP_SCREEN_MAX_CUTOFFS);
    if (probabilities && json_array_size(probabilities) != out->count + 1)
        return pap_fail(err, PAP_EINPUT,
                        "the cutoffs make %zu cells, but there are %zu probabilities. Give one "
                        "for each, from the lowest z",
                        out->count + 1, json_array_size(probabilities));
    for (size_t i = 0; i < out->count; i++)
        out->cutoffs[i] = json_number_value(json_array_get(cutoffs, i));
    for (size_t i = 0; i <= out->count; i++)
        out->probabilities[i] =
            probabilities ? json_number_value(json_array_get(probabilities, i)) : 1;
    return pap_screen_check(out, err);
}

json_t *pap_screen_json(const pap_screen *screen, double level)
{
    return json_pack("{so sb so sf}", "cutoffs", pap_json_numbers(screen->cutoffs, screen->count),
                     "symmetric", screen->symmetric, "probabilities",
                     pap_json_numbers(screen->probabilities, screen->count + 1), "level", level);
}

enum { CHUNK = 256 };

static pap_status correct(const pap_corrections *all, size_t i, pap_error *err)
{
    const pap_status status = pap_screen_correct(
        all->screen, all->set->estimates[i], all->set->se[i], all->level, &all->corrected[i], err);
    if (status != PAP_OK)
        all->corrected[i] = (pap_corrected){NAN, NAN, NAN};
    return status;
}

static void correct_chunk(void *context, size_t chunk)
{
    const pap_corrections *all = context;
    pap_error err;
    for (size_t i = chunk * CHUNK; i < (chunk + 1) * CHUNK && i < all->set->count; i++)
        correct(all, i, &err);
}

void pap_corrections_make(pap_call *call, const pap_selection_request *request,
                          pap_corrections *all)
{
    const pap_estimates *set = all->set;
    all->corrected = PAP_NEW(&call->arena, pap_corrected, set->count);
    pap_pool_run(call->pool, (set->count + CHUNK - 1) / CHUNK, correct_chunk, all);
    for (size_t i = 0; i < set->count; i++) {
        if (!isnan(all->corrected[i].median) || all->failures++)
            continue;
        correct(all, i, &all->first_failure);
        if (set->lines)
            pap_error_prefix(&all->first_failure, "%s, line %u: ", request->table, set->lines[i]);
        else if (set->count > 1)
            pap_error_prefix(&all->first_failure, "%s: ", set->names[i]);
    }
}

static const char *const columns[] = {"estimate", "se", "median", "low", "high"};

typedef struct {
    double values[PAP_COUNT(columns)];
} row;

static row row_of(const pap_corrections *all, size_t i)
{
    const pap_corrected *at = &all->corrected[i];
    return (row){{all->set->estimates[i], all->set->se[i], at->median, at->low, at->high}};
}

pap_status pap_corrections_write(const pap_call *call, const pap_corrections *all, pap_error *err)
{
    if (!pap_call_has(call, "output"))
        return PAP_OK;
    pap_csv_writer csv = {0};
    pap_csv_text(&csv, "name");
    for (size_t k = 0; k < PAP_COUNT(columns); k++)
        pap_csv_text(&csv, columns[k]);
    pap_csv_end_row(&csv);
    for (size_t i = 0; i < all->set->count; i++) {
        pap_csv_text(&csv, all->set->names[i]);
        for (size_t k = 0; k < PAP_COUNT(columns); k++)
            pap_csv_number(&csv, row_of(all, i).values[k]);
        pap_csv_end_row(&csv);
    }
    return pap_file_write_buffer(pap_call_text(call, "output"), &csv.text, PAP_FILE_PLAIN, err);
}

json_t *pap_corrections_json(const pap_corrections *all)
{
    json_t *list = json_array();
    for (size_t i = 0; i < all->set->count; i++) {
        json_t *study = json_pack("{so}", "name", pap_json_string(all->set->names[i]));
        for (size_t k = 0; k < PAP_COUNT(columns); k++)
            json_object_set_new_nocheck(study, columns[k],
                                        pap_json_number(row_of(all, i).values[k]));
        json_array_append_new(list, study);
    }
    return list;
}

void pap_corrections_print(const pap_corrections *all, size_t most)
{
    const pap_estimates *set = all->set;
    pap_grid grid = {.align = "lrrrrr"};
    pap_grid_cells(&grid, "Study", "Published", "SE", "z", "Corrected", NULL);
    pap_grid_cell(&grid, "%g%% interval", 100 * all->level);
    for (size_t i = 0; i < set->count && i < most; i++) {
        const double estimate = set->estimates[i], se = set->se[i];
        pap_grid_cells(&grid, set->named || set->count > 1 ? set->names[i] : "",
                       pap_digits(estimate, se).text, pap_digits(se, se).text,
                       pap_digits(estimate / se, 1).text, NULL);
        pap_interval_cells(&grid, all->corrected[i], se);
    }
    pap_grid_print(&grid);
    if (set->count > most)
        pap_print("  and %zu more, which -o FILE writes\n", set->count - most);
}
