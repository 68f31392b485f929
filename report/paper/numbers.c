#include <math.h>

#include "estimators/models/formula/formula.h"
#include "report/digits.h"
#include "report/paper/paper.h"
#include "report/results/finding.h"

const char *pap_typeset(pap_arena *arena, const char *number)
{
    pap_buffer text = {0};
    for (const char *at = number; *at; at++)
        if (*at == '-' && (at == number || at[-1] != 'e'))
            pap_buffer_puts(&text, "−");
        else
            pap_buffer_add(&text, at, 1);
    const char *words = pap_arena_printf(arena, "%s", pap_buffer_text(&text));
    pap_buffer_free(&text);
    return words;
}

const char *pap_arm_mean_words(pap_arena *arena, const pap_result *result, size_t index,
                               const char *arm)
{
    const pap_finding *finding = &result->findings[index];
    const pap_formula *formula = result->plan->hypotheses[index].model->formula;
    if (formula && formula->event != PAP_NO_VARIABLE) /* a mean of censored times misleads */
        return "";
    const double mean =
        pap_json_double(json_object_get(json_object_get(finding->details, "arms"), arm), "mean");
    return pap_arena_printf(
        arena, "%s",
        pap_digits(mean, pap_finding_is_ratio(result, index) ? NAN : finding->se).text);
}
