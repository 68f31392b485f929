#include "report/verdict/draft.h"

#include <math.h>

/* A row has one scale, and its stars are those of the customary levels. */
static const char *cell_of(pap_arena *arena, const pap_printed *number, pap_claim_field field,
                           double scale)
{
    static const char *const relations[] = {
        [PAP_PRINTED_EQUAL] = "", [PAP_PRINTED_BELOW] = "<", [PAP_PRINTED_ABOVE] = ">"};
    if (!number->text)
        return NULL;
    const double factor =
        pap_claim_field_kind(field) <= PAP_FIELD_ERROR ? scale / number->scale : 1;
    const int decimals = number->decimals - (int)lround(log10(factor));
    return pap_arena_printf(arena, "%s%.*f%.*s", relations[number->relation],
                            decimals > 0 ? decimals : 0, number->value * factor,
                            number->star_level > 0.1 ? 0 : (int)number->stars, "*****");
}

static const char *note_on(pap_arena *arena, const pap_match *match)
{
    const pap_printed_result *printed = match->printed;
    const char *task = match->status == PAP_DIFFERS ? "Differs from the plan. "
                       : match->status == PAP_UNPLANNED && !match->excused
                           ? "Not planned: give its id, or yes under exploratory or other. "
                           : "";
    return pap_arena_printf(arena, "%s%s%s%s", task, printed->row, *printed->column ? " / " : "",
                            printed->column);
}

static void write_row(const pap_match *match, const bool *used, pap_csv_writer *csv)
{
    pap_arena arena = {0};
    const pap_claim *claim = match->claim;
    const pap_printed *estimate = &claim->numbers[PAP_CLAIM_ESTIMATE];
    const double scale = estimate->text ? estimate->scale : 1;
    pap_csv_text(csv, claim->id);
    for (pap_claim_field field = 0; field < PAP_CLAIM_FIELDS; field++)
        if (used[field])
            pap_csv_text(csv, cell_of(&arena, &claim->numbers[field], field, scale));
    pap_csv_text(csv, scale == 1 ? NULL : "100");
    pap_csv_text(csv, claim->follow_up ? "yes" : NULL);
    pap_csv_text(csv, claim->exploratory || match->excused ? "yes" : NULL);
    pap_csv_text(csv, NULL);
    pap_csv_text(csv, claim->location);
    pap_csv_text(csv, note_on(&arena, match));
    pap_csv_end_row(csv);
    pap_arena_free(&arena);
}

size_t pap_draft_write(const pap_matching *matching, pap_csv_writer *csv)
{
    static const char *const marks[] = {"scale", "follow_up", "exploratory",
                                        "other", "location",  "note"};
    const pap_match *const end = matching->matches + matching->results.count;
    bool used[PAP_CLAIM_FIELDS] = {[PAP_CLAIM_ESTIMATE] = true};
    size_t rows = 0;
    for (const pap_match *match = matching->matches; match < end; match++)
        for (pap_claim_field field = 0; match->claim && field < PAP_CLAIM_FIELDS; field++)
            used[field] = used[field] || match->claim->numbers[field].text;
    pap_csv_text(csv, "id");
    for (pap_claim_field field = 0; field < PAP_CLAIM_FIELDS; field++)
        if (used[field])
            pap_csv_text(csv, pap_claim_field_name(field));
    for (size_t i = 0; i < PAP_COUNT(marks); i++)
        pap_csv_text(csv, marks[i]);
    pap_csv_end_row(csv);
    for (const pap_match *match = matching->matches; match < end; match++)
        if (match->claim) {
            write_row(match, used, csv);
            rows++;
        }
    return rows;
}
