/* Given how many clusters of each block are treated, a draw picks them at random. So Bernstein's
 * inequality, which holds without replacement too, bounds the chance of a gap between the arms in
 * anything that preceded the draw, however skewed it is and however few the clusters. */
#include "verifier/sample/fit.h"

#include <string.h>

/* A gap that matters shows in a sample of clusters, and in the dummies of a small category. */
enum { MOST_CLUSTERS = 10000, MANY_BLOCKS = 1000, MOST_LEVELS = 20 };

/* In standard deviations. Attrition can make a smaller gap certain in a large, honest trial. */
#define WIDE_GAP 0.5

typedef struct {
    uint32_t block, rows;
    bool treated;
    double mean;
} cluster;

typedef struct {
    double count, treated, sum, squares;
} block;

/* The rows that one hypothesis compares, with their clusters and blocks numbered afresh. */
typedef struct {
    uint32_t *rows, *cluster_of;
    double *values; /* a row each, of what is being compared */
    cluster *clusters;
    block *blocks;
    size_t row_count, cluster_count, block_count;
} sample;

typedef struct {
    double chance, width;
} gap;

/* The number, from 0, that `slot` has or now gets. It stores one more, so that 0 means none. */
static uint32_t numbered(uint32_t *slot, size_t *count)
{
    if (!*slot)
        *slot = (uint32_t)++ * count;
    return *slot - 1;
}

static sample take_sample(pap_arena *arena, const pap_layout *layout, const pap_view *view)
{
    const size_t stride = (layout->clusters + MOST_CLUSTERS - 1) / MOST_CLUSTERS;
    const uint32_t *sampled_by = layout->blocks >= MANY_BLOCKS ? layout->block : layout->cluster;
    sample s = {.rows = PAP_NEW(arena, uint32_t, layout->rows)};
    for (uint32_t row = 0; row < layout->rows; row++)
        if (sampled_by[row] % stride == 0 && !isnan(view->d[row]) &&
            !(view->y && isnan(view->y[row])))
            s.rows[s.row_count++] = row;
    s.cluster_of = PAP_NEW(arena, uint32_t, s.row_count);
    s.values = PAP_NEW(arena, double, s.row_count);
    s.clusters = PAP_NEW(arena, cluster, s.row_count);
    s.blocks = PAP_NEW(arena, block, layout->blocks);
    uint32_t *cluster_slots = PAP_NEW(arena, uint32_t, layout->clusters);
    uint32_t *block_slots = PAP_NEW(arena, uint32_t, layout->blocks);
    for (size_t i = 0; i < s.row_count; i++) {
        const uint32_t row = s.rows[i];
        s.cluster_of[i] = numbered(&cluster_slots[layout->cluster[row]], &s.cluster_count);
        cluster *own = &s.clusters[s.cluster_of[i]];
        own->block = numbered(&block_slots[layout->block[row]], &s.block_count);
        own->treated = view->d[row] == 1;
        own->rows++;
    }
    return s;
}

static void average(const sample *s)
{
    memset(s->blocks, 0, s->block_count * sizeof *s->blocks);
    for (size_t i = 0; i < s->cluster_count; i++)
        s->clusters[i].mean = 0;
    /* From the first value, so that a constant is exactly zero and leaves no rounding to test. */
    for (size_t i = 0; i < s->row_count; i++)
        s->clusters[s->cluster_of[i]].mean += s->values[i] - s->values[0];
    for (cluster *c = s->clusters; c < s->clusters + s->cluster_count; c++) {
        c->mean /= c->rows;
        s->blocks[c->block].count++;
        s->blocks[c->block].treated += c->treated;
        s->blocks[c->block].sum += c->mean;
    }
}

static gap measure(const sample *s)
{
    average(s);
    double excess = 0, largest = 0;
    for (const cluster *c = s->clusters; c < s->clusters + s->cluster_count; c++) {
        block *b = &s->blocks[c->block];
        const double deviation = c->mean - b->sum / b->count;
        if (b->treated == 0 || b->treated == b->count || fabs(deviation) <= 1e-9 * fabs(c->mean))
            continue;
        excess += c->treated ? deviation : 0;
        b->squares += deviation * deviation;
        largest = fabs(deviation) > largest ? fabs(deviation) : largest;
    }
    double variance = 0, weight = 0, spread = 0;
    for (const block *b = s->blocks; b < s->blocks + s->block_count; b++) {
        const double controls = b->count - b->treated, own = b->treated * controls / b->count;
        variance += fmin(b->treated, controls) * b->squares / b->count;
        weight += own;
        spread += own * b->squares / b->count;
    }
    if (!(variance > 0))
        return (gap){1, 0};
    return (gap){2 * exp(-excess * excess / (2 * (variance + largest * fabs(excess) / 3))),
                 fabs(excess) / sqrt(weight * spread)};
}

/* What has been said so far, and how many chances there were to say it. */
typedef struct {
    const char *data;
    pap_check *check;
    pap_names named;
    double tries;
    pap_arena arena;
} findings;

static void judge(const sample *s, const char *what, findings *found)
{
    const gap own = measure(s);
    const double chance = own.chance * found->tries;
    if (!(chance < PAP_REMARKABLE) || pap_names_has(&found->named, what))
        return;
    pap_names_add(&found->arena, &found->named, what);
    pap_check_say(found->check,
                  chance < PAP_IMPLAUSIBLE && own.width > WIDE_GAP ? PAP_CHECK_UNPROVEN
                                                                   : PAP_CHECK_NOTE,
                  "In %s, the arms differ in %s by %.2f standard deviations, which the design does "
                  "with a chance below %.1g. If it was measured after treatment, it biases the "
                  "estimate. If it marks another arm, use a contrast. Otherwise the draw had other "
                  "blocks or clusters, or units were lost.",
                  found->data, what, own.width, fmax(chance, 1e-300));
}

static bool is_compared(const pap_term *term)
{
    return term->feature->levels <= MOST_LEVELS || term->level == term->feature->label_count;
}

static void judge_view(const pap_frame *frame, size_t index, bool covariates, findings *found)
{
    const pap_view *view = &frame->views[index];
    pap_arena scratch = {0};
    const sample s = take_sample(&scratch, &frame->layout, view);
    for (size_t i = 0; covariates && i < view->features->term_count; i++) {
        const pap_term *term = &view->features->terms[i];
        if (!is_compared(term))
            continue;
        pap_term_gather(term, s.rows, s.row_count, s.values, 1);
        judge(
            &s,
            pap_arena_printf(&found->arena, "the covariate \"%s\"", pap_term_name(&scratch, term)),
            found);
    }
    if (view->inside) {
        for (size_t i = 0; i < s.row_count; i++)
            s.values[i] = view->inside[s.rows[i]];
        judge(&s,
              pap_arena_printf(&found->arena, "the subgroup of \"%s\"",
                               frame->plan->hypotheses[index].id),
              found);
    }
    pap_arena_free(&scratch);
}

/* Whether it has covariates that no earlier hypothesis has compared between the same arms. */
static bool has_new_covariates(const pap_frame *frame, size_t index)
{
    const pap_view *view = &frame->views[index];
    for (const pap_view *other = frame->views; other < view; other++)
        if (other->d == view->d && other->features == view->features && (other->y || !view->y))
            return false;
    return view->features->term_count;
}

void pap_fit_balance(const pap_frame *frame, const char *data, pap_check *check)
{
    if (frame->plan->design.type == PAP_OBSERVATIONAL)
        return;
    const size_t count = frame->plan->hypothesis_count;
    findings found = {.data = data, .check = check};
    bool *covariates = PAP_NEW(&found.arena, bool, count);
    for (size_t i = 0; i < count; i++) {
        const pap_view *view = &frame->views[i];
        covariates[i] = view->d && has_new_covariates(frame, i);
        found.tries += (covariates[i] ? (double)view->features->term_count : 0) + !!view->inside;
    }
    for (size_t i = 0; i < count; i++)
        if (frame->views[i].d && (covariates[i] || frame->views[i].inside))
            judge_view(frame, i, covariates[i], &found);
    pap_arena_free(&found.arena);
}
