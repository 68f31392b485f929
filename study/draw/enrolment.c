#include "study/draw/enrolment.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/sort.h"
#include "study/draw/roster.h"
#include "study/files/cells.h"
#include "study/files/pack.h"

enum { MOST_NAMED = 8 };

typedef struct {
    const char *id;
    pap_seat seat;
} absentee;

typedef struct {
    const uint8_t *arms;    /* of the roster's clusters */
    const char **spellings; /* of its arms, as the data has them */
} treatment_draw;

typedef struct {
    const pap_roster *rosters;
    size_t count;
    const pap_plan *plan;
    const pap_table *table;
    pap_arena *arena;
    treatment_draw *draws; /* for each treatment, one for each roster */
    pap_seat *seats;       /* of the table's rows */
    json_t *excluded;      /* its keys are ids */
    absentee *absent;
    size_t absent_count;
} matching;

/* The units that share one fault. */
typedef struct {
    pap_names first;
    size_t count;
    uint32_t last;
} offenders;

static bool is_column(const pap_column *column, const char *name)
{
    return name && strcmp(column->name, name) == 0;
}

/* The roster's column for one of the data's. The design's are matched by role. */
static const pap_column *counterpart(const pap_plan *plan, const pap_roster *roster,
                                     const pap_column *column)
{
    const pap_design *drawn = &roster->version->plan->design;
    if (is_column(column, plan->design.block))
        return pap_table_column(roster->table, drawn->block);
    if (is_column(column, plan->design.cluster))
        return pap_table_column(roster->table, drawn->cluster);
    if (is_column(column, plan->id))
        return roster->of_clusters ? NULL : roster->table->columns;
    /* A step may have changed it since; pins.h then compares the source's own. */
    return pap_pipeline_makes(&plan->pipeline, column->name)
               ? NULL
               : pap_table_column(roster->table, column->name);
}

/* The draws of this column, one for each roster; NULL if it is no treatment. */
static const treatment_draw *draws_of(const matching *job, const pap_column *column)
{
    for (size_t t = 0; t <= job->plan->design.factor_count; t++)
        if (is_column(column, pap_design_at(&job->plan->design, t)->treatment))
            return job->draws + t * job->count;
    return NULL;
}

static pap_cell drawn_cell(const matching *job, const treatment_draw *draws, pap_seat seat)
{
    const uint32_t cluster = job->rosters[seat.roster].layout.cluster[seat.row];
    const treatment_draw *drawn = &draws[seat.roster];
    return (pap_cell){drawn->spellings[drawn->arms[cluster]], NAN};
}

static treatment_draw draw(const matching *job, const pap_roster *roster, size_t index,
                           pap_pool *pool)
{
    const pap_design *design = pap_design_at(&roster->version->plan->design, index);
    const pap_column *treatment =
        pap_table_column(job->table, pap_design_at(&job->plan->design, index)->treatment);
    const treatment_draw drawn = {pap_roster_draw(job->arena, roster, design, pool),
                                  PAP_NEW(job->arena, const char *, design->arm_count)};
    for (size_t arm = 0; arm < design->arm_count; arm++) {
        const char *label = design->arms[arm].label;
        const uint32_t code =
            treatment && treatment->codes ? pap_column_find(treatment, label) : PAP_NO_CODE;
        drawn.spellings[arm] = code == PAP_NO_CODE ? label : treatment->levels[code];
    }
    return drawn;
}

/* Gives each label of `key` that is on the roster its seat, and notes the seats left empty. */
static void seat_roster(matching *job, uint32_t index, const pap_column *key, pap_seat *of_level)
{
    const pap_roster *roster = &job->rosters[index];
    const char *const *labels = roster->layout.ids;
    pap_arena scratch = {0};
    const uint32_t *levels =
        pap_labels_match(&scratch, labels, roster->layout.rows, key->levels, key->level_count);
    for (uint32_t row = 0; row < roster->layout.rows; row++)
        if (levels[row] != PAP_NO_CODE)
            of_level[levels[row]] = (pap_seat){index, row};
        else if (roster->of_clusters || !json_object_get(job->excluded, labels[row]))
            job->absent[job->absent_count++] = (absentee){
                roster->of_clusters ? pap_arena_printf(job->arena, "(cluster %s)", labels[row])
                                    : labels[row],
                {index, row}};
    pap_arena_free(&scratch);
}

/* Seats the rows by the rosters of units, or by those of clusters. */
static void seat_by(matching *job, bool clusters)
{
    const char *name = clusters ? job->plan->design.cluster : job->plan->id;
    if (!name)
        return;
    const pap_column *key = pap_table_column(job->table, name);
    pap_seat *of_level = pap_alloc(key->level_count, sizeof *of_level);
    memset(of_level, 0xFF, key->level_count * sizeof *of_level);
    for (uint32_t i = 0; i < job->count; i++)
        if (job->rosters[i].of_clusters == clusters)
            seat_roster(job, i, key, of_level);
    for (size_t row = 0; row < job->table->rows; row++)
        if (job->seats[row].roster == PAP_NO_CODE && key->codes[row] != PAP_NO_CODE)
            job->seats[row] = of_level[key->codes[row]];
    free(of_level);
}

static void accuse(const matching *job, size_t row, offenders *list)
{
    const pap_column *id = pap_table_column(job->table, job->plan->id);
    const uint32_t unit = id->codes[row];
    if (list->count && unit == list->last)
        return;
    list->last = unit;
    if (list->count++ < MOST_NAMED)
        pap_names_add(job->arena, &list->first, id->levels[unit]);
}

static const char *named(pap_arena *arena, const offenders *list)
{
    const char *ids = pap_names_join(arena, &list->first);
    if (list->count == 1)
        return pap_arena_printf(arena, "unit %s", ids);
    return pap_arena_printf(arena, "%zu units (%s%s)", list->count, ids,
                            list->count > MOST_NAMED ? ", …" : "");
}

static pap_status check_seated(const matching *job, pap_error *err)
{
    offenders list = {0};
    for (size_t row = 0; row < job->table->rows; row++)
        if (job->seats[row].roster == PAP_NO_CODE)
            accuse(job, row, &list);
    return list.count ? pap_fail(err, PAP_REFUTED,
                                 "%s: no roster has %s, so treatment was not drawn there. Mend the "
                                 "ids or clusters, or remove the rows",
                                 job->table->source, named(job->arena, &list))
                      : PAP_OK;
}

static pap_status check_column(const matching *job, const pap_column *column, pap_error *err)
{
    const treatment_draw *treatment = draws_of(job, column);
    const pap_column **pinned = PAP_NEW(job->arena, const pap_column *, job->count);
    bool any = treatment;
    for (size_t i = 0; i < job->count; i++) {
        pinned[i] = counterpart(job->plan, &job->rosters[i], column);
        any = any || pinned[i];
    }
    offenders list = {0};
    for (size_t row = 0; any && row < job->table->rows; row++) {
        const pap_seat seat = job->seats[row];
        if ((treatment || pinned[seat.roster]) &&
            !pap_cells_equal(pap_cell_at(column, row),
                             treatment ? drawn_cell(job, treatment, seat)
                                       : pap_cell_at(pinned[seat.roster], seat.row)))
            accuse(job, row, &list);
    }
    if (!list.count)
        return PAP_OK;
    return pap_fail(err, PAP_REFUTED, "%s: column \"%s\" differs from %s for %s. %s",
                    job->table->source, column->name,
                    treatment ? "the registry's draw" : "the roster", named(job->arena, &list),
                    treatment ? "The analysis is by assignment; take-up belongs in another column"
                              : "The roster pinned it before the draw, so use the roster's values");
}

/* A row that has this cell, from among the `known` ones or else from the table; or `otherwise`. */
static uint32_t row_with(const pap_column *column, size_t rows, pap_cell cell, pap_buffer *known,
                         uint32_t otherwise)
{
    for (size_t k = 0; k < known->size / sizeof(uint32_t); k++)
        if (pap_cells_equal(pap_cell_at(column, ((const uint32_t *)known->data)[k]), cell))
            return ((const uint32_t *)known->data)[k];
    for (uint32_t row = 0; row < rows; row++)
        if (pap_cells_equal(pap_cell_at(column, row), cell)) {
            pap_buffer_add(known, &row, sizeof row);
            return row;
        }
    return otherwise;
}

/* A unit that a joined file lacks comes with no arm. It gets the one that was drawn. */
static void fill_arms(matching *job, const pap_column *column)
{
    const treatment_draw *treatment = draws_of(job, column);
    const size_t count = job->table->rows;
    if (!treatment || !column->missing || !pap_plan_has_tables(job->plan))
        return;
    pap_buffer known = {0};
    uint32_t *from = PAP_NEW(job->arena, uint32_t, count);
    bool spelled = true; /* each arm so far is somewhere in the column */
    for (uint32_t row = 0; row < count; row++) {
        const pap_cell own = pap_cell_at(column, row);
        from[row] = row;
        if (spelled && !own.label && isnan(own.number)) {
            from[row] =
                row_with(column, count, drawn_cell(job, treatment, job->seats[row]), &known, row);
            spelled = from[row] != row;
        }
    }
    pap_buffer_free(&known);
    const pap_column filled = pap_column_gather(job->arena, column, from, count);
    pap_table *table = pap_table_share(job->arena, job->table);
    pap_table_put(job->arena, table, &filled);
    job->table = table;
}

static pap_cell absent_cell(const void *context, const pap_column *column, size_t index)
{
    const matching *job = context;
    const pap_seat seat = job->absent[index].seat;
    const treatment_draw *treatment = draws_of(job, column);
    return treatment
               ? drawn_cell(job, treatment, seat)
               : pap_cell_at(counterpart(job->plan, &job->rosters[seat.roster], column), seat.row);
}

static int by_id(const void *a, const void *b)
{
    return strcmp(((const absentee *)a)->id, ((const absentee *)b)->id);
}

static pap_status add_absent(matching *job, pap_enrolment *out, pap_error *err)
{
    const pap_table *table = job->table;
    const size_t count = job->absent_count;
    pap_sort(job->absent, count, sizeof *job->absent, by_id);
    const char **ids = PAP_NEW(job->arena, const char *, count);
    for (size_t i = 0; i < count; i++)
        ids[i] = job->absent[i].id;
    const pap_column *id = pap_table_column(table, job->plan->id);
    const uint32_t *taken = pap_labels_match(job->arena, ids, count, id->levels, id->level_count);
    for (size_t i = 0; i < count; i++)
        if (taken[i] != PAP_NO_CODE || (i && strcmp(ids[i - 1], ids[i]) == 0))
            return pap_fail(
                err, PAP_EINPUT,
                "%s: the id \"%s\" stands for a cluster that has no rows. Choose another",
                table->source, ids[i]);
    const uint32_t *sources;
    out->table = pap_table_extend(job->arena, table, job->plan->id,
                                  &(pap_new_rows){ids, count, absent_cell, job}, &sources);
    pap_seat *seats = PAP_NEW(job->arena, pap_seat, out->table->rows);
    for (size_t row = 0; row < out->table->rows; row++)
        seats[row] = sources[row] < table->rows ? job->seats[sources[row]]
                                                : job->absent[sources[row] - table->rows].seat;
    out->seats = seats;
    return PAP_OK;
}

pap_status pap_enrolment_build(const pap_history *history, size_t count, const pap_plan *plan,
                               const pap_table *table, const pap_names *excluded, pap_pool *pool,
                               pap_arena *arena, pap_enrolment *out, pap_error *err)
{
    matching job = {.rosters = history->rosters,
                    .count = count,
                    .plan = plan,
                    .table = table,
                    .arena = arena,
                    .draws =
                        PAP_NEW(arena, treatment_draw, (1 + plan->design.factor_count) * count),
                    .seats = PAP_NEW(arena, pap_seat, table->rows)};
    size_t enrolled = 0;
    for (size_t i = 0; i < count; i++) {
        if (pap_plan_check_draw(plan, &history->rosters[i], err) != PAP_OK)
            return PAP_REFUTED;
        for (size_t t = 0; t <= plan->design.factor_count; t++)
            job.draws[t * count + i] = draw(&job, &history->rosters[i], t, pool);
        enrolled += history->rosters[i].layout.rows;
    }
    job.absent = pap_alloc(enrolled, sizeof *job.absent);
    memset(job.seats, 0xFF, table->rows * sizeof *job.seats);
    job.excluded = json_object();
    for (size_t i = 0; i < excluded->count; i++)
        json_object_set_new_nocheck(job.excluded, excluded->items[i], json_null());
    seat_by(&job, false);
    seat_by(&job, true);
    json_decref(job.excluded);
    pap_status status = check_seated(&job, err);
    for (size_t i = 0; status == PAP_OK && i < table->column_count; i++) {
        fill_arms(&job, &table->columns[i]);
        status = check_column(&job, &job.table->columns[i], err);
    }
    *out = (pap_enrolment){job.table, job.seats, job.absent_count};
    if (status == PAP_OK && job.absent_count)
        status = add_absent(&job, out, err);
    free(job.absent);
    return status;
}
