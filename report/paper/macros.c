/* The result's numbers as LaTeX macros, for running text. */
#include <math.h>

#include "mechanism/analysis/conclusion.h"
#include "report/digits.h"
#include "report/document/formats.h"
#include "report/paper/paper.h"
#include "report/results/finding.h"
#include "report/results/results.h"

/* \detokenize lets an id hold an underscore. A number that the result lacks stops LaTeX, so that no
 * paper goes out with a gap. */
static const char definitions[] =
    "% \\input this file, then write \\pap{ID}{FIELD}, such as \\pap{earnings}{estimate}.\n"
    "\\providecommand{\\papdefine}[3]{\\expandafter\\def\\csname "
    "pap@\\detokenize{#1@#2}\\endcsname{#3}}\n"
    "\\providecommand{\\pap}[2]{\\ifcsname pap@\\detokenize{#1@#2}\\endcsname\n"
    "  \\csname pap@\\detokenize{#1@#2}\\expandafter\\endcsname\\else\n"
    "  \\PackageError{pap}{The result has no \\detokenize{#2} for \\detokenize{#1}}{}\\fi}\n";

/* Signs are set so that a macro reads the same in text and in mathematics. */
static void define(const char *id, const char *field, const char *value, pap_buffer *out)
{
    if (!*value)
        return;
    pap_buffer_printf(out, "\\papdefine{%s}{%s}{", id, field);
    for (const char *at = value; *at; at++)
        if (*at == '<' || (*at == '-' && at == value))
            pap_buffer_printf(out, "\\ensuremath{%c}", *at);
        else
            pap_buffer_add(out, at, 1);
    pap_buffer_puts(out, "}\n");
}

static void define_finding(pap_arena *arena, const pap_result *result, size_t index,
                           pap_buffer *out)
{
    const pap_finding *finding = &result->findings[index];
    const pap_finding_text text = pap_finding_texts(arena, result, index);
    const char *id = result->plan->hypotheses[index].id;
    define(id, "estimate", text.estimate, out);
    define(id, "se", text.se, out);
    define(id, "ci_low", isfinite(finding->ci[0]) ? text.low : "", out);
    define(id, "ci_high", isfinite(finding->ci[1]) ? text.high : "", out);
    define(id, "p", text.p, out);
    define(id, "adjusted_p",
           pap_digits_p(pap_ruling_on(result->plan, result->decisions, index).adjusted_p).text,
           out);
    define(id, "n", text.n, out);
    define(id, "control_mean", pap_arm_mean_words(arena, result, index, "control"), out);
    define(id, "treated_mean", pap_arm_mean_words(arena, result, index, "treated"), out);
    if (isfinite(finding->df))
        define(id, "df", pap_digits(finding->df, finding->df == round(finding->df) ? 100 : 10).text,
               out);
    define(id, "df1", pap_digits(pap_json_double(finding->details, "df1"), 100).text, out);
    for (const char *const *field = PAP_CHOICES("statistic", "d", "eta2", "beta"); *field; field++)
        define(id, *field, pap_digits(pap_json_double(finding->details, *field), 1).text, out);
}

void pap_populated_macros(const pap_populated *study, pap_buffer *out)
{
    const pap_result *result = study->result;
    pap_arena arena = {0};
    const pap_conclusions conclusions = pap_conclusions_of(&arena, result, NULL);
    pap_buffer_printf(out, "%% " PAP_OWN_FILE ". %s\n%s",
                      pap_result_standing(&arena, study->history), definitions);
    for (size_t i = 0; i < result->plan->hypothesis_count; i++) {
        define_finding(&arena, result, i, out);
        define(result->plan->hypotheses[i].id, "decision",
               pap_conclusion_words[conclusions.hypotheses[i]], out);
    }
    for (size_t i = 0; i < result->plan->test_count; i++)
        define(result->plan->tests[i].id, "decision", pap_conclusion_words[conclusions.tests[i]],
               out);
    /* Ids come from the plan, whose parser has checked them; a logged result's keys are anyone's.
     */
    const json_t *asked = json_object_get(result->plan->json, "describe");
    for (size_t i = 0; i < json_array_size(asked); i++) {
        const char *id = pap_json_text(json_array_get(asked, i), "id");
        define(id, "estimate",
               pap_described_words(
                   &arena, json_object_get(json_object_get(study->logged->json, "described"), id)),
               out);
    }
    pap_arena_free(&arena);
}
