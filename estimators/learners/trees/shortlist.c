/* Among many columns few matter, and counting the rest into histograms is most of the work. So only
 * some trees look at all of them; those between look at the columns that have been cut so far. */
#include "estimators/learners/trees/booster_state.h"

enum { LEAST_COLUMNS = 48, FIRST_LOOKS = 2, ROUNDS_A_LOOK = 15 };

void pap_shortlist_start(pap_booster *booster)
{
    const pap_bins *bins = booster->task->bins;
    if (!booster->options.shortlists || bins->columns < LEAST_COLUMNS)
        return;
    const size_t most = bins->columns / 2;
    pap_shortlist *list = booster->shortlist = PAP_NEW(&booster->arena, pap_shortlist, 1);
    list->was_cut = PAP_NEW(&booster->arena, bool, bins->columns);
    list->columns = PAP_NEW(&booster->arena, uint32_t, most);
    list->bins = (pap_bins){.rows = bins->rows};
    list->bins.by_row = list->by_row = PAP_NEW(&booster->arena, uint8_t, most * bins->rows);
    list->bins.heights = list->heights = PAP_NEW(&booster->arena, uint16_t, most);
}

/* Brings the list up to date. False if it would save too little. */
static bool renew(pap_shortlist *list, const pap_bins *bins)
{
    size_t count = 0;
    for (size_t j = 0; j < bins->columns; j++)
        count += list->was_cut[j];
    if (!count || count > bins->columns / 2)
        return false;
    if (count == list->bins.columns)
        return true;
    list->bins.columns = 0;
    for (uint32_t j = 0; j < bins->columns; j++)
        if (list->was_cut[j]) {
            list->heights[list->bins.columns] = bins->heights[j];
            list->columns[list->bins.columns++] = j;
        }
    const uint32_t *restrict columns = list->columns;
    uint8_t *restrict to = list->by_row;
    const uint8_t *restrict from = bins->by_row;
    for (size_t row = bins->rows, width = bins->columns; row; row--, from += width, to += count)
        for (size_t k = 0; k < count; k++)
            to[k] = from[columns[k]];
    return true;
}

const pap_bins *pap_shortlist_choose(pap_booster *booster)
{
    pap_shortlist *list = booster->shortlist;
    const pap_bins *all = booster->task->bins;
    if (!list)
        return all;
    const bool looks = booster->rounds < FIRST_LOOKS || booster->rounds % ROUNDS_A_LOOK == 0;
    const uint32_t lead = pap_booster_column(booster, booster->lead.column);
    const bool narrows = !looks && renew(list, all);
    booster->lead.column = narrows ? 0 : lead;
    for (uint32_t k = 0; narrows && k < list->bins.columns; k++)
        booster->lead.column = list->columns[k] == lead ? k : booster->lead.column;
    return narrows ? &list->bins : all;
}
