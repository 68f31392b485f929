/* Stacking (Wolpert 1992; van der Laan, Polley and Hubbard 2007): the convex mix of the members
 * whose predictions of held-out training rows miss least. */
#include <stdlib.h>

#include "estimators/learners/intercepts.h"
#include "estimators/learners/linear/terms.h"
#include "estimators/numeric/convex_mix.h"

extern const pap_learner pap_learner_mean, pap_learner_lasso, pap_learner_forest, pap_learner_boost;

/* The last is boosting again, if the first started from the lasso and that was not enough. */
enum { MEAN, LASSO, FOREST, BOOST, FRESH_BOOST, MEMBERS };
_Static_assert((int)MEMBERS <= (int)PAP_MIX_MOST, "the mix has room for every member");

/* Beyond, the trees share their bins, and boosting can take longer steps. */
enum { LONG_ROWS = 100000 };

enum { MANY_FITS = 10, MANY_ROWS = 10000, MANY_COLUMNS = 48 };

/* A category of more levels is left to the trees, which shrink its effects at far less cost. */
enum { LASSO_LEVELS = 600 };

static const pap_learner *const members[MEMBERS] = {&pap_learner_mean, &pap_learner_lasso,
                                                    &pap_learner_forest, &pap_learner_boost,
                                                    &pap_learner_boost};

typedef struct {
    const void *of[MEMBERS];
} preparations;

/* The members that have been fitted so far, and their best mix. */
typedef struct {
    const pap_training *training;
    size_t count;
    pap_query queries[MEMBERS]; /* held-out predictions are centred on their blocks */
    double *levels[MEMBERS];    /* the means that were taken from those, for each block */
    double weights[MEMBERS], errors[MEMBERS];
    bool from_lasso; /* boosting started there */
    double *block_weights;
    pap_arena arena;
} panel;

static const void *prepare(const pap_covariates *covariates, pap_arena *arena)
{
    preparations *all = PAP_NEW(arena, preparations, 1);
    all->of[LASSO] = pap_terms_build(covariates, LASSO_LEVELS, arena);
    all->of[BOOST] = all->of[FRESH_BOOST] = members[BOOST]->prepare(covariates, arena);
    all->of[FOREST] = covariates->layout->rows > LONG_ROWS
                          ? all->of[BOOST]
                          : members[FOREST]->prepare(covariates, arena);
    return all;
}

/* Only the lasso reads summaries. */
static const void *summarise(const pap_covariates *covariates, const void *prepared,
                             const pap_batch *batch, pap_arena *arena)
{
    const preparations *all = prepared;
    return pap_learner_lasso.summarise(covariates, all->of[LASSO], batch, arena);
}

static int within(size_t value, int least, int most)
{
    return value < (size_t)least ? least : value > (size_t)most ? most : (int)value;
}

/* These belong to the stack's version, whatever becomes of the members' defaults. The forest
 * matters most in short data; in long data boosting wins, and a coarse forest is enough. */
static json_t *options_of(size_t member, const pap_training *training)
{
    const size_t rows = training->count;
    const int version = (int)pap_json_count(training->options, "version");
    /* A mean over many fits smooths as more trees and shorter steps would. */
    const bool is_one_of_many = version > 1 && training->averaged > MANY_FITS;
    const bool is_large =
        version > 1 && rows > MANY_ROWS && training->covariates->features->count >= MANY_COLUMNS;
    if (member == LASSO)
        return NULL;
    if (member >= BOOST)
        return json_pack("{sfsisi}", "rate",
                         rows > LONG_ROWS || is_one_of_many || is_large ? 0.2 : 0.1, "min_leaf", 10,
                         "version", version);
    const int percent = within(800000 / rows, 5, 63);
    const int most_trees = is_one_of_many ? 20 : training->rough ? 25 : 100;
    const int trees = within(150000 / rows, percent < 20 || is_large ? 10 : 20, most_trees);
    return json_pack("{sisisi}", "trees", trees, "percent", percent, "min_leaf",
                     within(rows * (size_t)percent / 20000, 5, 1000));
}

/* Centring took from the outcome its block's mean of f too, which trees cannot put back: in pairs
 * they would learn half of f. So they get it back as the mix so far has it. NULL for one block. */
static double *restore_levels(const panel *p)
{
    const pap_training *training = p->training;
    const pap_layout *layout = training->covariates->layout;
    if (layout->blocks == 1 || p->count == LASSO)
        return NULL;
    double *y = pap_alloc(training->count, sizeof *y);
    for (size_t i = 0; i < training->count; i++) {
        y[i] = training->y[i];
        for (size_t m = LASSO; m < p->count; m++)
            y[i] += p->weights[m] * p->levels[m][layout->block[training->rows[i]]];
    }
    return y;
}

/* What a block's predictions share, its intercept already has. The lasso centres its own `out`. */
static void centre(panel *p, size_t member)
{
    const pap_training *training = p->training;
    const pap_layout *layout = training->covariates->layout;
    const pap_query *query = &p->queries[member];
    double *levels = p->levels[member] = PAP_NEW(&p->arena, double, layout->blocks);
    for (size_t i = 0; i < training->count; i++) {
        const uint32_t block = layout->block[training->rows[i]];
        levels[block] += training->weight[i] / p->block_weights[block] * query->held_out[i];
    }
    for (size_t i = 0; i < training->count; i++)
        query->held_out[i] -= levels[layout->block[training->rows[i]]];
    for (size_t i = 0; member != LASSO && i < query->count; i++)
        query->out[i] -= levels[layout->block[query->rows[i]]];
}

static void weigh(panel *p, const bool *seen)
{
    const pap_training *training = p->training;
    double products[MEMBERS * MEMBERS] = {0}, misses[MEMBERS];
    for (size_t i = 0; i < training->count; i++) {
        if (seen[i])
            continue;
        for (size_t m = 0; m < p->count; m++)
            misses[m] = m == MEAN ? training->y[i] : training->y[i] - p->queries[m].held_out[i];
        for (size_t j = 0; j < p->count; j++)
            for (size_t k = 0; k < p->count; k++)
                products[j * p->count + k] += training->weight[i] * misses[j] * misses[k];
    }
    for (size_t m = 0; m < p->count; m++)
        p->errors[m] = products[m * p->count + m];
    pap_convex_mix(products, p->count, p->weights);
}

/* Boosting needs hundreds of trees to draw a line in many columns. So where the lasso leads, it
 * starts from the lasso, and learns what that leaves. */
static bool starts_from_lasso(const panel *p, size_t member)
{
    return member == BOOST && pap_json_count(p->training->options, "version") > 1 &&
           p->weights[LASSO] >= 0.5;
}

static double *left_by_lasso(const panel *p)
{
    const pap_training *training = p->training;
    double *y = pap_alloc(training->count, sizeof *y);
    for (size_t i = 0; i < training->count; i++)
        y[i] = training->y[i] - p->queries[LASSO].held_out[i];
    return y;
}

static void add_lasso(panel *p, size_t member)
{
    const pap_query *lasso = &p->queries[LASSO], *own = &p->queries[member];
    for (size_t i = 0; i < p->training->count; i++)
        own->held_out[i] += lasso->held_out[i];
    for (size_t i = 0; i < own->count; i++)
        own->out[i] += lasso->out[i];
    for (size_t b = 0; b < p->training->covariates->layout->blocks; b++)
        p->levels[member][b] += p->levels[LASSO][b];
}

static pap_status add_member(panel *p, pap_query query, pap_error *err)
{
    const size_t member = p->count;
    pap_training training = *p->training;
    json_t *options = options_of(member, &training);
    const bool from_lasso = p->from_lasso = starts_from_lasso(p, member);
    double *y = from_lasso ? left_by_lasso(p) : restore_levels(p);
    training.prepared = ((const preparations *)training.prepared)->of[member];
    training.options = options;
    training.y = y ? y : training.y;
    query.out = PAP_NEW(&p->arena, double, query.count);
    query.held_out = PAP_NEW(&p->arena, double, training.count);
    p->queries[p->count++] = query;
    const pap_status status = members[member]->predict(&training, &query, err);
    json_decref(options);
    free(y);
    centre(p, member);
    if (from_lasso)
        add_lasso(p, member);
    weigh(p, query.seen);
    return status;
}

static void shrink_intercepts(panel *p, const pap_query *query)
{
    const pap_training *training = p->training;
    const uint32_t *block = training->covariates->layout->block;
    double *fitted = PAP_NEW(&p->arena, double, training->count);
    for (size_t m = LASSO; m < p->count; m++)
        for (size_t i = 0; i < training->count; i++)
            fitted[i] += p->weights[m] *
                         (p->queries[m].held_out[i] + p->levels[m][block[training->rows[i]]]);
    pap_intercepts_shrink(training, fitted, query);
}

/* If trees improve much on the lasso, its line may be a poor start, as it is for steps. */
static bool wants_member(const panel *p)
{
    const double much = 0.98;
    return p->count < FRESH_BOOST || (p->from_lasso && p->errors[BOOST] < much * p->errors[LASSO]);
}

static pap_status predict(const pap_training *training, const pap_query *query, pap_error *err)
{
    const pap_layout *layout = training->covariates->layout;
    panel p = {.training = training, .count = LASSO};
    p.block_weights = PAP_NEW(&p.arena, double, layout->blocks);
    for (size_t i = 0; i < training->count; i++)
        p.block_weights[layout->block[training->rows[i]]] += training->weight[i];
    const pap_query asked = {query->count, query->rows,
                             .seen = PAP_NEW(&p.arena, bool, training->count)};
    pap_status status = PAP_OK;
    while (status == PAP_OK && wants_member(&p) && training->covariates->features->count)
        status = add_member(&p, asked, err);
    for (size_t m = LASSO; m < p.count; m++)
        for (size_t i = 0; i < query->count; i++)
            query->out[i] += p.weights[m] * p.queries[m].out[i];
    if (training->unevenness)
        shrink_intercepts(&p, query);
    pap_arena_free(&p.arena);
    return status;
}

const pap_learner pap_learner_stack = {
    .name = "stack",
    .help = "the mix of mean, lasso, forest and boost that cross-validates best",
    .version = 2,
    .prepare = prepare,
    .summarise = summarise,
    .predict = predict,
};
