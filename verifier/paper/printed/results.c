#include "verifier/paper/printed/results.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "verifier/paper/printed/padding.h"

/* How many more fractions read as 0,25 than as 0.25 or .25. That of [0,1] is none. */
static long commas_over_points(const char *text)
{
    long balance = 0;
    for (const char *at = text; (at = strpbrk(at, ",.")); at++) {
        const char *start = at - (at > text && at[-1] == '0');
        const size_t digits = strspn(at + 1, "0123456789");
        if (digits && (start == text || !isalnum((unsigned char)start[-1])))
            balance += *at == '.' ? -1 : start < at && (digits > 1 || at[1] > '1');
    }
    return balance;
}

static bool has_decimal_commas(const pap_paper *paper)
{
    long balance = 0;
    for (size_t i = 0; i < paper->passage_count; i++)
        balance += commas_over_points(paper->passages[i].text);
    for (const pap_paper_table *t = paper->tables; t < paper->tables + paper->table_count; t++)
        for (size_t i = 0; i < t->rows * t->columns; i++)
            balance += commas_over_points(t->cells[i].text);
    /* One or two may be a range, such as [0,10]. */
    return balance > 2;
}

/* Some publishers' fonts give a PDF's minus as the digit 2, so that -0.05 reads 20.05. Such a paper
 * has several of those, and no negative estimate. Its results may be either number, and refute
 * nothing. */
static void allow_for_lost_minus(pap_arena *arena, pap_printed_results *results)
{
    enum { LEAST_CASES = 3 };
    size_t cases = 0;
    for (size_t i = 0; i < results->count; i++) {
        const pap_printed *estimate = &results->items[i].own.numbers[PAP_CLAIM_ESTIMATE];
        if (estimate->text && estimate->value < 0)
            return;
        cases += estimate->text && estimate->decimals > 1 && floor(estimate->value) == 20;
    }
    for (size_t i = 0; cases >= LEAST_CASES && i < results->count; i++) {
        pap_printed_result *result = &results->items[i];
        pap_printed other = result->own.numbers[PAP_CLAIM_ESTIMATE];
        result->recognised = true;
        if (!other.text || *other.text != '2' || other.value < 20)
            continue;
        other.value = 2 * pow(10, floor(log10(other.value))) - other.value;
        other.text = pap_arena_printf(arena, "-%s", other.text + 1);
        result->other_estimates[0] = other;
    }
}

pap_status pap_printed_results_read(pap_arena *arena, const pap_paper *paper,
                                    pap_printed_results *out, pap_error *err)
{
    pap_result_reader reader = {arena, {.decimal_commas = has_decimal_commas(paper)}, {0}};
    for (size_t i = 0; i < paper->passage_count; i++)
        pap_passage_results_read(&reader, &paper->passages[i]);
    for (size_t i = 0; i < paper->table_count; i++)
        pap_table_results_read(&reader, &paper->tables[i]);
    *out = (pap_printed_results){pap_arena_adopt(arena, reader.list.data),
                                 reader.list.size / sizeof *out->items, reader.typography};
    if (out->count > PAP_PAPER_MAX_RESULTS)
        return pap_fail(err, PAP_EINPUT,
                        "the paper prints more than %d results, which is the limit. Leave out any "
                        "file that lists data",
                        PAP_PAPER_MAX_RESULTS);
    pap_results_unpad(out);
    if (paper->has_pdf)
        allow_for_lost_minus(arena, out);
    return PAP_OK;
}
