#include "data/read/header.h"

#include <jansson.h>

#include "data/read/encoding.h"

void pap_header_add(pap_arena *arena, pap_names *row, pap_span cell)
{
    if (row->count == row->capacity) {
        row->capacity = 2 * row->count + 16;
        const char **items = PAP_NEW(arena, const char *, row->capacity);
        if (row->count)
            memcpy(items, row->items, row->count * sizeof *items);
        row->items = items;
    }
    cell = pap_spelling_trim(cell);
    row->items[row->count++] =
        cell.size ? memcpy(PAP_NEW(arena, char, cell.size + 1), cell.start, cell.size) : "";
}

size_t pap_header_filled(const pap_names *row)
{
    size_t filled = 0;
    for (size_t i = 0; i < row->count; i++)
        filled += *row->items[i] != '\0';
    return filled;
}

/* A space in a name stands for an underscore or for nothing. */
static const char *const gaps[] = {"_", ""};

/* From each folded name to the positions that have it. */
static json_t *index_of(const pap_names *row)
{
    json_t *index = json_object();
    pap_buffer key = {0};
    for (size_t i = 0; i < row->count; i++)
        for (size_t g = 0; *row->items[i] && g < PAP_COUNT(gaps); g++) {
            json_t *places =
                json_object_get(index, pap_spelling_fold(row->items[i], gaps[g], &key));
            if (!places) {
                places = json_array();
                json_object_set_new_nocheck(index, pap_buffer_text(&key), places);
            }
            json_array_append_new(places, json_integer((json_int_t)i));
        }
    pap_buffer_free(&key);
    return index;
}

/* The number of positions that match the name, up to the two that `found` takes. */
static size_t look_up(const json_t *index, const char *name, size_t found[2])
{
    size_t count = 0;
    pap_buffer key = {0};
    for (size_t g = 0; g < PAP_COUNT(gaps); g++) {
        const json_t *places = json_object_get(index, pap_spelling_fold(name, gaps[g], &key));
        for (size_t i = 0; count < 2 && i < json_array_size(places); i++) {
            const size_t position = (size_t)json_integer_value(json_array_get(places, i));
            if (!count || position != found[0])
                found[count++] = position;
        }
    }
    pap_buffer_free(&key);
    return count;
}

size_t pap_header_matches(const pap_table_request *request, const pap_names *row, bool *complete)
{
    *complete = false;
    if (!request->columns)
        return 0;
    json_t *index = index_of(row);
    size_t matches = 0, found[2];
    bool lacks = false;
    for (size_t i = 0; i < request->column_count; i++) {
        const char *name = request->columns[i].name;
        const bool present = look_up(index, name, found) > 0;
        matches += present;
        lacks |= !present && !request->columns[i].optional &&
                 !pap_wants_row_numbers(&request->columns[i]);
    }
    json_decref(index);
    *complete = !lacks && (matches >= 2 || matches == request->column_count);
    return matches;
}

size_t pap_header_choose(const pap_table_request *request, const pap_names *rows, size_t count)
{
    size_t best = 0, most = 0, widest = 0;
    for (size_t i = 0; i < count; i++) {
        bool complete;
        const size_t matches = pap_header_matches(request, &rows[i], &complete);
        if (complete)
            return i;
        if (matches > most) {
            most = matches;
            best = i;
        }
        const size_t filled = pap_header_filled(&rows[i]);
        widest = filled > widest ? filled : widest;
    }
    while (!most && best + 1 < count && 2 * pap_header_filled(&rows[best]) <= widest)
        best++;
    return best;
}

/* The names that can be shown, of the columns that no request has taken. */
static pap_names list_others(pap_sheet *sheet, const pap_names *header)
{
    pap_arena *arena = &sheet->table->arena;
    pap_names others = {PAP_NEW(arena, const char *, header->count), 0, header->count};
    for (size_t i = 0; i < header->count; i++)
        if (!sheet->at[i] && *header->items[i] && pap_spelling_utf8(header->items[i]))
            others.items[others.count++] = pap_arena_printf(arena, "%.60s", header->items[i]);
    return others;
}

bool pap_header_is_data(const pap_names *row)
{
    size_t numbers = 0;
    pap_decimal number;
    for (size_t i = 0; i < row->count; i++)
        numbers += pap_spelling_number(row->items[i], &number);
    return 2 * numbers > pap_header_filled(row);
}

#define NO_HEADER_ADVICE "If it has no header, add one, or list the names as a source's \"columns\""

static const char *advice_on_absent(pap_sheet *sheet, const pap_names *header, const char *name)
{
    const pap_names *others = &sheet->table->others;
    if (!sheet->column_count && !sheet->typed && pap_header_is_data(header))
        return "Its first row looks like data. " NO_HEADER_ADVICE;
    const char *advice = others->count ? pap_names_advice(&sheet->arena, others, name)
                                       : "Add it, or check that this is the right file";
    if (others->count + sheet->column_count < pap_header_filled(header))
        return pap_arena_printf(&sheet->arena,
                                "Its header is not UTF-8. " PAP_ENCODING_ADVICE ". %s", advice);
    if (!sheet->column_count && !sheet->typed && pap_header_filled(header) == 1)
        return pap_arena_printf(&sheet->arena,
                                "A header must be among the first %d rows that are not empty, and "
                                "be split at commas, semicolons, tabs, | or single spaces. %s",
                                PAP_HEADER_ROWS, advice);
    return advice;
}

/* Qualtrics puts a row of questions under the header, in which these columns repeat their names. */
static void bind_probe(pap_sheet *sheet, const json_t *index)
{
    static const char *const names[] = {"ResponseId", "StartDate", "RecordedDate", "V1"};
    size_t found[2];
    for (size_t i = 0; !sheet->probe && i < PAP_COUNT(names); i++)
        if (look_up(index, names[i], found) == 1 && !sheet->at[found[0]]) {
            sheet->probe = sheet->at[found[0]] = &sheet->columns[sheet->column_count++];
            *sheet->probe =
                (pap_sheet_column){.name = names[i], .want = PAP_WANT_TEXT, .position = found[0]};
        }
}

static unsigned want_of(const pap_table_request *request, const pap_column_request *wanted)
{
    const unsigned want = wanted->want;
    if (!(want & PAP_WANT_NUMBERS) && pap_names_has(&request->file.text, wanted->name))
        return PAP_WANT_TEXT;
    if (want & (PAP_WANT_NUMBERS | PAP_WANT_TEXT))
        return want & ~(unsigned)PAP_WANT_VALUES;
    return want & PAP_WANT_VALUES ? want | PAP_WANT_EITHER | PAP_WANT_MIXED : want;
}

/* Stata and R tell `Age` from `age`, so among several the one that is spelt alike is meant. */
static bool find_exact(const pap_names *header, const char *name, size_t *position)
{
    size_t count = 0, last = 0;
    for (size_t i = 0; i < header->count; i++)
        if (strcmp(header->items[i], name) == 0) {
            last = i;
            count++;
        }
    *position = count == 1 ? last : *position;
    return count == 1;
}

static pap_status bind_column(pap_sheet *sheet, const pap_names *header, const json_t *index,
                              const pap_column_request *wanted, const char **absent, pap_error *err)
{
    const char *source = sheet->table->source;
    size_t found[2];
    size_t count = look_up(index, wanted->name, found);
    if (count > 1 && !sheet->request->closed && find_exact(header, wanted->name, &found[0]))
        count = 1;
    if (!count && !*absent && !wanted->optional && !pap_wants_row_numbers(wanted))
        *absent = wanted->name;
    if (!count)
        return PAP_OK;
    if (sheet->request->lenient &&
        (count > 1 || sheet->at[found[0]] || !pap_spelling_utf8(wanted->name)))
        return PAP_OK;
    if (count > 1)
        return pap_fail(err, PAP_EINPUT,
                        "%s has two columns that could be \"%s\": column %zu, \"%s\", and column "
                        "%zu, \"%s\". Rename or remove one",
                        source, wanted->name, found[0] + 1, header->items[found[0]], found[1] + 1,
                        header->items[found[1]]);
    if (sheet->at[found[0]])
        return pap_fail(err, PAP_EINPUT,
                        "\"%s\" and \"%s\" both name column \"%s\" of %s. Use one spelling",
                        sheet->at[found[0]]->name, wanted->name, header->items[found[0]], source);
    pap_sheet_column *column = &sheet->columns[sheet->column_count++];
    *column = (pap_sheet_column){.name = pap_arena_printf(&sheet->table->arena, "%s", wanted->name),
                                 .want = want_of(sheet->request, wanted),
                                 .position = found[0]};
    sheet->at[found[0]] = column;
    return PAP_OK;
}

static pap_status refuse_strangers(pap_sheet *sheet, const pap_names *header, pap_error *err)
{
    pap_names known = {0};
    for (size_t i = 0; i < sheet->request->column_count; i++)
        pap_names_add(&sheet->arena, &known, sheet->request->columns[i].name);
    for (size_t i = 0; i < header->count; i++)
        if (*header->items[i] && !sheet->at[i])
            return pap_fail(err, PAP_EINPUT, "%s has an unknown column, \"%.60s\". %s",
                            sheet->table->source, header->items[i],
                            pap_names_advice(&sheet->arena, &known, header->items[i]));
    return PAP_OK;
}

/* Whether its numbers are whole and rising, as the years or waves of a wide table's header are. */
static bool has_years(const pap_names *row)
{
    double last = -1;
    pap_decimal number;
    for (size_t i = 0; i < row->count; i++) {
        if (!pap_spelling_number(row->items[i], &number))
            continue;
        if (!i || number.value <= last || number.value != floor(number.value))
            return false;
        last = number.value;
    }
    return true;
}

pap_status pap_header_bind(pap_sheet *sheet, const pap_names *header, pap_error *err)
{
    const pap_table_request *request = sheet->request;
    if (header->count > PAP_TABLE_MAX_COLUMNS)
        return pap_fail(err, PAP_EINPUT, "%s is past the limit of %d columns. Keep those you use",
                        sheet->table->source, PAP_TABLE_MAX_COLUMNS);
    if (request->lenient && !sheet->typed && pap_header_is_data(header) && !has_years(header))
        return pap_fail(err, PAP_EINPUT, "%s starts with a row of data. " NO_HEADER_ADVICE,
                        sheet->table->source);
    const size_t count = request->columns ? request->column_count : header->count;
    sheet->width = header->count;
    sheet->at = PAP_NEW(&sheet->arena, pap_sheet_column *, header->count);
    sheet->columns = PAP_NEW(&sheet->arena, pap_sheet_column, count + 1);
    json_t *index = index_of(header);
    const unsigned any = PAP_WANT_EITHER | (request->lenient ? PAP_WANT_MIXED : PAP_WANT_LABELS);
    const char *absent = NULL;
    pap_status status = PAP_OK;
    for (size_t i = 0; status == PAP_OK && i < count; i++) {
        const pap_column_request wanted = request->columns
                                              ? request->columns[i]
                                              : (pap_column_request){header->items[i], any, true};
        status = bind_column(sheet, header, index, &wanted, &absent, err);
    }
    sheet->table->others = list_others(sheet, header);
    if (status == PAP_OK && absent)
        status = pap_fail_at(
            err, PAP_EINPUT,
            PAP_AT(.code = "no_such_column", .file = sheet->table->source, .column = absent),
            "%s has no column \"%s\". %s", sheet->table->source, absent,
            advice_on_absent(sheet, header, absent));
    if (status == PAP_OK && request->closed)
        status = refuse_strangers(sheet, header, err);
    if (status == PAP_OK && sheet->column_count)
        bind_probe(sheet, index);
    json_decref(index);
    return status;
}
