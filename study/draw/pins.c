#include "study/draw/pins.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "data/read/read.h"
#include "estimators/design/uses.h"
#include "study/files/cells.h"
#include "study/files/fingerprints.h"
#include "study/files/pack.h"

#define DIGEST_OF "digest of "

/* 24 bits of FNV-1a: enough that no cell is altered unseen, and too few to single out a name. A
 * number counts at single precision, which is all that a Stata file may keep. */
static double digest_of(pap_cell cell)
{
    const double number = pap_cell_number(cell);
    if (!cell.label && isnan(number))
        return NAN;
    const float single = (float)fmax(-1e38, fmin(number, 1e38)) + 0.0F; /* -0 is 0 */
    uint32_t bits, hash = 2166136261U;
    memcpy(&bits, &single, sizeof bits);
    for (unsigned shift = 0; !isnan(number) && shift < 32; shift += 8)
        hash = (hash ^ (bits >> shift & 0xFF)) * 16777619U;
    for (const char *at = cell.label; isnan(number) && *at; at++)
        hash = (hash ^ (unsigned char)*at) * 16777619U;
    return (hash >> 24 ^ hash) & 0xFFFFFF;
}

static bool same_digest(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

bool pap_plan_is_layout(const pap_plan *plan, const char *name)
{
    const char *names[] = {plan->id, plan->design.block, plan->design.cluster};
    for (size_t i = 0; i < PAP_COUNT(names); i++)
        if (names[i] && strcmp(names[i], name) == 0)
            return true;
    return false;
}

bool pap_column_is_digests(const pap_column *column)
{
    return strncmp(column->name, DIGEST_OF, strlen(DIGEST_OF)) == 0 && column->numbers;
}

static const char *pinned_name(const pap_column *column)
{
    return column->name + (pap_column_is_digests(column) ? strlen(DIGEST_OF) : 0);
}

static const pap_column *pin_of(const pap_roster *roster, const char *name)
{
    pap_arena arena = {0};
    const pap_column *column = pap_table_column(roster->table, name);
    if (!column)
        column = pap_table_column(roster->table, pap_arena_printf(&arena, DIGEST_OF "%s", name));
    pap_arena_free(&arena);
    return column;
}

static double pinned_at(const pap_column *pin, size_t row)
{
    return pap_column_is_digests(pin) ? pin->numbers[row] : digest_of(pap_cell_at(pin, row));
}

/* For each row of `table`, its row in another reading of the same file that is in the file's order.
 */
static const uint32_t *rows_in(pap_arena *arena, const pap_table *table, const pap_table *file)
{
    uint32_t *of_line = PAP_NEW(arena, uint32_t, (size_t)file->lines[file->rows - 1] + 1);
    uint32_t *rows = PAP_NEW(arena, uint32_t, table->rows);
    for (uint32_t row = 0; row < file->rows; row++)
        of_line[file->lines[row]] = row;
    for (size_t row = 0; row < table->rows; row++)
        rows[row] = of_line[table->lines[row]];
    return rows;
}

/* Whether the plan measures the column after the draw, whatever a roster holds under its name. */
static bool follows_draw(const pap_plan *plan, const json_t *uses, const char *name)
{
    for (size_t i = 0; i < plan->hypothesis_count; i++)
        if (pap_json_is(plan->hypotheses[i].model->options, "endogenous", name))
            return true;
    return pap_uses_of(uses, name) & (PAP_USE_OUTCOME | PAP_USE_TREATMENT);
}

/* The plan's spelling of a file's column, if it has one. */
static const char *as_planned(json_t *uses, const char *name)
{
    for (void *at = json_object_iter(uses); at; at = json_object_iter_next(uses, at))
        if (strcasecmp(json_object_iter_key(at), name) == 0)
            return json_object_iter_key(at);
    return name;
}

/* A second copy of the id, block or cluster pins nothing. */
static bool repeats_layout(const pap_plan *plan, const pap_table *roster, const double *digests)
{
    for (size_t i = 0; i < roster->column_count; i++) {
        size_t row = 0;
        while (pap_plan_is_layout(plan, roster->columns[i].name) && row < roster->rows &&
               same_digest(digests[row], pinned_at(&roster->columns[i], row)))
            row++;
        if (row == roster->rows)
            return true;
    }
    return false;
}

pap_names pap_roster_missing(pap_arena *arena, const pap_plan *plan)
{
    pap_names codes = {plan->missing.items, plan->missing.count, plan->missing.count};
    for (const pap_source_spec *source = plan->sources; source < plan->sources + plan->source_count;
         source++)
        for (size_t i = 0; i < source->missing.count; i++)
            if (plan->source_count == 1 || source->all_baseline || source->baseline.count)
                pap_names_add(arena, &codes, source->missing.items[i]);
    return codes;
}

void pap_pins_add(pap_arena *arena, const pap_plan *plan, const char *path, pap_pool *pool,
                  pap_table *roster)
{
    const pap_table_request request = {
        .lenient = true, .missing = pap_roster_missing(arena, plan), .pool = pool};
    pap_table *file;
    pap_error unreadable; /* nothing more is then pinned, and `pap assign` lists what is */
    if (pap_table_read(path, &request, &file, &unreadable) != PAP_OK)
        return;
    json_t *uses = pap_dataset_uses(plan, NULL);
    const uint32_t *rows = file->rows == roster->rows ? rows_in(arena, roster, file) : NULL;
    for (size_t i = 0; rows && i < file->column_count; i++) {
        const pap_column *column = &file->columns[i];
        const char *name = as_planned(uses, column->name);
        if (pap_table_column(roster, name) || follows_draw(plan, uses, name) ||
            column->missing == file->rows)
            continue;
        pap_column pin = {.name = pap_arena_printf(arena, DIGEST_OF "%s", name),
                          .numbers = PAP_NEW(arena, double, roster->rows),
                          .missing = column->missing};
        for (size_t row = 0; row < roster->rows; row++)
            pin.numbers[row] = digest_of(pap_cell_at(column, rows[row]));
        if (!repeats_layout(plan, roster, pin.numbers))
            pap_table_put(arena, roster, &pin);
    }
    json_decref(uses);
    pap_table_free(file);
}

pap_names pap_roster_pinned(pap_arena *arena, const pap_roster *roster)
{
    pap_names pinned = {0};
    for (size_t i = 0; i < roster->table->column_count; i++)
        if (!pap_plan_is_layout(roster->version->plan, roster->table->columns[i].name))
            pap_names_add(arena, &pinned, pinned_name(&roster->table->columns[i]));
    return pinned;
}

bool pap_pin_varies(const pap_roster *rosters, size_t count, const char *name)
{
    double first = NAN;
    for (const pap_roster *roster = rosters; roster < rosters + count; roster++) {
        const pap_column *pin = pin_of(roster, name);
        for (size_t row = 0; pin && row < roster->table->rows; row++) {
            const double value = pinned_at(pin, row);
            if (!isnan(first) && !isnan(value) && value != first)
                return true;
            first = isnan(first) ? value : first;
        }
    }
    return false;
}

void pap_pins_fingerprint(pap_draft *draft, const pap_secret_key *key, const pap_roster *roster)
{
    pap_arena arena = {0};
    const pap_layout *layout = &roster->layout;
    const pap_names pinned = pap_roster_pinned(&arena, roster);
    const pap_names *prints = &draft->statement.fingerprints;
    double *digests = PAP_NEW(&arena, double, layout->rows);
    for (size_t i = 0; i < pinned.count && prints->count < PAP_MAX_FINGERPRINTS; i++) {
        if (!pap_pin_varies(roster, 1, pinned.items[i]))
            continue;
        const pap_column *pin = pin_of(roster, pinned.items[i]);
        for (size_t row = 0; row < layout->rows; row++)
            digests[row] = pinned_at(pin, row);
        pap_fingerprint_add(draft, key, "roster", layout->ids, digests, layout->rows);
    }
    if (!prints->count)
        pap_fingerprint_add(draft, key, "roster", layout->ids, NULL, layout->rows);
    pap_arena_free(&arena);
}

/* The first row of `table` whose cell is not as a roster pinned it, or table->rows. `rows` gives
 * each one's row in `column`, and is NULL if that is the table's own. */
static size_t first_altered(const pap_roster *roster, const pap_plan *plan, const pap_table *table,
                            const pap_column *column, const uint32_t *rows)
{
    pap_arena arena = {0};
    const pap_column *pin = pin_of(roster, column->name);
    const pap_column *key =
        pap_table_column(table, roster->of_clusters ? plan->design.cluster : plan->id);
    const uint32_t *seats = pap_labels_match(&arena, key->levels, key->level_count,
                                             roster->layout.ids, roster->layout.rows);
    size_t row = 0;
    for (; row < table->rows; row++) {
        const uint32_t seat = key->codes[row] == PAP_NO_CODE ? PAP_NO_CODE : seats[key->codes[row]];
        if (seat != PAP_NO_CODE &&
            !same_digest(pinned_at(pin, seat),
                         digest_of(pap_cell_at(column, rows ? rows[row] : row))))
            break;
    }
    pap_arena_free(&arena);
    return row;
}

static pap_names pinned_by_all(pap_arena *arena, const pap_roster *rosters, size_t count,
                               const pap_plan *plan)
{
    const pap_names first = pap_roster_pinned(arena, rosters);
    json_t *uses = pap_dataset_uses(plan, NULL);
    pap_names names = {0};
    for (size_t i = 0; i < first.count; i++) {
        bool shared = !follows_draw(plan, uses, first.items[i]);
        for (size_t k = 1; shared && k < count; k++)
            shared = pin_of(&rosters[k], first.items[i]);
        if (shared)
            pap_names_add(arena, &names, first.items[i]);
    }
    json_decref(uses);
    return names;
}

/* The pinned columns that the plan did not read; NULL if there are none, or they cannot be read. */
static pap_table *read_others(pap_arena *arena, const pap_names *names, const pap_plan *plan,
                              size_t source, const pap_table *table, const char *path,
                              pap_pool *pool)
{
    pap_column_request *columns = PAP_NEW(arena, pap_column_request, names->count + 1);
    size_t count = 0;
    for (size_t i = 0; i < names->count; i++)
        if (!pap_table_column(table, names->items[i]))
            columns[count++] = (pap_column_request){names->items[i], PAP_WANT_LABELS, true};
    if (!count || !table->others.count)
        return NULL;
    columns[count++] = (pap_column_request){plan->id, PAP_WANT_LABELS, false};
    pap_table_request request = pap_source_request(&plan->sources[source]);
    request.columns = columns;
    request.column_count = count;
    request.raw_text = pap_plan_has_tables(plan);
    request.pool = pool;
    pap_table *file;
    pap_error unreadable;
    return pap_table_read(path, &request, &file, &unreadable) == PAP_OK ? file : NULL;
}

pap_pins pap_pins_compare(pap_arena *arena, const pap_roster *rosters, size_t count,
                          const pap_plan *plan, size_t source, const pap_table *table,
                          const char *path, pap_pool *pool)
{
    const pap_names names = pinned_by_all(arena, rosters, count, plan);
    pap_table *file = read_others(arena, &names, plan, source, table, path, pool);
    const uint32_t *rows = file && file->rows == table->rows ? rows_in(arena, table, file) : NULL;
    pap_pins pins = {.path = path};
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        const pap_column *own = pap_table_column(table, name);
        const pap_column *column = own ? own : rows ? pap_table_column(file, name) : NULL;
        size_t row = table->rows;
        /* The enrolment has compared the covariates that the plan reads as they come. */
        for (size_t k = 0; column && row == table->rows && k < count; k++)
            if (!own || pap_plan_has_tables(plan) ||
                pap_column_is_digests(pin_of(&rosters[k], name)))
                row = first_altered(&rosters[k], plan, table, column, own ? NULL : rows);
        if (!column || column->missing == table->rows) {
            pap_names_add(arena, &pins.absent, name);
        } else if (row == table->rows) {
            pap_names_add(arena, &pins.kept, name);
        } else if (pap_pin_varies(rosters, count, name)) {
            const pap_cell unit = pap_cell_at(pap_table_column(table, plan->id), row);
            pins.unit = pins.unit ? pins.unit : unit.label;
            pap_names_add(arena, &pins.altered, name);
        }
    }
    pap_table_free(file);
    return pins;
}
