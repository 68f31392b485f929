/* What a hypothesis conditions on must precede the draw, and so differ between the arms only by
 * chance. */
#include "verifier/sample/fit.h"

#include <string.h>

#include "verifier/sample/analysed.h"
#include "verifier/sample/gap.h"

/* Of a category with more levels, only this many of the largest are compared. */
enum { MOST_LEVELS = 20 };

/* The covariates of a comparison that has been made, so that an equal one need not be. */
typedef struct compared {
    const double *d;
    const pap_features *covariates;
    const bool *used;
    bool differs;
    struct compared *next;
} compared;

/* The comparisons are gone through twice: to count them, and then to make them. */
typedef struct {
    const char *data;
    pap_check *check;
    bool counting;
    double tries;
    compared *done;
    pap_names named;
    pap_arena arena;
} findings;

static bool judge(const pap_two_arms *two, const char *kind, const char *name, findings *found)
{
    const pap_gap gap = pap_gap_measure(two, PAP_REMARKABLE / found->tries);
    const double chance = gap.chance * found->tries;
    if (!(chance < PAP_REMARKABLE))
        return false;
    const char *what = pap_arena_printf(&found->arena, "%s \"%s\"", kind, name);
    const char *key = pap_arena_printf(&found->arena, "%d %s", chance < PAP_IMPLAUSIBLE, what);
    if (pap_names_has(&found->named, key))
        return true;
    pap_names_add(&found->arena, &found->named, key);
    pap_check_say(found->check, chance < PAP_IMPLAUSIBLE ? PAP_CHECK_UNPROVEN : PAP_CHECK_NOTE,
                  "In %s, the arms differ in %s by %.2f standard deviations, which the design does "
                  "with a chance below %.1g. If it was measured after treatment, it biases the "
                  "estimate. If it marks another arm, use a contrast. Otherwise the draw had other "
                  "blocks or clusters, or units were lost.",
                  found->data, what, gap.width, fmax(chance, 1e-30));
    return true;
}

/* For each level of a category, whether it is compared. */
static const bool *largest_levels(pap_arena *arena, const pap_feature *feature,
                                  const pap_two_arms *two)
{
    bool *chosen = PAP_NEW(arena, bool, feature->levels);
    size_t *sizes = PAP_NEW(arena, size_t, feature->levels);
    for (size_t i = 0; i < two->count; i++)
        sizes[pap_feature_level(feature, two->rows[i])]++;
    for (size_t k = 0; k < MOST_LEVELS; k++) {
        uint32_t largest = 0;
        for (uint32_t level = 1; level < feature->levels; level++)
            largest = sizes[level] > sizes[largest] ? level : largest;
        chosen[largest] = true;
        sizes[largest] = 0;
    }
    chosen[feature->levels - 1] |= feature->levels > feature->label_count;
    return chosen;
}

static bool judge_features(pap_arena *scratch, const pap_two_arms *two,
                           const pap_features *features, const char *kind, findings *found)
{
    bool differs = false;
    for (const pap_feature *f = features->items; f < features->items + features->count; f++) {
        const bool many = f->levels > MOST_LEVELS;
        if (found->counting) {
            found->tries += many ? MOST_LEVELS + 1 : f->levels;
            continue;
        }
        const bool *chosen = many ? largest_levels(scratch, f, two) : NULL;
        for (pap_term term = {f, 0}; term.level < f->levels; term.level++)
            if (!chosen || chosen[term.level]) {
                pap_term_gather(&term, two->rows, two->count, two->values, 1);
                differs = judge(two, kind, pap_term_name(scratch, &term), found) || differs;
            }
    }
    return differs;
}

/* As the inverse of each arm's share is. Such weights select nobody. */
static bool follow_design(pap_arena *scratch, const pap_analysed *a)
{
    const pap_layout *layout = &a->frame->layout;
    double *first = PAP_NEW(scratch, double, 2 * layout->blocks);
    size_t cells = 0, rows = 0;
    for (size_t row = 0; row < layout->rows; row++) {
        if (!a->used[row])
            continue;
        double *own = &first[2 * layout->block[row] + (a->d[row] != 0)];
        if (*own != 0 && *own != a->weights[row])
            return false;
        cells += *own == 0;
        rows++;
        *own = a->weights[row];
    }
    return cells < rows;
}

static bool judge_weights(pap_arena *scratch, const pap_analysed *a, const pap_two_arms *two,
                          findings *found)
{
    found->tries += found->counting;
    if (found->counting || follow_design(scratch, a))
        return false;
    for (size_t i = 0; i < two->count; i++)
        two->values[i] = a->weights[two->rows[i]];
    return judge(two, "the weights of", a->hypothesis->id, found);
}

/* On the rows that it is chosen from. Those that lack its column are attrition. */
static bool judge_subgroup(pap_arena *scratch, const pap_analysed *a, findings *found)
{
    const pap_layout *layout = &a->frame->layout;
    found->tries += found->counting;
    if (found->counting)
        return false;
    bool *known = PAP_NEW(scratch, bool, layout->rows);
    for (size_t row = 0; row < layout->rows; row++)
        known[row] = (a->inside[row] || !a->meant[row]) && !(a->y && isnan(a->y[row]));
    const pap_two_arms two = pap_two_arms_take(scratch, layout, a->d, known);
    for (size_t i = 0; i < two.count; i++)
        two.values[i] = a->inside[two.rows[i]];
    return judge(&two, "the subgroup of", a->hypothesis->id, found);
}

static const compared *find_done(const pap_analysed *a, const findings *found)
{
    const compared *done = found->done;
    while (done && !(done->d == a->d && done->covariates == a->covariates &&
                     memcmp(done->used, a->used, a->frame->layout.rows) == 0))
        done = done->next;
    return done;
}

static void keep_done(const pap_analysed *a, bool differs, findings *found)
{
    const size_t rows = a->frame->layout.rows;
    compared *done = PAP_NEW(&found->arena, compared, 1);
    *done =
        (compared){a->d, a->covariates, memcpy(PAP_NEW(&found->arena, bool, rows), a->used, rows),
                   differs, found->done};
    found->done = done;
}

static bool judge_comparison(pap_arena *scratch, const pap_analysed *a, findings *found)
{
    const compared *done = find_done(a, found);
    const bool fresh = !done && a->covariates->count;
    const pap_two_arms two = !found->counting && (fresh || a->effects->count || a->weights)
                                 ? pap_two_arms_take(scratch, &a->frame->layout, a->d, a->used)
                                 : (pap_two_arms){0};
    bool differs =
        done ? done->differs : judge_features(scratch, &two, a->covariates, "the covariate", found);
    /* A model's arms and controls last only as long as `scratch`. */
    if (fresh && a->hypothesis->kind == PAP_HYPOTHESIS_EFFECT)
        keep_done(a, differs, found);
    differs = judge_features(scratch, &two, a->effects, "the fixed effect", found) || differs;
    differs = (a->weights && judge_weights(scratch, a, &two, found)) || differs;
    return (a->inside && judge_subgroup(scratch, a, found)) || differs;
}

static void judge_all(const pap_frame *frame, findings *found, bool *differs)
{
    found->done = NULL;
    for (size_t i = 0; i < frame->plan->hypothesis_count; i++) {
        pap_arena scratch = {0};
        pap_analysed *all;
        for (size_t k = pap_analysed_of(&scratch, frame, i, &all); k-- > 0;)
            if (all[k].binary && judge_comparison(&scratch, &all[k], found) && differs)
                differs[i] = true;
        pap_arena_free(&scratch);
    }
}

void pap_fit_balance(const pap_frame *frame, const char *data, pap_check *check, bool *differs)
{
    if (frame->plan->design.type == PAP_OBSERVATIONAL)
        return;
    findings found = {.data = data, .check = check, .counting = true};
    judge_all(frame, &found, NULL);
    found.counting = false;
    if (found.tries > 0)
        judge_all(frame, &found, differs);
    pap_arena_free(&found.arena);
}
