#include "report/selection/corrections.h"

#include "base/file.h"
#include "data/csv_writer.h"
#include "report/digits.h"
#include "report/selection/intervals.h"
#include "report/terminal/grid.h"
#include "report/terminal/print.h"

static const char *const columns[] = {"estimate", "se", "median", "low", "high"};

typedef struct {
    double values[PAP_COUNT(columns)];
} row;

static row row_of(const pap_corrections *all, size_t i)
{
    const pap_corrected *at = &all->corrected[i];
    return (row){{all->set->estimates[i], all->set->se[i], at->median, at->low, at->high}};
}

pap_status pap_corrections_write(const char *path, const pap_corrections *all, pap_error *err)
{
    if (!path)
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
    return pap_file_write_buffer(path, &csv.text, PAP_FILE_PLAIN, err);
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
