#include "report/plan/words.h"

#include <string.h>

#include "mechanism/analysis/analysis.h"
#include "report/digits.h"
#include "report/plan/settings.h"

static const char *adopt(pap_arena *arena, pap_buffer *text)
{
    const char *copy = pap_arena_printf(arena, "%s", pap_buffer_text(text));
    pap_buffer_free(text);
    return copy;
}

static const char *spaced(pap_arena *arena, const char *key)
{
    char *words = pap_arena_printf(arena, "%s", key);
    for (char *gap = words; (gap = strchr(gap, '_'));)
        *gap = ' ';
    return words;
}

static const char *member_words(pap_arena *arena, const json_t *value, size_t most)
{
    const char *words = pap_value_words(arena, value, most);
    return json_object_size(value) || json_array_size(value) > 1
               ? pap_arena_printf(arena, "(%s)", words)
               : words;
}

const char *pap_value_words(pap_arena *arena, const json_t *value, size_t most)
{
    if (json_is_string(value))
        return json_string_value(value);
    if (json_is_boolean(value))
        return json_is_true(value) ? "yes" : "no";
    if (json_is_number(value)) {
        const pap_numeral exact = pap_number_text(json_number_value(value));
        const bool brief = strlen(exact.text) <= 6 || json_is_integer(value);
        return pap_arena_printf(arena, "%s",
                                brief ? exact.text : pap_digits(json_number_value(value), 0).text);
    }
    const size_t count = json_array_size(value) + json_object_size(value);
    void *at = json_object_iter((json_t *)value);
    pap_buffer text = {0};
    for (size_t i = 0; i < count && i < most; i++) {
        if (at)
            pap_buffer_item(&text, ", ", "%s %s", spaced(arena, json_object_iter_key(at)),
                            member_words(arena, json_object_iter_value(at), most));
        else
            pap_buffer_item(&text, ", ", "%s", member_words(arena, json_array_get(value, i), most));
        at = json_object_iter_next((json_t *)value, at);
    }
    if (count > most)
        pap_buffer_printf(&text, " and %zu more", count - most);
    return count ? adopt(arena, &text) : "none";
}

const char *pap_design_words(pap_arena *arena, const pap_plan *plan)
{
    static const char *const types[] = {[PAP_COMPLETE] = "A trial with a fixed number in each arm",
                                        [PAP_BERNOULLI] = "A trial with independent draws",
                                        [PAP_OBSERVATIONAL] = "An observational study"};
    const pap_design *design = &plan->design;
    pap_buffer text = {0};
    pap_buffer_puts(&text, types[design->type]);
    if (plan->treatment)
        pap_buffer_printf(&text, " of \"%s\"", plan->treatment);
    if (design->cluster)
        pap_buffer_printf(&text, ", in clusters of \"%s\"", design->cluster);
    if (design->block)
        pap_buffer_printf(&text, ", within blocks of \"%s\"", design->block);
    for (size_t i = 0; i < design->arm_count; i++)
        pap_buffer_printf(&text, "%s%.3g%% to %s", i ? ", " : ": ", 100 * design->arms[i].share,
                          design->arms[i].label);
    pap_buffer_puts(&text, ".");
    return adopt(arena, &text);
}

const char *pap_folds_words(pap_arena *arena, const pap_plan *plan)
{
    const pap_fold_spec *folds = &plan->folds;
    if (!folds->count)
        return folds->by_block ? "One block is left out at a time."
                               : "One cluster or unit is left out at a time.";
    if (folds->file)
        return pap_arena_printf(arena, "%zu folds are fixed in %s.", folds->count, folds->file);
    return pap_arena_printf(arena, "%zu folds are drawn once the units are logged%s.", folds->count,
                            folds->by_block ? ", with blocks kept whole" : "");
}

static void add_values(const pap_names *values, pap_buffer *text)
{
    for (size_t i = 0; i < values->count; i++)
        pap_buffer_printf(text, "%s%s", i ? " or " : "", values->items[i]);
}

static void add_condition(const pap_condition *condition, pap_buffer *text)
{
    pap_buffer_printf(text, "%s is ", condition->column);
    if (condition->equals.count)
        add_values(&condition->equals, text);
    else if (isinf(condition->max))
        pap_buffer_printf(text, "at least %s", pap_number_text(condition->min).text);
    else if (isinf(condition->min))
        pap_buffer_printf(text, "at most %s", pap_number_text(condition->max).text);
    else
        pap_buffer_printf(text, "from %s to %s", pap_number_text(condition->min).text,
                          pap_number_text(condition->max).text);
}

static void add_parts(const pap_plan *plan, const pap_hypothesis *h, pap_buffer *text)
{
    for (size_t i = 0; i < h->part_count; i++) {
        const double weight = h->parts[i].weight;
        if (h->kind == PAP_HYPOTHESIS_ADAPTIVE)
            pap_buffer_puts(text, i == 0 ? "" : i == 1 ? ", adapted towards " : " and ");
        else
            pap_buffer_puts(text, weight < 0 ? (i ? " - " : "-") : i ? " + " : "");
        if (h->kind == PAP_HYPOTHESIS_COMBINATION && fabs(weight) != 1)
            pap_buffer_printf(text, "%s x ", pap_number_text(fabs(weight)).text);
        pap_buffer_puts(text, plan->hypotheses[h->parts[i].hypothesis].id);
    }
}

const char *pap_outcome_words(pap_arena *arena, const pap_hypothesis *h)
{
    const char *formula = pap_json_text(h->model->options, "formula");
    const char *outcome = pap_json_text(h->model->options, "outcome");
    if (h->kind == PAP_HYPOTHESIS_EFFECT)
        return h->model->outcome;
    if (h->kind != PAP_HYPOTHESIS_TERM || h->term.model_count > 1 || (!formula && !outcome))
        return h->id;
    if (outcome)
        return outcome;
    size_t length = strcspn(formula, "~");
    while (length && formula[length - 1] == ' ')
        length--;
    return pap_arena_printf(arena, "%.*s", (int)length, formula);
}

static const char *contrast_words(pap_arena *arena, const pap_hypothesis *h, const char *against)
{
    pap_buffer text = {0};
    add_values(&h->treated, &text);
    pap_buffer_printf(&text, " %s ", against);
    add_values(&h->control, &text);
    return adopt(arena, &text);
}

static const char *model_term_words(pap_arena *arena, const pap_hypothesis *h)
{
    const pap_model_term *term = &h->term;
    if (term->kind == PAP_TERM_AVERAGE)
        return pap_arena_printf(arena, "%s %s vs %s, %s", term->column, term->values[0],
                                term->values[1],
                                term->ratio ? "ratio of means" : "difference in means");
    if (term->kind == PAP_TERM_JOINT)
        return pap_arena_printf(arena, "jointly %s",
                                pap_exact_words(arena, json_object_get(h->json, "terms")));
    return term->kind == PAP_TERM_TEST ? pap_arena_printf(arena, "%s test", h->model->type)
                                       : pap_exact_words(arena, json_object_get(h->json, "term"));
}

const char *pap_term_words(pap_arena *arena, const pap_plan *plan, const pap_hypothesis *h)
{
    const char *endogenous = pap_json_text(h->model->options, "endogenous");
    if (h->kind == PAP_HYPOTHESIS_TERM)
        return h->term.kind == PAP_TERM_SINGLE ? model_term_words(arena, h)
                                               : pap_key_words(arena, model_term_words(arena, h));
    if (h->kind != PAP_HYPOTHESIS_EFFECT)
        return h->part_count ? pap_estimand_words(arena, plan, h) : "Analysed by hand";
    if (endogenous)
        return pap_key_words(arena, endogenous);
    if (h->has_contrast)
        return pap_key_words(arena, contrast_words(arena, h, "vs"));
    const bool named = !plan->treatment || strcmp(h->treatment, plan->treatment) != 0 ||
                       plan->design.type == PAP_OBSERVATIONAL;
    return named ? pap_key_words(arena, h->treatment) : "Treatment";
}

const char *pap_subgroup_words(pap_arena *arena, const pap_hypothesis *h)
{
    const char *expression =
        pap_json_text(h->kind == PAP_HYPOTHESIS_TERM ? h->model->options : h->json, "where");
    if (expression)
        return expression;
    pap_buffer text = {0};
    for (size_t i = 0; i < h->model->where_count; i++) {
        pap_buffer_puts(&text, i ? " and " : "");
        add_condition(&h->model->where[i], &text);
    }
    return adopt(arena, &text);
}

const char *pap_estimand_words(pap_arena *arena, const pap_plan *plan, const pap_hypothesis *h)
{
    if (h->kind == PAP_HYPOTHESIS_MANUAL)
        return pap_json_text(h->model->options, "text");
    const char *subgroup = pap_subgroup_words(arena, h);
    pap_buffer text = {0};
    add_parts(plan, h, &text);
    if (pap_hypothesis_reads_data(h))
        pap_buffer_puts(&text, pap_outcome_words(arena, h));
    if (h->kind == PAP_HYPOTHESIS_TERM)
        pap_buffer_printf(&text, ": %s", model_term_words(arena, h));
    else if (*h->treatment && (!plan->treatment || strcmp(h->treatment, plan->treatment) != 0))
        pap_buffer_printf(&text, " by %s", h->treatment);
    if (h->has_contrast && h->kind != PAP_HYPOTHESIS_TERM)
        pap_buffer_printf(&text, ", %s", contrast_words(arena, h, "against"));
    if (*subgroup)
        pap_buffer_printf(&text, ", where %s", subgroup);
    return adopt(arena, &text);
}

bool pap_hypothesis_is_usual(const pap_hypothesis *hypothesis)
{
    return hypothesis->alternative == PAP_TWO_SIDED && hypothesis->null == 0;
}

const char *pap_alternative_words(pap_arena *arena, const pap_hypothesis *hypothesis)
{
    const json_t *given = json_object_get(hypothesis->json, "null");
    const char *null = given                           ? pap_exact_words(arena, given)
                       : hypothesis->term.exponentiate ? "1"
                                                       : "0";
    if (json_is_array(given))
        return pap_arena_printf(arena, "equivalence, within [%s]", null);
    if (hypothesis->alternative == PAP_TWO_SIDED)
        return hypothesis->null == 0 ? "two-sided"
                                     : pap_arena_printf(arena, "two-sided, against %s", null);
    return pap_arena_printf(arena, "one-sided, %s %s",
                            hypothesis->alternative == PAP_GREATER ? "above" : "below", null);
}

const char *pap_method_words(pap_arena *arena, const pap_hypothesis *hypothesis)
{
    const char *learner =
        pap_json_text(json_object_get(hypothesis->model->options, "learner"), "type");
    if (hypothesis->kind == PAP_HYPOTHESIS_COMBINATION)
        return "combine";
    return learner ? pap_arena_printf(arena, "%s with %s", hypothesis->model->type, learner)
                   : hypothesis->model->type;
}

static bool same_promise(const pap_promise *a, const pap_promise *b)
{
    return a && b && pap_promise_equal(a, b);
}

pap_names pap_promises_words(pap_arena *arena, const pap_plan *plan,
                             const pap_promise *const *promises)
{
    pap_names sentences = {0};
    bool *told = PAP_NEW(arena, bool, plan->hypothesis_count);
    for (size_t i = 0; i < plan->hypothesis_count; i++) {
        if (told[i] || !promises[i])
            continue;
        pap_buffer ids = {0};
        for (size_t j = i; j < plan->hypothesis_count; j++)
            if (same_promise(promises[i], promises[j])) {
                pap_buffer_item(&ids, ", ", "%s", plan->hypotheses[j].id);
                told[j] = true;
            }
        pap_names_add(arena, &sentences,
                      pap_arena_printf(arena, "%s (%s): %s", pap_guarantees[promises[i]->guarantee],
                                       adopt(arena, &ids), pap_promise_text(arena, promises[i])));
    }
    return sentences;
}
