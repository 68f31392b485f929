#include "estimators/varying/groups.h"

#include <stdlib.h>

#include "base/sort.h"
#include "estimators/design/order.h"
#include "estimators/numeric/student.h"

typedef struct {
    uint32_t fold, row;
    double predicted;
    uint64_t key;
} ranked_row;

static int by_fold_and_prediction(const void *first, const void *second)
{
    const ranked_row *a = first, *b = second;
    if (a->fold != b->fold)
        return a->fold < b->fold ? -1 : 1;
    if (a->predicted != b->predicted)
        return a->predicted < b->predicted ? -1 : 1;
    return (a->key > b->key) - (a->key < b->key);
}

uint32_t *pap_effect_groups(pap_model_fit *fit, const pap_effect_scores *scores,
                            const double *predicted, size_t groups)
{
    const pap_layout *layout = &scores->job.frame->layout;
    const size_t count = scores->later_count;
    uint64_t *keys = pap_draw_keys(
        &(pap_labelling){&fit->job->fold_seed, "fold", layout->cluster_labels, layout->clusters},
        scores->job.services->pool);
    ranked_row *ranked = pap_alloc(count, sizeof *ranked);
    for (size_t i = 0; i < count; i++) {
        const uint32_t row = scores->later[i];
        ranked[i] = (ranked_row){scores->job.folds->of_row[row], row, predicted[row],
                                 keys[layout->cluster[row]]};
    }
    pap_sort(ranked, count, sizeof *ranked, by_fold_and_prediction);
    uint32_t *group = PAP_NEW(&fit->arena, uint32_t, layout->rows);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && ranked[end].fold == ranked[first].fold)
            end++;
        for (size_t i = first; i < end; i++)
            group[ranked[i].row] = (uint32_t)((uint64_t)(i - first) * groups / (end - first));
    }
    free(ranked);
    free(keys);
    return group;
}

/* "age", "age (missing)" or "city[Lyon]". */
static const char *covariate_name(pap_arena *arena, const pap_term *term)
{
    const pap_feature *feature = term->feature;
    if (feature->kind != PAP_FEATURE_CATEGORY)
        return pap_term_name(arena, term);
    return pap_arena_printf(arena, "%s[%s]", feature->name,
                            term->level < feature->label_count ? feature->labels[term->level]
                                                               : PAP_MISSING_LEVEL);
}

json_t *pap_groups_profile(const pap_effect_scores *scores, const uint32_t *group, size_t groups)
{
    enum { MOST_LEVELS = 100 };
    const pap_features *features = scores->job.view->features;
    json_t *profile = json_object();
    for (const pap_feature *feature = features->items; feature < features->items + features->count;
         feature++) {
        if (feature->levels > MOST_LEVELS)
            continue;
        double sums[MOST_LEVELS][2] = {0}, counts[2] = {0};
        const bool category = feature->kind == PAP_FEATURE_CATEGORY;
        for (const uint32_t *row = scores->later; row < scores->later + scores->later_count;
             row++) {
            const bool top = group[*row] == groups - 1;
            if (group[*row] != 0 && !top)
                continue;
            counts[top]++;
            sums[category ? pap_feature_level(feature, *row) : 0][top] +=
                category ? 1 : pap_feature_value(feature, *row);
        }
        pap_arena arena = {0};
        for (uint32_t level = 0; level < feature->levels; level++)
            json_object_set_new(profile, covariate_name(&arena, &(pap_term){feature, level}),
                                json_pack("{soso}", "bottom",
                                          pap_json_number(sums[level][0] / counts[0]), "top",
                                          pap_json_number(sums[level][1] / counts[1])));
        pap_arena_free(&arena);
    }
    return profile;
}

json_t *pap_groups_plot(const pap_score_regression *means, const pap_layout *layout,
                        const char *outcome)
{
    json_t *x = json_array(), *y = json_array(), *low = json_array(), *high = json_array();
    for (size_t g = 0; g < means->count; g++) {
        const pap_spread spread = pap_score_spread(means, layout, g);
        const double margin =
            spread.df > 0 ? pap_student_critical(0.025, spread.df) * sqrt(spread.variance) : NAN;
        json_array_append_new(x, json_integer((json_int_t)g + 1));
        json_array_append_new(y, pap_json_number(means->estimates[g]));
        json_array_append_new(low, pap_json_number(means->estimates[g] - margin));
        json_array_append_new(high, pap_json_number(means->estimates[g] + margin));
    }
    return json_pack("{ss s{ss sb} s{ss+} s[{ss s[f] sb} {ss so so so so}]}", "title",
                     "Effects by group, with pointwise 95% intervals", "x", "label",
                     "Group, from the least predicted effect to the greatest", "whole", true, "y",
                     "label", "Effect on ", outcome, "series", "mark", "horizontals", "y", 0.0,
                     "guide", true, "mark", "ranges", "x", x, "y", y, "low", low, "high", high);
}
