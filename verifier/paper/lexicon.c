#include "verifier/paper/lexicon.h"

#include <string.h>

#include "verifier/paper/stems.h"

enum { BY_COLUMN, BY_COLUMN_LABEL, BY_LABEL, BY_DESCRIPTION, BY_ID, BY_MODEL };

const pap_plan_word *pap_lexicon_find(const pap_lexicon *lexicon, const char *stem)
{
    const json_t *place = json_object_get(lexicon->index, stem);
    return place ? (const pap_plan_word *)lexicon->words.data + json_integer_value(place) : NULL;
}

static pap_plan_word *word_for(pap_lexicon *lexicon, const char *stem)
{
    if (!pap_lexicon_find(lexicon, stem)) {
        const pap_plan_word word = {
            .uses = PAP_NEW(lexicon->arena, uint16_t, lexicon->plan->hypothesis_count)};
        json_object_set_new_nocheck(lexicon->index, stem,
                                    json_integer((json_int_t)(lexicon->words.size / sizeof word)));
        pap_buffer_add(&lexicon->words, &word, sizeof word);
    }
    return (pap_plan_word *)pap_lexicon_find(lexicon, stem);
}

void pap_lexicon_add_treatment(pap_lexicon *lexicon, const char *text, bool arm)
{
    const pap_names stems = pap_stems_of(lexicon->arena, text ? text : "");
    for (size_t i = 0; i < stems.count; i++) {
        /* An arm that is coded as a number has no name. */
        if (strspn(stems.items[i], "0123456789") == strlen(stems.items[i]))
            continue;
        pap_plan_word *word = word_for(lexicon, stems.items[i]);
        word->is_treatment = true;
        word->is_arm |= arm;
    }
}

typedef struct {
    pap_lexicon *lexicon;
    const json_t *labels;
    size_t index;
} gathering;

static void add_words(const gathering *job, const char *text, unsigned use)
{
    const pap_names stems = pap_stems_of(job->lexicon->arena, text ? text : "");
    for (size_t i = 0; i < stems.count; i++)
        word_for(job->lexicon, stems.items[i])->uses[job->index] |= (uint16_t)use;
}

static void add_arm(const gathering *job, const char *text, bool arm)
{
    if (!text || strspn(text, "0123456789") == strlen(text))
        return;
    pap_lexicon_add_treatment(job->lexicon, text, arm);
    add_words(job, text, PAP_WORD_ARM);
}

/* A name leaves out the words that say whose outcome it is, and of which arm. */
static void add_name(const gathering *job, const char *text, unsigned name)
{
    const pap_names stems = pap_stems_of(job->lexicon->arena, text ? text : "");
    for (size_t i = 0; i < stems.count; i++) {
        uint16_t *use = &word_for(job->lexicon, stems.items[i])->uses[job->index];
        if (name != BY_COLUMN && *use & (PAP_WORD_ARM | PAP_WORD_SUBGROUP))
            continue;
        *use |= (uint16_t)(1U << name);
        job->lexicon->hypotheses[job->index].sizes[name]++;
    }
}

/* Where the first of these marks stands in the text; or its end. */
static const char *first_of(const char *text, const char *const *marks)
{
    const char *first = text + strlen(text);
    for (; *marks; marks++) {
        const char *at = strstr(text, *marks);
        first = at && at < first ? at : first;
    }
    return first;
}

/* Reads "Effect of ARM on OUTCOME at six months among SUBGROUP", or any part of that. */
static void add_phrase(const gathering *job, const char *text, unsigned name)
{
    pap_arena *arena = job->lexicon->arena;
    if (!text)
        return;
    const char *of =
        first_of(text, PAP_CHOICES("ffect of ", "ffects of ", "mpact of ", "mpacts of "));
    const char *on = strstr(of, " on ");
    if (on) {
        of = strstr(of, "of ");
        add_arm(job, pap_arena_printf(arena, "%.*s", (int)(on - of), of), false);
        text = on;
    }
    const char *tail = first_of(text, PAP_CHOICES(" at ", " after ", " among ", " in ", " for ",
                                                  " by ", " over ", ",", "(", ":", ";", ". "));
    if (job->lexicon->hypotheses[job->index].has_subgroup)
        add_words(job, first_of(tail, PAP_CHOICES(" among ", " in ", " for ", ",")),
                  PAP_WORD_SUBGROUP);
    add_words(job, tail, PAP_WORD_OTHER);
    add_name(job, pap_arena_printf(arena, "%.*s", (int)(tail - text), text), name);
}

static void add_subgroup(const gathering *job, const pap_hypothesis *h)
{
    const pap_model *model = h->model;
    const char *expression = pap_json_text(model->options, "where");
    expression = expression ? expression : pap_json_text(h->json, "where");
    job->lexicon->hypotheses[job->index].has_subgroup = expression || model->where_count;
    add_words(job, expression, PAP_WORD_SUBGROUP);
    for (const pap_condition *c = model->where; c < model->where + model->where_count; c++) {
        /* Those for whom "female" is 0 are not named by that word. */
        if (c->equals.count == 1 && strcmp(c->equals.items[0], "0") == 0)
            continue;
        add_words(job, c->column, PAP_WORD_SUBGROUP);
        add_words(job, pap_json_text(job->labels, c->column), PAP_WORD_SUBGROUP);
        for (size_t i = 0; i < c->equals.count; i++)
            if (strspn(c->equals.items[i], "0123456789") < strlen(c->equals.items[i]))
                add_words(job, c->equals.items[i], PAP_WORD_SUBGROUP);
    }
}

/* What an interaction multiplies the treatment by is a control on a row of its own. */
static void add_term(const gathering *job, const char *term)
{
    if (term && strpbrk(term, ":$"))
        add_words(job, term, PAP_WORD_OTHER);
    else
        add_arm(job, term, false);
}

static void add_arms(const gathering *job, const pap_hypothesis *h)
{
    const json_t *terms = json_object_get(h->json, "terms");
    const json_t *contrast = json_object_get(json_object_get(h->json, "average"), "contrast");
    add_arm(job, h->treatment, false);
    add_arm(job, h->treatment ? pap_json_text(job->labels, h->treatment) : NULL, false);
    for (size_t i = 0; h->has_contrast && i < h->treated.count; i++)
        add_arm(job, h->treated.items[i], true);
    add_arm(job, json_string_value(json_array_get(contrast, 0)), true);
    add_term(job, pap_json_text(h->json, "term"));
    for (size_t i = 0; i < json_array_size(terms); i++)
        add_term(job, json_string_value(json_array_get(terms, i)));
}

static const char *outcome_of(pap_arena *arena, const pap_model *model)
{
    const char *formula = pap_json_text(model->options, "formula");
    if (model->outcome || !formula)
        return model->outcome ? model->outcome : pap_json_text(model->options, "outcome");
    int size = (int)strcspn(formula, "~");
    while (size && formula[size - 1] == ' ')
        size--;
    return pap_arena_printf(arena, "%.*s", size, formula);
}

static void add_hypothesis(const gathering *job, const pap_hypothesis *h)
{
    const char *outcome = outcome_of(job->lexicon->arena, h->model);
    add_arms(job, h);
    add_subgroup(job, h);
    add_phrase(job, pap_json_text(h->json, "description"), BY_DESCRIPTION);
    add_phrase(job, pap_json_text(h->json, "label"), BY_LABEL);
    add_phrase(job, outcome ? pap_json_text(job->labels, outcome) : NULL, BY_COLUMN_LABEL);
    add_phrase(job, pap_json_text(h->model->options, "label"), BY_MODEL);
    add_name(job, outcome, BY_COLUMN);
    add_name(job, h->id, BY_ID);
}

static bool is_control(const pap_plan *plan, const char *label)
{
    for (size_t i = 0; i < plan->hypothesis_count; i++)
        if (pap_names_has(&plan->hypotheses[i].control, label))
            return true;
    return false;
}

pap_lexicon pap_lexicon_of(pap_arena *arena, const pap_plan *plan, const json_t *labels)
{
    pap_lexicon lexicon = {arena, plan, .index = json_object(),
                           .hypotheses =
                               PAP_NEW(arena, pap_hypothesis_words, plan->hypothesis_count)};
    pap_lexicon_add_treatment(
        &lexicon, "treatment treated intervention assigned offered programme itt ate tot", false);
    pap_lexicon_add_treatment(&lexicon, plan->treatment, false);
    for (size_t i = 0; i < plan->design.arm_count; i++)
        if (!is_control(plan, plan->design.arms[i].label))
            pap_lexicon_add_treatment(&lexicon, plan->design.arms[i].label, true);
    for (size_t i = 0; i < plan->hypothesis_count; i++)
        add_hypothesis(&(gathering){&lexicon, labels, i}, &plan->hypotheses[i]);
    return lexicon;
}

void pap_lexicon_free(pap_lexicon *lexicon)
{
    json_decref(lexicon->index);
    pap_buffer_free(&lexicon->words);
}
