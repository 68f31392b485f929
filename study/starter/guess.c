#include "study/starter/guess.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "base/platform/system.h"
#include "study/starter/profile.h"

enum { MOST_ARMS = 10, MOST_OUTCOMES = 20, MOST_BETWEEN = 4, MOST_COVARIATES = 2000 };

/* This many of the first patterns are sure enough to keep a second such column from the covariates.
 */
enum { SURE_IDS = 2, SURE_TREATMENTS = 7 };

/* Names by the shell's patterns, the likeliest first. */
static const char *const id_names[] = {"id", "*[_ .]id", "*id", "id[_ .]*", "*key", "*code", NULL};
static const char *const treatment_names[] = {"treatment",
                                              "treat",
                                              "arm",
                                              "treat*",
                                              "assign*",
                                              "*[_ .]arm",
                                              "*[_ .]treat*",
                                              "trt",
                                              "tx",
                                              "rx",
                                              "condition*",
                                              "intervention*",
                                              "allocat*",
                                              "d",
                                              "t",
                                              "z",
                                              "w",
                                              "group",
                                              NULL};
static const char *const control_names[] = {"0",      "control*", "placebo", "none", "no",
                                            "usual*", "compar*",  "c",       "1",    NULL};
static const char *const block_names[] = {"block*", "strat*", "pair*", NULL};
static const char *const group_names[] = {"cluster*", "village*", "school*", "communit*", "class*",
                                          "clinic*",  "site*",    "psu",     "ea",        NULL};
static const char *const outcome_names[] = {
    "y",          "y[1-9]",    "y_*",        "*outcome*", "*endline*",   "*[_ .]end", "*[_ .]el",
    "post[_ .]*", "posttest*", "*[_ .]post", "*follow*",  "*[_ .]after", NULL};
static const char *const baseline_names[] = {"*base*",   "*[_ .]bl", "*pre", "pre[_ .]*",
                                             "*before*", "*[_ .]0",  NULL};
static const char *const later_names[] = {"fold",  "take*up*", "took*",   "complie*", "attrit*",
                                          "found", "attend*",  "receiv*", NULL};

static const char *const trait_names[] = {
    "age*",  "sex",   "gender", "*male*",  "wom[ae]n", "girl*", "boy*",   "marr*", "educ*", "black",
    "white", "hisp*", "race*",  "ethnic*", "urban",    "rural", "birth*", "*size", "grade", NULL};

/* The place of the first pattern that fits, or SIZE_MAX. */
static size_t rank(const char *name, const char *const *patterns)
{
    for (size_t i = 0; patterns[i]; i++)
        if (pap_name_fits(patterns[i], name, true))
            return i;
    return SIZE_MAX;
}

static bool is_named(const pap_column *column, const char *const *patterns)
{
    return rank(column->name, patterns) != SIZE_MAX;
}

typedef struct {
    pap_arena *arena;
    const pap_table *table;
    pap_guess found;
} guessing;

static bool has_role(const guessing *job, const pap_column *column)
{
    const pap_guess *found = &job->found;
    return column == found->id || column == found->treatment || column == found->block ||
           column == found->cluster || pap_names_has(&found->outcomes, column->name);
}

static bool fits_id(const guessing *job, const pap_column *column)
{
    return pap_profile_levels(job->table, column) == job->table->rows;
}

static bool fits_treatment(const guessing *job, const pap_column *column)
{
    const size_t levels = pap_profile_levels(job->table, column);
    return levels >= 2 && levels <= MOST_ARMS;
}

static bool fits_groups(const guessing *job, const pap_column *column)
{
    const size_t levels = pap_profile_levels(job->table, column);
    return !column->missing && levels >= 2 && levels < job->table->rows;
}

static bool fits_cluster(const guessing *job, const pap_column *column)
{
    const pap_column *treatment = job->found.treatment;
    return fits_groups(job, column) &&
           (treatment ? pap_profile_constant_within(job->table, treatment, column)
                      : rank(column->name, group_names) == 0);
}

static bool fits_block(const guessing *job, const pap_column *column)
{
    return fits_groups(job, column) &&
           (!job->found.cluster ||
            pap_profile_constant_within(job->table, column, job->found.cluster));
}

/* The column with the likeliest name among those that have no role yet and fit. */
static const pap_column *choose(const guessing *job, const char *const *patterns,
                                bool (*fits)(const guessing *, const pap_column *))
{
    const pap_column *best = NULL;
    size_t best_rank = SIZE_MAX;
    for (size_t i = 0; i < job->table->column_count; i++) {
        const pap_column *column = &job->table->columns[i];
        const size_t own = rank(column->name, patterns);
        if (own < best_rank && !has_role(job, column) && fits(job, column)) {
            best = column;
            best_rank = own;
        }
    }
    return best;
}

static const char *value_label(const pap_column *column, double value)
{
    for (size_t i = 0; i < column->value_label_count; i++)
        if (column->value_labels[i].value == value)
            return column->value_labels[i].text;
    return "";
}

static void find_arms(guessing *job)
{
    const pap_column *column = job->found.treatment;
    pap_names *arms = &job->found.arms;
    pap_profile_entry *entries = pap_profile_sorted(job->table, column);
    size_t control = 0, best = SIZE_MAX;
    for (size_t i = 0; i < job->table->rows - column->missing; i++) {
        const double key = entries[i].key;
        if (i && key == entries[i - 1].key)
            continue;
        const char *label = column->numbers
                                ? pap_arena_printf(job->arena, "%s", pap_number_text(key).text)
                                : column->levels[(size_t)key];
        const char *words = value_label(column, key);
        const size_t own = rank(*words ? words : label, control_names);
        control = own < best ? arms->count : control;
        best = own < best ? own : best;
        pap_names_add(job->arena, arms, label);
    }
    free(entries);
    if (!control)
        return;
    const char *first = arms->items[control];
    memmove(arms->items + 1, arms->items, control * sizeof *arms->items);
    arms->items[0] = first;
}

/* Of measures named by year, such as pay74, pay75 and pay78, whether this is the last. */
static bool is_last_wave(const pap_table *table, const pap_column *column)
{
    enum { FIRST_YEAR = 50 };
    const size_t stem = strcspn(column->name, "0123456789");
    const long year = strtol(column->name + stem, NULL, 10);
    bool earlier = false;
    for (size_t i = 0; year >= FIRST_YEAR && i < table->column_count; i++) {
        const char *name = table->columns[i].name;
        if (strncmp(name, column->name, stem) != 0 || strcspn(name, "0123456789") != stem)
            continue;
        const long other = strtol(name + stem, NULL, 10);
        if (other > year || other < FIRST_YEAR)
            return false;
        earlier |= other < year;
    }
    return earlier;
}

/* A file may open with its id, then the treatment under the programme's own name. */
static const pap_column *unnamed_treatment(const guessing *job)
{
    const pap_table *table = job->table;
    if (!job->found.id || job->found.id != table->columns || table->column_count < 3)
        return NULL;
    const pap_column *next = &table->columns[1];
    bool binary = next->numbers && !is_named(next, trait_names) && !is_named(next, block_names) &&
                  !is_named(next, outcome_names) && !is_named(next, baseline_names) &&
                  pap_profile_varies(table, next);
    for (size_t row = 0; binary && row < table->rows; row++)
        binary = next->numbers[row] == 0 || next->numbers[row] == 1;
    return binary ? next : NULL;
}

/* By name. Failing that, in a file with a treatment: the last wave; or the few columns between
 * the treatment and the people's traits or places; or the last measure. */
static void find_outcomes(guessing *job)
{
    const pap_table *table = job->table;
    const pap_column *treatment = job->found.treatment;
    pap_names *outcomes = &job->found.outcomes;
    const char *last = NULL, *wave = NULL;
    pap_names between = {0};
    bool traits = false, measured = false; /* `between` has more than yes-or-no columns */
    for (size_t i = 0; i < table->column_count && outcomes->count < MOST_OUTCOMES; i++) {
        const pap_column *column = &table->columns[i];
        traits |= is_named(column, trait_names) || (measured && is_named(column, group_names));
        if (!column->numbers || has_role(job, column) || is_named(column, later_names) ||
            is_named(column, baseline_names) || is_named(column, trait_names))
            continue;
        if (is_named(column, outcome_names))
            pap_names_add(job->arena, outcomes, column->name);
        if (!treatment || is_named(column, group_names) || !pap_profile_varies(table, column))
            continue;
        const bool measure = pap_profile_levels(table, column) != 2;
        last = measure || !last ? column->name : last;
        if (!traits && column > treatment && between.count <= MOST_BETWEEN) {
            pap_names_add(job->arena, &between, column->name);
            measured |= measure;
        }
        if (!wave && i < MOST_COVARIATES && is_last_wave(table, column))
            wave = column->name;
    }
    if (!outcomes->count && !wave && traits && measured && between.count <= MOST_BETWEEN)
        *outcomes = between;
    if (!outcomes->count)
        pap_names_add(job->arena, outcomes, wave ? wave : last);
}

/* Whether it seems to come after treatment: by its name, as log_pay does beside the outcome pay, or
 * because a whole arm lacks it. */
static bool seems_later(const guessing *job, const pap_column *column)
{
    const pap_guess *found = &job->found;
    for (size_t i = 0; i < found->outcomes.count && !is_named(column, baseline_names); i++)
        if (strlen(found->outcomes.items[i]) > 2 && strstr(column->name, found->outcomes.items[i]))
            return true;
    return is_named(column, later_names) ||
           (found->treatment && pap_profile_lacks_a_group(job->table, column, found->treatment));
}

/* A survey's code stands out in a column that is otherwise never negative. */
static void find_missing_codes(guessing *job, const pap_column *column)
{
    static const double codes[] = {-9, -77, -88, -97, -98, -99, -777, -888, -998, -999, -9999};
    bool seen[PAP_COUNT(codes)] = {false};
    for (size_t row = 0; row < job->table->rows; row++) {
        size_t i = 0;
        if (!(column->numbers[row] < 0))
            continue;
        while (i < PAP_COUNT(codes) && codes[i] != column->numbers[row])
            i++;
        if (i == PAP_COUNT(codes))
            return;
        seen[i] = true;
    }
    for (size_t i = 0; i < PAP_COUNT(codes); i++)
        if (seen[i])
            pap_names_add(job->arena, &job->found.missing,
                          pap_arena_printf(job->arena, "%g", codes[i]));
}

static void place_column(guessing *job, const pap_column *column)
{
    pap_guess *found = &job->found;
    const bool labels =
        !column->numbers || column->value_label_count > 2 || is_named(column, group_names);
    const size_t levels = labels ? pap_profile_levels(job->table, column) : 0;
    const bool categorical =
        levels && levels <= PAP_GUESS_MOST_LEVELS && 2 * levels <= job->table->rows;
    const bool sparse = !column->numbers && 2 * column->missing > job->table->rows;
    if (found->covariates.count == MOST_COVARIATES || sparse ||
        !pap_profile_varies(job->table, column) || seems_later(job, column) ||
        rank(column->name, id_names) < SURE_IDS ||
        (found->treatment && rank(column->name, treatment_names) < SURE_TREATMENTS) ||
        (!categorical && (!column->numbers || (levels && is_named(column, group_names))))) {
        found->unused.items[found->unused.count++] = column->name;
        return;
    }
    pap_names_add(job->arena, &found->covariates, column->name);
    if (categorical)
        pap_names_add(job->arena, &found->categorical, column->name);
}

pap_guess pap_guess_roles(pap_arena *arena, const pap_table *table)
{
    guessing job = {
        arena, table, {.unused.items = PAP_NEW(arena, const char *, table->column_count)}};
    pap_guess *found = &job.found;
    found->id = choose(&job, id_names, fits_id);
    if (!found->id && table->column_count && fits_id(&job, table->columns))
        found->id = table->columns;
    found->treatment = choose(&job, treatment_names, fits_treatment);
    if (!found->treatment)
        found->treatment = unnamed_treatment(&job);
    found->cluster = choose(&job, group_names, fits_cluster);
    found->block = choose(&job, block_names, fits_block);
    if (found->treatment)
        find_arms(&job);
    find_outcomes(&job);
    for (size_t i = 0; i < table->column_count; i++) {
        const pap_column *column = &table->columns[i];
        if (!has_role(&job, column))
            place_column(&job, column);
        if (column->numbers)
            find_missing_codes(&job, column);
    }
    return *found;
}
