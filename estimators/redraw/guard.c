/* The guard's draws, which go on in rounds until each guard's answer is plain. */
#include "estimators/redraw/residuals.h"

#include <math.h>
#include <string.h>

#include "estimators/numeric/student.h"
#include "estimators/redraw/rebuilt.h"

enum {
    FIRST_ROUND = 2 * PAP_DRAWS_FOR_A_TASK,
    USUAL_DRAWS = 20480, /* they resolve the level 0.05, and a tenth of it */
    MOST_DRAWS = 1 << 21,
    PLENTY = 500,       /* extreme draws, which give a p to within a twentieth */
    ROUGH_DRAWS = 1024, /* enough for a p that is near no level, and is to be reported */
    ROUGH_PLENTY = 100,
    MOST_PICKS = 1 << 29, /* of units, over all of one guard's draws */
    MOST_REBUILT_ROWS = 1 << 24,
    MOST_AT_ONCE = 8 * PAP_NEYMAN_TILE
};

/* A nominal tail above this is near no level. */
#define FAR_OFF 0.11

/* Guards on the same clusters that are still drawing. */
typedef struct {
    const pap_neyman_design *design;
    pap_guard *guards[MOST_AT_ONCE];
    size_t count;
    pap_neyman_tile tiles[MOST_AT_ONCE / PAP_NEYMAN_TILE];
} guard_batch;

static void measure_fixed(const void *context, const pap_draw *draw, pap_arena *arena, void **room,
                          double *statistics)
{
    (void)arena, (void)room;
    const guard_batch *batch = context;
    double t[MOST_AT_ONCE];
    for (size_t first = 0; first < batch->count; first += PAP_NEYMAN_TILE)
        PAP_KERNEL_CHOOSE(pap_neyman_measure)
    (batch->design, &batch->tiles[first / PAP_NEYMAN_TILE], draw->order, t + first);
    memcpy(statistics, t, batch->count * sizeof *t);
}

/* For a batch of one. */
static void measure_rebuilt(const void *context, const pap_draw *draw, pap_arena *arena,
                            void **room, double *statistic)
{
    const guard_batch *batch = context;
    *statistic = pap_guard_measure_rebuilt(batch->guards[0], batch->design, draw, arena, room);
}

static void load(guard_batch *batch, double *means)
{
    for (size_t k = 0; k < batch->count; k++) {
        const pap_guard *guard = batch->guards[k];
        pap_neyman_load(batch->design, guard->data.layout, guard->totals, guard->side, means,
                        &batch->tiles[k / PAP_NEYMAN_TILE], k % PAP_NEYMAN_TILE);
    }
}

/* Draws count on the side of the alternative, or else on the side that was observed. */
static void observe(guard_batch *batch, double *means)
{
    double t[MOST_AT_ONCE];
    for (size_t k = 0; k < batch->count; k++)
        batch->guards[k]->side = 1;
    load(batch, means);
    measure_fixed(batch, &batch->design->observed, NULL, NULL, t);
    for (size_t k = 0; k < batch->count; k++) {
        pap_guard *guard = batch->guards[k];
        const pap_alternative alternative = guard->test.alternative;
        guard->side =
            alternative == PAP_LESS || (alternative == PAP_TWO_SIDED && t[k] < 0) ? -1 : 1;
        guard->t = guard->side * t[k];
        guard->tail = pap_student_tail(guard->t, batch->design->df);
    }
}

/* A power of 2 times the first round, or USUAL_DRAWS; guards stop only at the ends of rounds. */
static size_t next_round(size_t made)
{
    if (made < USUAL_DRAWS && 2 * made > USUAL_DRAWS)
        return USUAL_DRAWS;
    return made ? 2 * made : FIRST_ROUND;
}

/* Enough to expect 250 draws beyond the level, unless that is too much work. */
static double draws_allowed(const pap_guard *guard, const pap_neyman_design *design, bool rough)
{
    const double affordable = guard->rebuilds ? MOST_REBUILT_ROWS / (double)guard->data.layout->rows
                                              : MOST_PICKS / (double)design->cost;
    const double wanted =
        rough ? ROUGH_PLENTY / guard->test.level : fmax(USUAL_DRAWS, PLENTY / guard->test.level);
    return fmin(fmin(wanted, affordable), MOST_DRAWS);
}

/* Whether p is plainly below the least level, or plainly above 0.05. */
static bool is_roughly_plain(const pap_guard *guard)
{
    const double sides = guard->test.alternative == PAP_TWO_SIDED ? 2 : 1;
    const double draws = (double)guard->tally.defined / sides;
    const double extreme = (double)(guard->tally.beyond + guard->tally.tied);
    const double error = 2 * sqrt(extreme) + 1;
    return extreme + error + 1 < guard->test.level * draws || extreme - error > 0.05 * draws;
}

/* Whether more draws would change nothing that matters. */
static bool is_plain(const pap_guard *guard)
{
    const double draws = (double)guard->tally.defined;
    const double extreme = (double)(guard->tally.beyond + guard->tally.tied);
    const double error = 2 * sqrt(extreme), negligible = fmin(guard->test.level / 10, 0.0005);
    if (guard->tail > FAR_OFF)
        return draws >= ROUGH_DRAWS || extreme - error <= PAP_GUARD_TOLERANCE * guard->tail * draws;
    return extreme >= PLENTY || extreme + error + 4 < fmax(guard->tail, negligible) * draws;
}

/* Whether the nominal p is too small is judged with ties counting half, as Student's t counts
 * them; the observed draw counts whole. In the p, ties count more the further out the nominal p is,
 * up to whole. Otherwise an outcome of 0 and 1 would often get Fisher's exact p, and lose power
 * where the usual test holds its level. */
static void settle(pap_guard *guard, double possible, bool enumerated)
{
    const pap_tally *tally = &guard->tally;
    const double draws = (double)tally->defined, extreme = (double)(tally->beyond + tally->tied);
    const double halved = extreme - (double)tally->tied / 2;
    const double middle = enumerated ? halved / draws + 0.5 / possible : (halved + 1) / (draws + 1);
    const double whole = enumerated ? extreme / draws : (extreme + 1) / (draws + 1);
    const double at_least = enumerated ? middle : (halved - 2 * sqrt(halved)) / draws;
    guard->settled = true;
    guard->least_p = (guard->test.alternative == PAP_TWO_SIDED ? 2 : 1) * at_least;
    guard->own_p = fmin((guard->test.alternative == PAP_TWO_SIDED ? 2 : 1) * middle, 1);
    if (!(at_least > PAP_GUARD_TOLERANCE * guard->tail))
        return;
    const double tail = fmin(whole, middle * (middle / guard->tail));
    guard->excess = tail / guard->tail;
    guard->p = fmin(guard->test.alternative == PAP_TWO_SIDED ? 2 * tail : tail, 1);
}

static void tally_round(guard_batch *batch, pap_redrawing job, size_t first, size_t end)
{
    double observed[MOST_AT_ONCE], rounding[MOST_AT_ONCE];
    pap_tally tallies[MOST_AT_ONCE];
    for (size_t k = 0; k < batch->count; k++) {
        observed[k] = batch->guards[k]->t;
        rounding[k] = 1e-7 * fmax(fabs(observed[k]), 1);
        tallies[k] = batch->guards[k]->tally;
    }
    job.count = batch->count;
    job.observed = observed;
    job.rounding = rounding;
    pap_redraw_tally(&job, first, end, tallies);
    for (size_t k = 0; k < batch->count; k++)
        batch->guards[k]->tally = tallies[k];
}

static void draw_batch(guard_batch *batch, const pap_guard_draws *draws)
{
    const pap_neyman_design *design = batch->design;
    const double possible = pap_redraw_possible(&design->redraw);
    const bool enumerated = possible <= (double)(draws->rough ? ROUGH_DRAWS : USUAL_DRAWS);
    const pap_redrawing job = {.redraw = &design->redraw,
                               .sampling = enumerated ? PAP_SAMPLING_EVERY : PAP_SAMPLING_SHUFFLE,
                               .key = pap_seed_key(&draws->seed, "guard", "draws"),
                               .measure =
                                   batch->guards[0]->rebuilds ? measure_rebuilt : measure_fixed,
                               .context = batch,
                               .pool = draws->pool};
    pap_arena arena = {0};
    double *means = PAP_NEW(&arena, double, 2 * design->redraw.blocks);
    for (size_t first = 0; first < batch->count; first += PAP_NEYMAN_TILE)
        batch->tiles[first / PAP_NEYMAN_TILE] = pap_neyman_tile_new(&arena, design);
    observe(batch, means);
    for (size_t made = 0, end; batch->count; made = end) {
        end = enumerated ? (size_t)possible : next_round(made);
        load(batch, means);
        tally_round(batch, job, made, end);
        size_t left = 0;
        for (size_t k = 0; k < batch->count; k++) {
            pap_guard *guard = batch->guards[k];
            if (enumerated || is_plain(guard) || (draws->rough && is_roughly_plain(guard)) ||
                (double)end >= draws_allowed(guard, design, draws->rough))
                settle(guard, possible, enumerated);
            else
                batch->guards[left++] = guard;
        }
        batch->count = left;
    }
    pap_arena_free(&arena);
}

static bool share_draws(const pap_guard *a, const pap_guard *b)
{
    return a == b || (!a->rebuilds && !b->rebuilds && a->data.layout == b->data.layout &&
                      memcmp(a->arms, b->arms, a->data.layout->clusters) == 0);
}

void pap_guard_draw(pap_guard *const *guards, size_t count, const pap_guard_draws *draws)
{
    for (size_t i = 0; i < count; i++) {
        const pap_guard *first = guards[i];
        if (!first || first->settled)
            continue;
        const pap_digest key = pap_seed_key(&draws->seed, "guard", "bundles");
        pap_random bundling;
        pap_random_start(&bundling, &key, 0);
        pap_arena arena = {0};
        const pap_neyman_design design =
            pap_neyman_design_of(&arena, first->data.layout, first->arms, &bundling);
        guard_batch batch = {.design = &design};
        for (size_t k = i; k < count && batch.count < MOST_AT_ONCE; k++)
            if (guards[k] && !guards[k]->settled && share_draws(first, guards[k]))
                batch.guards[batch.count++] = guards[k];
        draw_batch(&batch, draws);
        pap_arena_free(&arena);
    }
}
