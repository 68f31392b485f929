/* The comparisons behind a term of typed models: each arm that it is in, against one of them. */
#include "verifier/sample/analysed_term.h"

#include <string.h>

#include "estimators/models/formula/sample.h"

/* The arms in the term, the one that the others are compared with first. */
typedef struct {
    uint32_t *codes;
    size_t count;
} arm_list;

static void add_arm(arm_list *arms, uint32_t code)
{
    for (size_t i = 0; i < arms->count; i++)
        code = arms->codes[i] == code ? PAP_NO_CODE : code;
    if (code != PAP_NO_CODE)
        arms->codes[arms->count++] = code;
}

static uint32_t reference_of(const pap_model_sample *sample, const pap_column *treatment)
{
    const pap_formula *formula = sample->model->formula;
    for (size_t v = 1; formula && v < formula->variable_count; v++) {
        const pap_values *values = &sample->values[v];
        if (!values->numbers && strcmp(values->name, treatment->name) == 0)
            return pap_column_find(treatment, values->labels[values->reference]);
    }
    return 0;
}

static arm_list arms_of(pap_arena *arena, const pap_hypothesis *h, const pap_model_sample *sample,
                        const pap_column *treatment)
{
    const pap_model_term *term = &h->term;
    arm_list arms = {PAP_NEW(arena, uint32_t, treatment->level_count), 0};
    if (term->kind == PAP_TERM_AVERAGE) {
        add_arm(&arms, pap_column_find(treatment, term->values[1]));
        add_arm(&arms, pap_column_find(treatment, term->values[0]));
        return arms;
    }
    const pap_hypothesis *effect = sample->model->effect;
    for (size_t side = 0; effect && side < 2; side++) {
        const pap_names *labels = side ? &effect->treated : &effect->control;
        for (size_t i = 0; i < labels->count; i++)
            add_arm(&arms, pap_column_find(treatment, labels->items[i]));
    }
    if (arms.count > 1)
        return arms;
    add_arm(&arms, reference_of(sample, treatment));
    bool all = false;
    for (const pap_term_leaf *leaf = term->leaves; leaf < term->leaves + term->leaf_count; leaf++)
        for (const pap_name_part *part = leaf->name.parts;
             part < leaf->name.parts + leaf->name.count; part++) {
            if (!part->level || strcmp(part->variable, treatment->name) != 0)
                continue;
            all = all || part->level == pap_any_level;
            add_arm(&arms, pap_column_find(treatment, part->level));
        }
    all = all || arms.count < 2 || pap_json_is(sample->model->options, "contrasts", "sum");
    for (uint32_t code = 0; all && code < treatment->level_count; code++)
        add_arm(&arms, code);
    return arms;
}

/* The treatment as labels, which a model may have read only as numbers. */
static pap_column labelled(pap_arena *arena, const pap_frame *frame, const pap_design *design)
{
    pap_column column = *pap_frame_column(frame, design->treatment);
    if (column.codes)
        return column;
    column.levels = PAP_NEW(arena, const char *, 2);
    column.levels[0] = "0";
    column.levels[1] = "1";
    column.level_count = 2;
    column.codes = PAP_NEW(arena, uint32_t, frame->layout.rows);
    for (size_t row = 0; row < frame->layout.rows; row++)
        column.codes[row] = isnan(column.numbers[row]) ? PAP_NO_CODE : column.numbers[row] > 0;
    return column;
}

static const double *numbers_of(pap_arena *arena, const pap_frame *frame, const pap_node *node)
{
    pap_column column;
    pap_error refused;
    return node && pap_frame_evaluate(frame, node, PAP_WANT_NUMBERS, arena, &column, &refused) ==
                       PAP_OK
               ? column.numbers
               : NULL;
}

/* The columns that a model without a formula adjusts for, or looks for effects by. */
static pap_names listed_by(pap_arena *arena, const pap_model *model)
{
    pap_names listed = {0};
    for (size_t i = 0; model->effect && i < model->effect->model->covariates.count; i++)
        pap_names_add(arena, &listed, model->effect->model->covariates.items[i]);
    for (size_t i = 0; i < model->moderators.count; i++)
        pap_names_add(arena, &listed, model->moderators.items[i]);
    return listed;
}

static const pap_features *controls_of(pap_arena *arena, const pap_model_sample *sample,
                                       bool absorbed)
{
    const pap_formula *formula = sample->model->formula;
    const size_t variables = formula ? formula->variable_count : 0;
    const pap_names listed = absorbed ? (pap_names){0} : listed_by(arena, sample->model);
    const pap_column **columns = PAP_NEW(arena, const pap_column *, variables + listed.count);
    pap_names categories = listed.count ? sample->frame->plan->categorical : (pap_names){0};
    size_t count = 0;
    for (; count < listed.count; count++)
        columns[count] = pap_frame_column(sample->frame, listed.items[count]);
    for (size_t v = 1; v < variables; v++) {
        bool effect = pap_interaction_has(&formula->strata, v);
        for (size_t e = 0; e < formula->effect_count; e++)
            effect = effect || pap_interaction_has(&formula->effects[e].group, v);
        if (formula->variables[v].treatment ||
            !(absorbed ? effect : !effect && pap_term_list_has(&formula->regressors, v)))
            continue;
        pap_column *column = PAP_NEW(arena, pap_column, 1);
        *column = *sample->values[v].column;
        column->name = formula->variables[v].name;
        columns[count++] = column;
        if (!sample->values[v].numbers && column->codes)
            pap_names_add(arena, &categories, column->name);
    }
    pap_features *features = PAP_NEW(arena, pap_features, 1);
    *features = pap_features_build(arena, columns, count, sample->frame->layout.rows, &categories);
    return features;
}

/* All that does not depend on the arms. */
static pap_analysed of_sample(pap_arena *arena, const pap_hypothesis *h,
                              const pap_model_sample *sample)
{
    const pap_frame *frame = sample->frame;
    const pap_model *model = sample->model;
    const pap_formula *formula = model->formula;
    const size_t rows = frame->layout.rows;
    const double *passes = numbers_of(arena, frame, model->filter);
    bool *meant = PAP_NEW(arena, bool, rows), *inside = PAP_NEW(arena, bool, rows);
    for (size_t row = 0; row < rows; row++) {
        meant[row] = !passes || passes[row] != 0;
        inside[row] = passes && passes[row] == 1;
    }
    pap_analysed a = {.frame = frame,
                      .hypothesis = h,
                      .inside = passes ? inside : NULL,
                      .meant = meant,
                      .used = sample->kept,
                      .weights = numbers_of(arena, frame, model->weights),
                      .covariates = controls_of(arena, sample, false),
                      .effects = controls_of(arena, sample, true)};
    if (model->outcome)
        a.y = pap_frame_column(frame, model->outcome)->numbers;
    if (formula && !sample->event)
        a.y = sample->values[0].column->numbers;
    if (formula && formula->instrumented.count == 1 && formula->instrumented.terms->count == 1)
        a.take_up = sample->values[formula->instrumented.terms->variables[0]].column->numbers;
    return a;
}

static pap_analysed between(pap_arena *arena, pap_analysed a, const pap_column *treatment,
                            uint32_t treated, uint32_t control)
{
    const size_t rows = a.frame->layout.rows;
    double *d = PAP_NEW(arena, double, rows);
    bool *meant = PAP_NEW(arena, bool, rows), *used = PAP_NEW(arena, bool, rows);
    for (size_t row = 0; row < rows; row++) {
        const uint32_t code = treatment->codes[row];
        d[row] = code == treated ? 1 : code == control ? 0 : NAN;
        meant[row] = a.meant[row] && !isnan(d[row]);
        used[row] = a.used[row] && meant[row] && !(a.y && isnan(a.y[row]));
    }
    a.d = d;
    a.binary = true;
    a.meant = meant;
    a.used = used;
    if (treatment->level_count > 2)
        a.arms = pap_arena_printf(arena, "%s against %s", treatment->levels[treated],
                                  treatment->levels[control]);
    return a;
}

/* A `where` on the treatment may leave an arm out whole, as a contrast does. */
static void drop_excluded(pap_arena *arena, const pap_model *model, const bool *meant,
                          const pap_column *treatment, size_t rows, arm_list *arms)
{
    pap_names read = {0};
    if (model->filter)
        pap_node_names(arena, model->filter, &read);
    if (!pap_names_has(&read, treatment->name))
        return;
    bool *present = PAP_NEW(arena, bool, treatment->level_count);
    for (size_t row = 0; row < rows; row++)
        if (meant[row] && treatment->codes[row] != PAP_NO_CODE)
            present[treatment->codes[row]] = true;
    arm_list kept = {PAP_NEW(arena, uint32_t, arms->count), 0};
    for (size_t k = 0; k < arms->count; k++)
        add_arm(&kept, present[arms->codes[k]] ? arms->codes[k] : PAP_NO_CODE);
    if (kept.count > 1)
        *arms = kept;
}

static pap_effect_scale scale_of(const pap_hypothesis *h, const pap_analysed *a, size_t arms)
{
    const pap_model_term *term = &h->term;
    bool plain = true; /* in no product with another column */
    for (size_t i = 0; i < term->leaf_count; i++)
        plain = plain && term->leaves[i].name.count == 1;
    const bool own = term->kind == PAP_TERM_AVERAGE ||
                     (term->kind == PAP_TERM_SINGLE && term->leaves->node == term->expressions[0]);
    if (plain && own && arms == 2 && !term->exponentiate && strcmp(h->model->type, "linear") == 0 &&
        (a->take_up || !h->model->formula->instrumented.count))
        return PAP_SCALE_DIFFERENCE;
    return plain && (own || term->kind != PAP_TERM_SINGLE) && h->null == 0 && !h->equivalence
               ? PAP_SCALE_SAME_SIGN
               : PAP_SCALE_OTHER;
}

static void add_model(pap_arena *arena, const pap_frame *frame, const pap_hypothesis *h,
                      const pap_model *model, pap_buffer *out)
{
    pap_model_sample sample;
    pap_error refused; /* the analysis says so */
    if (!frame || pap_model_sample_take(arena, frame, model, &sample, &refused) != PAP_OK ||
        !sample.n)
        return;
    pap_analysed whole = of_sample(arena, h, &sample);
    const pap_design *design =
        *h->treatment ? pap_design_of(&frame->plan->design, h->treatment) : NULL;
    if (!design || !pap_frame_column(frame, design->treatment)) {
        pap_buffer_add(out, &whole, sizeof whole);
        return;
    }
    const pap_column treatment = labelled(arena, frame, design);
    arm_list arms = arms_of(arena, h, &sample, &treatment);
    drop_excluded(arena, model, whole.meant, &treatment, frame->layout.rows, &arms);
    whole.scale = scale_of(h, &whole, arms.count);
    for (size_t k = 1; k < arms.count; k++) {
        const pap_analysed one = between(arena, whole, &treatment, arms.codes[k], arms.codes[0]);
        pap_buffer_add(out, &one, sizeof one);
    }
}

size_t pap_analysed_of_term(pap_arena *arena, const pap_frame *frame, const pap_hypothesis *h,
                            pap_analysed **out)
{
    pap_buffer list = {0};
    for (size_t m = 0; m < h->term.model_count; m++)
        add_model(arena, pap_frame_of(frame, h->term.models[m]->table), h, h->term.models[m],
                  &list);
    const size_t count = list.size / sizeof **out;
    *out = memcpy(PAP_NEW(arena, pap_analysed, count + 1), pap_buffer_text(&list), list.size);
    pap_buffer_free(&list);
    return count;
}
