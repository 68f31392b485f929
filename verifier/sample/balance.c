/* What a hypothesis conditions on must precede the draw, and so differ between the arms only by
 * chance. */
#include "verifier/sample/fit.h"

#include <string.h>

#include "estimators/design/uses.h"
#include "estimators/models/formula/formula.h"
#include "estimators/regression/overlap.h"
#include "mechanism/analysis/models.h"
#include "verifier/sample/analysed.h"
#include "verifier/sample/gap.h"

/* Of a category with more levels, only this many of the largest are compared. */
enum { MOST_LEVELS = 20 };

/* Features that are compared between two sets of rows, once for all hypotheses that have them. */
typedef struct comparison {
    const pap_frame *frame;
    const unsigned char *arms; /* of each row */
    const char *kind;
    pap_features features; /* only their names, kinds and levels last */
    bool *users;           /* by hypothesis */
    bool made;
    struct comparison *next;
} comparison;

/* The comparisons are gone through twice: to count them, and then to make them. */
typedef struct {
    const char *data;
    pap_check *check;
    bool counting;
    double tries;
    comparison *known;
    bool *differs; /* by hypothesis */
    size_t hypothesis_count;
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

/* Gives how many levels are compared, and lists them in order. */
static size_t compared_levels(pap_arena *arena, const pap_feature *feature, const uint32_t *levels,
                              size_t count, uint32_t out[MOST_LEVELS + 1])
{
    bool *chosen = PAP_NEW(arena, bool, feature->levels);
    size_t *sizes = PAP_NEW(arena, size_t, feature->levels), listed = 0;
    for (size_t i = 0; i < count; i++)
        sizes[levels[i]]++;
    for (size_t k = 0; k < MOST_LEVELS; k++) {
        uint32_t largest = 0;
        for (uint32_t level = 1; level < feature->levels; level++)
            largest = sizes[level] > sizes[largest] ? level : largest;
        chosen[largest] = true;
        sizes[largest] = 0;
    }
    chosen[feature->levels - 1] |= feature->levels > feature->label_count;
    for (uint32_t level = 0; level < feature->levels; level++)
        if (chosen[level])
            out[listed++] = level;
    return listed;
}

static bool judge_term(pap_arena *scratch, const pap_two_arms *two, pap_term term, const char *kind,
                       findings *found)
{
    pap_term_gather(&term, two->rows, two->count, two->values, 1);
    return judge(two, kind, pap_term_name(scratch, &term), found);
}

static bool judge_category(const pap_two_arms *two, const pap_feature *feature, const char *kind,
                           findings *found)
{
    pap_arena arena = {0};
    uint32_t *levels = PAP_NEW(&arena, uint32_t, two->count), compared[MOST_LEVELS + 1], *starts;
    uint32_t *places = PAP_NEW(&arena, uint32_t, feature->levels), *order;
    for (size_t i = 0; i < two->count; i++)
        levels[i] = pap_feature_level(feature, two->rows[i]);
    const size_t count = compared_levels(&arena, feature, levels, two->count, compared);
    for (uint32_t k = 0; k < count; k++)
        places[compared[k]] = k + 1;
    pap_sort_by_group(&arena, places, levels, two->count, count + 1, &order, &starts);
    bool differs = false;
    for (size_t k = 0; k < count; k++)
        if (pap_gap_may_be_wide(two, order + starts[k + 1], starts[k + 2] - starts[k + 1]))
            differs =
                judge_term(&arena, two, (pap_term){feature, compared[k]}, kind, found) || differs;
    pap_arena_free(&arena);
    return differs;
}

static bool judge_features(pap_arena *scratch, const pap_two_arms *two,
                           const pap_features *features, const char *kind, findings *found)
{
    bool differs = false;
    for (const pap_feature *f = features->items; f < features->items + features->count; f++)
        differs = (f->kind == PAP_FEATURE_CATEGORY
                       ? f->levels && judge_category(two, f, kind, found)
                       : judge_term(scratch, two, (pap_term){f, 0}, kind, found)) ||
                  differs;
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
    if (follow_design(scratch, a))
        return false;
    for (size_t i = 0; i < two->count; i++)
        two->values[i] = a->weights[two->rows[i]];
    return judge(two, "the weights of", a->hypothesis->id, found);
}

/* On the rows that it is chosen from. Those that lack its column are attrition. */
static bool judge_subgroup(pap_arena *scratch, const pap_analysed *a, findings *found)
{
    const pap_layout *layout = &a->frame->layout;
    bool *known = PAP_NEW(scratch, bool, layout->rows);
    for (size_t row = 0; row < layout->rows; row++)
        known[row] = (a->inside[row] || !a->meant[row]) && !(a->y && isnan(a->y[row]));
    const pap_two_arms two = pap_two_arms_take(scratch, layout, a->d, known);
    for (size_t i = 0; i < two.count; i++)
        two.values[i] = a->inside[two.rows[i]];
    return judge(&two, "the subgroup of", a->hypothesis->id, found);
}

static bool are_alike(const pap_features *a, const pap_features *b)
{
    bool alike = a->count == b->count;
    for (size_t k = 0; alike && k < a->count; k++)
        alike = a->items[k].kind == b->items[k].kind && a->items[k].levels == b->items[k].levels &&
                strcmp(a->items[k].name, b->items[k].name) == 0;
    return alike;
}

static const void *lasting_copy(findings *found, const void *values, size_t count, size_t size)
{
    return memcpy(pap_arena_alloc(&found->arena, count, size), values, count * size);
}

/* Finds the one that equals `wanted`, or adds and counts it. */
static comparison *comparison_like(const comparison *wanted, findings *found)
{
    const size_t rows = wanted->frame->layout.rows;
    const pap_features *features = &wanted->features;
    for (comparison *known = found->known; known; known = known->next)
        if (known->frame == wanted->frame && strcmp(known->kind, wanted->kind) == 0 &&
            are_alike(&known->features, features) && memcmp(known->arms, wanted->arms, rows) == 0)
            return known;
    comparison *added = PAP_NEW(&found->arena, comparison, 1);
    *added = (comparison){
        wanted->frame,
        lasting_copy(found, wanted->arms, rows, 1),
        wanted->kind,
        {.items = lasting_copy(found, features->items, features->count, sizeof(pap_feature)),
         .count = features->count},
        PAP_NEW(&found->arena, bool, found->hypothesis_count),
        .next = found->known};
    for (const pap_feature *f = features->items; f < features->items + features->count; f++)
        found->tries += f->levels > MOST_LEVELS ? MOST_LEVELS + 1 : f->levels;
    return found->known = added;
}

static const unsigned char *arms_of(pap_arena *scratch, const pap_analysed *a)
{
    const size_t rows = a->frame->layout.rows;
    const bool *used = a->used;
    const double *d = a->d;
    unsigned char *arms = PAP_NEW(scratch, unsigned char, rows);
    for (size_t row = 0; row < rows; row++)
        arms[row] = (unsigned char)(used[row] << (d[row] > 0));
    return arms;
}

static void judge_comparison(pap_arena *scratch, const pap_analysed *a, size_t hypothesis,
                             findings *found)
{
    const unsigned char *arms = arms_of(scratch, a);
    const comparison lists[] = {{a->frame, arms, "the covariate", .features = *a->covariates},
                                {a->frame, arms, "the fixed effect", .features = *a->effects}};
    const pap_two_arms two = !found->counting
                                 ? pap_two_arms_take(scratch, &a->frame->layout, a->d, a->used)
                                 : (pap_two_arms){0};
    for (const comparison *list = lists; list < lists + PAP_COUNT(lists); list++) {
        if (!list->features.count)
            continue;
        comparison *own = comparison_like(list, found);
        own->users[hypothesis] = true;
        if (found->counting || own->made)
            continue;
        own->made = true;
        const bool differs = judge_features(scratch, &two, &list->features, list->kind, found);
        for (size_t i = 0; differs && i < found->hypothesis_count; i++)
            found->differs[i] = found->differs[i] || own->users[i];
    }
    if (found->counting) {
        found->tries += (a->weights != NULL) + (a->inside != NULL);
        return;
    }
    if (a->weights && judge_weights(scratch, a, &two, found))
        found->differs[hypothesis] = true;
    if (a->inside && judge_subgroup(scratch, a, found))
        found->differs[hypothesis] = true;
}

static void judge_hypothesis(const pap_frame *frame, size_t hypothesis, findings *found)
{
    pap_arena scratch = {0};
    pap_analysed *all;
    for (size_t k = pap_analysed_of(&scratch, frame, hypothesis, &all); k-- > 0;)
        if (all[k].binary)
            judge_comparison(&scratch, &all[k], hypothesis, found);
    pap_arena_free(&scratch);
}

/* Equal for terms that have the same arms, rows and controls, as far as that shows without taking
 * their samples. */
static const char *likeness_of(pap_arena *arena, const pap_frame *frame, const pap_hypothesis *h)
{
    const pap_model *model = h->model;
    if (h->kind != PAP_HYPOTHESIS_TERM || h->term.kind != PAP_TERM_SINGLE ||
        h->term.model_count > 1 || !model->formula || !pap_hypothesis_in(h, frame->dataset))
        return h->id;
    const pap_node *node = model->formula->variables[0].node;
    const pap_frame *own = pap_frame_of(frame, model->table);
    const pap_column *outcome =
        own && node->kind == PAP_NODE_NAME ? pap_frame_column(own, node->text) : NULL;
    return outcome && !outcome->missing
               ? pap_arena_printf(arena, "%s\n%s", pap_model_family_key(arena, model),
                                  pap_json_text(h->json, "term"))
               : h->id;
}

void pap_fit_balance(const pap_frame *frame, const char *data, pap_check *check, bool *differs)
{
    if (frame->plan->design.type == PAP_OBSERVATIONAL)
        return;
    const size_t count = frame->plan->hypothesis_count;
    findings found = {.data = data, .check = check, .counting = true, .hypothesis_count = count};
    found.differs = PAP_NEW(&found.arena, bool, count);
    bool *adds = PAP_NEW(&found.arena, bool, count); /* a comparison to those before it */
    size_t *first_like = PAP_NEW(&found.arena, size_t, count);
    const char **keys = PAP_NEW(&found.arena, const char *, count);
    for (size_t i = 0; i < count; i++) {
        const double before = found.tries;
        keys[i] = likeness_of(&found.arena, frame, &frame->plan->hypotheses[i]);
        while (strcmp(keys[first_like[i]], keys[i]) != 0)
            first_like[i]++;
        if (first_like[i] == i)
            judge_hypothesis(frame, i, &found);
        adds[i] = found.tries > before;
    }
    found.counting = false;
    for (size_t i = 0; i < count; i++)
        if (adds[i])
            judge_hypothesis(frame, i, &found);
    for (size_t i = 0; differs && i < count; i++)
        differs[i] = differs[i] || found.differs[first_like[i]];
    pap_arena_free(&found.arena);
}
