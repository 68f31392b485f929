#include "estimators/models/terms/names.h"

#include <string.h>

#include "estimators/models/formula/groups.h"

bool pap_leaf_is_intercept(const pap_term_leaf *leaf)
{
    return leaf->name.count == 1 && !leaf->name.parts[0].level &&
           strcmp(leaf->name.parts[0].variable, "intercept") == 0;
}

/* Whether the term has just the leaf's variables, in any order. */
static bool names_term(const pap_formula *formula, const pap_interaction *term,
                       const pap_coefficient_name *name, size_t *variables)
{
    pap_interaction found = {0};
    for (size_t k = 0; term->count == name->count && k < name->count; k++)
        for (size_t i = 0; found.count == k && i < term->count; i++)
            if (!pap_interaction_has(&found, term->variables[i]) &&
                pap_variable_named(formula->variables[term->variables[i]].name,
                                   name->parts[k].variable))
                variables[k] = found.variables[found.count++] = term->variables[i];
    return found.count == name->count;
}

const pap_interaction *pap_formula_term_of(const pap_formula *formula, const pap_term_leaf *leaf,
                                           size_t variables[PAP_MAX_INTERACTION])
{
    const pap_term_list *const lists[] = {&formula->regressors, &formula->instrumented};
    for (size_t l = 0; l < PAP_COUNT(lists); l++)
        for (size_t t = 0; t < lists[l]->count; t++)
            if (names_term(formula, &lists[l]->terms[t], &leaf->name, variables))
                return &lists[l]->terms[t];
    return NULL;
}

/* For a category's own name, one of its levels. */
static const char *nearest_name(pap_arena *arena, const pap_names *right, const char *wrong)
{
    const char *opening = pap_arena_printf(arena, "%s[", wrong);
    for (size_t i = 0; i < right->count; i++)
        if (strncmp(right->items[i], opening, strlen(opening)) == 0)
            return right->items[i];
    return pap_names_nearest(right, wrong);
}

static pap_status refuse(pap_arena *arena, const pap_term_leaf *leaf, pap_names right,
                         const char *why, pap_error *err)
{
    enum { MOST_LISTED = 30 };
    const char *wrong = pap_coefficient_text(arena, &leaf->name);
    const char *nearest = nearest_name(arena, &right, wrong);
    const bool cut = right.count > MOST_LISTED;
    right.count = cut ? MOST_LISTED : right.count;
    return pap_fail(err, PAP_EINPUT, "%s has no coefficient %s%s. %s%s%sIts coefficients are: %s%s",
                    leaf->model->id ? pap_arena_printf(arena, "the model \"%s\"", leaf->model->id)
                                    : "the model",
                    wrong, why, nearest ? "Did you mean " : "", nearest ? nearest : "",
                    nearest ? "? " : "", right.count ? pap_names_join(arena, &right) : "none",
                    cut ? ", and more" : "");
}

static pap_names formula_names(pap_arena *arena, const pap_model *model)
{
    const pap_formula *formula = model->formula;
    const json_t *references = json_object_get(model->options, "reference");
    const pap_term_list *const lists[] = {&formula->regressors, &formula->instrumented};
    pap_names names = {0};
    if (formula->regressors.intercept && !formula->effect_count &&
        formula->event == PAP_NO_VARIABLE)
        pap_names_add(arena, &names, "intercept");
    for (size_t l = 0; l < PAP_COUNT(lists); l++)
        for (const pap_interaction *term = lists[l]->terms;
             term < lists[l]->terms + lists[l]->count; term++) {
            pap_name_part parts[PAP_MAX_INTERACTION];
            for (size_t i = 0; i < term->count; i++) {
                const pap_variable *variable = &formula->variables[term->variables[i]];
                const bool category =
                    variable->factor || json_object_get(references, variable->name);
                parts[i] = (pap_name_part){variable->name, category ? "LEVEL" : NULL};
            }
            pap_names_add(arena, &names,
                          pap_coefficient_text(arena, &(pap_coefficient_name){parts, term->count}));
        }
    return names;
}

/* Arms that the design gives in words can be told from a slip. Numbers cannot, since a file may
 * give them labels. */
static pap_status check_arm(pap_arena *arena, const pap_plan *plan, const pap_term_leaf *leaf,
                            const pap_name_part *part, pap_error *err)
{
    const pap_design *design = pap_design_of(&plan->design, part->variable);
    const char *reference =
        pap_json_text(json_object_get(leaf->model->options, "reference"), part->variable);
    pap_names right = {0};
    double number;
    bool found =
        pap_level_is_any(part->level) || (part->level && pap_label_number(part->level, &number));
    for (size_t a = 0; design && a < design->arm_count; a++) {
        const pap_name_part arm = {part->variable, design->arms[a].label};
        if (pap_label_number(pap_cell_label(arena, arm.level), &number))
            return PAP_OK;
        found = found || (part->level && strcmp(part->level, arm.level) == 0);
        if (!reference || strcmp(reference, arm.level) != 0)
            pap_names_add(arena, &right,
                          pap_coefficient_text(arena, &(pap_coefficient_name){&arm, 1}));
    }
    if (found || !right.count || !part->level)
        return PAP_OK;
    return pap_fail(err, PAP_EINPUT, "the design has no arm \"%s\". Name one of: %s", part->level,
                    pap_names_join(arena, &right));
}

pap_status pap_term_check_backticks(pap_arena *arena, const pap_formula *formula,
                                    const pap_node *node, pap_error *err)
{
    const bool of_a_name = node->count == 1 && node->arguments[0]->kind == PAP_NODE_NAME;
    for (size_t v = 1; of_a_name && v < formula->variable_count; v++) {
        const char *name = formula->variables[v].name;
        if (pap_term_list_has(&formula->regressors, v) &&
            pap_variable_named(name, pap_node_text(arena, node)))
            return pap_node_fail(node, err,
                                 "this is a function of a coefficient. For the coefficient of the "
                                 "regressor %s, put it in backticks: \"`%s`\"",
                                 name, name);
    }
    for (size_t i = 0; i < node->count; i++)
        if (pap_term_check_backticks(arena, formula, node->arguments[i], err) != PAP_OK)
            return PAP_EINPUT;
    return PAP_OK;
}

pap_status pap_leaf_check(pap_arena *arena, const pap_plan *plan, const pap_term_leaf *leaf,
                          pap_error *err)
{
    const pap_formula *formula = leaf->model->formula;
    size_t variables[PAP_MAX_INTERACTION];
    if (!pap_formula_term_of(formula, leaf, variables)) {
        const pap_names right = formula_names(arena, leaf->model);
        return pap_leaf_is_intercept(leaf) && pap_names_has(&right, "intercept")
                   ? PAP_OK
                   : refuse(arena, leaf, right, "", err);
    }
    for (size_t k = 0; k < leaf->name.count; k++) {
        const pap_name_part *part = &leaf->name.parts[k];
        const pap_variable *variable = &formula->variables[variables[k]];
        const char *reference =
            pap_json_text(json_object_get(leaf->model->options, "reference"), part->variable);
        bool twice = false; /* as a number too */
        for (size_t v = 1; v < formula->variable_count; v++)
            twice = twice ||
                    (v != variables[k] && strcmp(formula->variables[v].name, variable->name) == 0);
        if (variable->factor && !part->level && !twice)
            return refuse(arena, leaf, formula_names(arena, leaf->model),
                          ": a category has one for each level, in square brackets", err);
        if (reference && part->level && strcmp(reference, part->level) == 0 &&
            leaf->name.count == 1 && formula->regressors.intercept)
            return refuse(arena, leaf, formula_names(arena, leaf->model),
                          ": that level is the reference, with which the others are compared", err);
        if (check_arm(arena, plan, leaf, part, err) != PAP_OK)
            return PAP_EINPUT;
    }
    return PAP_OK;
}

/* The sample's category that a part of a name is a level of, or NULL. */
static const pap_values *category_of(const pap_model_fit *fit, const pap_name_part *part)
{
    const pap_model_sample *sample = fit->job->sample;
    const pap_formula *formula = sample->model->formula;
    const bool own_names = pap_model_type_find(sample->model->type)->own_names;
    for (size_t v = 1; formula && part->level && v < formula->variable_count; v++)
        if (!sample->values[v].numbers &&
            (own_names || pap_variable_named(sample->values[v].name, part->variable)))
            return &sample->values[v];
    return NULL;
}

/* Levels as the data spells them: 1 for 1.0, or for the value label "cash". */
static pap_coefficient_name respelt(pap_arena *arena, const pap_model_fit *fit,
                                    const pap_coefficient_name *name)
{
    pap_name_part *parts = PAP_NEW(arena, pap_name_part, name->count);
    for (size_t k = 0; k < name->count; k++) {
        const pap_values *category = category_of(fit, &name->parts[k]);
        parts[k] = name->parts[k];
        if (!category || pap_level_is_any(parts[k].level))
            continue;
        const size_t level = pap_values_find(category, parts[k].level);
        if (level < category->levels.count)
            parts[k].level = category->labels[level];
    }
    return (pap_coefficient_name){parts, name->count};
}

static bool matches(const pap_coefficient_name *name, const pap_coefficient_name *wanted)
{
    size_t found = 0;
    for (const pap_name_part *part = name->parts;
         name->count == wanted->count && part < name->parts + name->count; part++)
        for (const pap_name_part *other = wanted->parts; other < wanted->parts + wanted->count;
             other++)
            if (pap_variable_named(part->variable, other->variable) &&
                (!part->level || !other->level
                     ? part->level == other->level
                     : pap_level_is_any(other->level) || strcmp(part->level, other->level) == 0)) {
                found++;
                break;
            }
    return found == wanted->count;
}

/* Why a name that other rows could have given has no coefficient in these; or NULL. */
static const char *why_absent(pap_arena *arena, const pap_model_fit *fit,
                              const pap_coefficient_name *name)
{
    for (const pap_name_part *part = name->parts; part < name->parts + name->count; part++) {
        const pap_values *category = category_of(fit, part);
        const bool any = pap_level_is_any(part->level);
        if (!category || (!any && pap_column_find(category->column, part->level) == PAP_NO_CODE))
            continue;
        if (category->levels.count == 1)
            return pap_arena_printf(arena, "\"%s\" has one value in the model's rows",
                                    category->name);
        if (!any && pap_values_find(category, part->level) == category->levels.count)
            return pap_arena_printf(arena, "none of the model's rows has \"%s\" as its \"%s\"",
                                    part->level, category->name);
    }
    return NULL;
}

static const char *why_wrong(const pap_model_fit *fit, const pap_coefficient_name *name)
{
    for (const pap_name_part *part = name->parts; part < name->parts + name->count; part++) {
        const pap_values *category = category_of(fit, part);
        if (category && pap_values_find(category, part->level) == category->reference)
            return ": that level is the one left out, which \"reference\" can change";
        if (part->level && !category && fit->matrix)
            return ": numbers have levels only inside factor()";
    }
    return "";
}

pap_status pap_fit_find(pap_arena *arena, const pap_model_fit *fit, const pap_term_leaf *leaf,
                        pap_named *out, pap_error *err)
{
    const pap_coefficient_name wanted = respelt(arena, fit, &leaf->name);
    *out = (pap_named){.positions = PAP_NEW(arena, size_t, leaf->has_wildcard ? fit->count : 1)};
    for (size_t j = 0; j < fit->count && (leaf->has_wildcard || !out->count); j++) {
        const pap_coefficient *coefficient = &fit->coefficients[j];
        if (!matches(&coefficient->name, &wanted))
            continue;
        if (coefficient->cause)
            out->cause = pap_arena_printf(arena, "%s has no estimate: %s",
                                          pap_coefficient_text(arena, &coefficient->name),
                                          coefficient->cause);
        else
            out->positions[out->count++] = j;
    }
    out->cause = out->count ? NULL : out->cause ? out->cause : why_absent(arena, fit, &wanted);
    if (out->count || out->cause)
        return PAP_OK;
    pap_names right = {0};
    for (size_t j = 0; j < fit->count; j++)
        pap_names_add(arena, &right, pap_coefficient_text(arena, &fit->coefficients[j].name));
    return refuse(arena, leaf, right, why_wrong(fit, &wanted), err);
}
