/* Subjects who attended the same visits share their covariance S and its inverse, so each such
 * pattern is one matrix of data, and each sum over its subjects one product. */
#include "estimators/mixed/repeated.h"

#include <assert.h>
#include <math.h>

#include "estimators/numeric/gram.h"
#include "estimators/numeric/ranking.h"
#include "estimators/regression/vector.h"

typedef struct {
    size_t visits, subjects;
    size_t visit[PAP_MAX_VISITS]; /* those attended, rising */
    pap_dense data;               /* a row a visit, with each subject's row of B in turn */
    pap_dense solved;             /* S⁻¹ times that */
    pap_dense inverse;            /* S⁻¹ among all the visits, with zeros for those missed */
} pattern;

typedef struct {
    size_t visits, width, count, pattern_count;
    pap_block_entry *entries;
    pattern *patterns;
    pap_arena arena; /* for what depends on the roots */
} repeated;

/* A pattern's data seen as rows of B: of `count` of its visits, from `first` on. */
static pap_dense rows_of(const repeated *model, pap_dense data, size_t first, size_t count)
{
    return (pap_dense){count * data.columns / model->width, model->width,
                       pap_dense_row(data, first)};
}

static pap_dense among_attended(pap_arena *arena, const pattern *group, pap_dense whole)
{
    const pap_dense part = pap_dense_new(arena, group->visits, group->visits);
    for (size_t s = 0; s < group->visits; s++)
        for (size_t t = 0; t < group->visits; t++)
            pap_dense_row(part, s)[t] = pap_dense_row(whole, group->visit[s])[group->visit[t]];
    return part;
}

static bool factor(void *context, const double *roots, double *log_determinant, pap_dense cross)
{
    repeated *model = context;
    pap_arena *arena = &model->arena;
    pap_arena_free(arena);
    const pap_dense upper = pap_dense_new(arena, model->visits, model->visits);
    for (size_t a = 0; a < model->count; a++)
        pap_dense_row(upper, model->entries[a].column)[model->entries[a].row] = roots[a];
    const pap_dense covariance = pap_dense_cross(arena, upper, upper);
    for (pattern *group = model->patterns; group < model->patterns + model->pattern_count;
         group++) {
        const pap_inversion inversion =
            pap_dense_invert(arena, among_attended(arena, group, covariance), 1e-9);
        if (inversion.rank < group->visits)
            return false;
        *log_determinant += (double)group->subjects * inversion.log_determinant;
        group->solved = pap_dense_cross(arena, inversion.inverse, group->data);
        pap_dense_add_cross(cross, rows_of(model, group->data, 0, group->visits),
                            rows_of(model, group->solved, 0, group->visits));
        group->inverse = pap_dense_new(arena, model->visits, model->visits);
        for (size_t s = 0; s < group->visits; s++)
            for (size_t t = 0; t < group->visits; t++)
                pap_dense_row(group->inverse, group->visit[s])[group->visit[t]] =
                    pap_dense_row(inversion.inverse, s)[t];
    }
    return true;
}

/* The position of the entry between the pattern's visits s and t, for t ≤ s. */
static size_t entry_at(const pattern *group, size_t s, size_t t)
{
    return group->visit[s] * (group->visit[s] + 1) / 2 + group->visit[t];
}

/* out[a][b] += scale tr(E_a S⁻¹ E_b Y). */
static void add_pair_traces(const repeated *model, const pattern *group, double scale, pap_dense y,
                            pap_dense out)
{
    for (size_t s = 0; s < group->visits; s++)
        for (size_t t = 0; t <= s; t++)
            for (size_t a = entry_at(group, s, t), b = 0; b <= a; b++)
                pap_dense_row(out, a)[b] +=
                    scale * pap_entries_trace(&model->entries[a], group->inverse.values,
                                              &model->entries[b], y.values, model->visits);
}

static void differentiate(void *context, const pap_covariance_slopes *out)
{
    repeated *model = context;
    for (pattern *group = model->patterns; group < model->patterns + model->pattern_count;
         group++) {
        const double subjects = (double)group->subjects;
        add_pair_traces(model, group, subjects, group->inverse, out->pair_traces);
        for (size_t s = 0; s < group->visits; s++)
            for (size_t t = 0; t <= s; t++) {
                const size_t a = entry_at(group, s, t);
                out->traces[a] += subjects * pap_entry_trace(&model->entries[a],
                                                             group->inverse.values, model->visits);
                pap_dense_add_cross(out->crosses[a], rows_of(model, group->solved, s, 1),
                                    rows_of(model, group->solved, t, 1));
            }
    }
    for (size_t a = 0; a < model->count; a++)
        if (model->entries[a].row != model->entries[a].column)
            pap_dense_add(out->crosses[a], 1, pap_dense_transpose(&model->arena, out->crosses[a]));
}

/* With U a subject's S⁻¹B, tr(K M_ab) is the sum of tr(E_a S⁻¹ E_b U K U'). */
static void contract(void *context, pap_dense k, pap_dense out)
{
    const repeated *model = context;
    for (pattern *group = model->patterns; group < model->patterns + model->pattern_count;
         group++) {
        pap_arena arena = {0};
        const size_t length = group->solved.columns;
        const double *times_k =
            pap_dense_times(&arena, rows_of(model, group->solved, 0, group->visits), k).values;
        const pap_dense sum = pap_dense_new(&arena, model->visits, model->visits);
        for (size_t s = 0; s < group->visits; s++)
            for (size_t t = 0; t <= s; t++)
                pap_dense_row(sum, group->visit[s])[group->visit[t]] = pap_vectors()->dot(
                    times_k + s * length, pap_dense_row(group->solved, t), length);
        pap_gram_mirror(sum.values, model->visits);
        add_pair_traces(model, group, 1, sum, out);
        pap_arena_free(&arena);
    }
}

/* The sum of U'R U, where R is the sum of weights[a][b] E_a S⁻¹ E_b. */
static void combine(void *context, pap_dense weights, pap_dense out)
{
    const repeated *model = context;
    for (pattern *group = model->patterns; group < model->patterns + model->pattern_count;
         group++) {
        pap_arena arena = {0};
        const size_t visits = group->visits;
        const pap_dense inverse = among_attended(&arena, group, group->inverse);
        const pap_dense sum = pap_dense_new(&arena, visits, visits);
        for (size_t left = 0; left < visits * visits; left++)
            for (size_t right = 0; right < visits * visits; right++) {
                const size_t i = left / visits, j = left % visits;
                const size_t k = right / visits, l = right % visits;
                const size_t a = i > j ? entry_at(group, i, j) : entry_at(group, j, i);
                const size_t b = k > l ? entry_at(group, k, l) : entry_at(group, l, k);
                pap_dense_row(sum, i)[l] +=
                    pap_dense_row(weights, a)[b] * pap_dense_row(inverse, j)[k];
            }
        pap_dense_add_cross(out, rows_of(model, group->solved, 0, visits),
                            rows_of(model, pap_dense_cross(&arena, sum, group->solved), 0, visits));
        pap_arena_free(&arena);
    }
}

static void sort_into_patterns(pap_arena *arena, const pap_reml_basis *basis,
                               const pap_visits *visits, repeated *model)
{
    double *attended = PAP_NEW(arena, double, visits->subjects); /* a bit for each visit */
    for (size_t i = 0; i < basis->rows; i++)
        attended[visits->subject[i]] += (double)(UINT32_C(1) << visits->visit[i]);
    const uint32_t *code =
        pap_value_codes(arena, attended, visits->subjects, &model->pattern_count);
    model->patterns = PAP_NEW(arena, pattern, model->pattern_count);
    size_t *place = PAP_NEW(arena, size_t, visits->subjects);
    for (size_t s = 0; s < visits->subjects; s++) {
        pattern *group = &model->patterns[code[s]];
        for (size_t v = 0; !group->subjects && v < visits->visits; v++)
            if ((uint32_t)attended[s] >> v & 1)
                group->visit[group->visits++] = v;
        place[s] = group->subjects++;
    }
    for (pattern *group = model->patterns; group < model->patterns + model->pattern_count; group++)
        group->data = pap_dense_new(arena, group->visits, group->subjects * model->width);
    for (size_t i = 0; i < basis->rows; i++) {
        const uint32_t subject = visits->subject[i],
                       earlier = (UINT32_C(1) << visits->visit[i]) - 1;
        double *row = pap_dense_row(model->patterns[code[subject]].data,
                                    __builtin_popcount((uint32_t)attended[subject] & earlier));
        for (size_t j = 0; j < model->width; j++)
            row[place[subject] * model->width + j] = basis->columns[j][i];
    }
}

/* The root of the covariance of the least squares residuals, each pair of visits from the subjects
 * who have both, and drawn towards independence as far as makes that possible. */
static const double *starting_roots(pap_arena *arena, const repeated *model)
{
    const size_t size = model->visits;
    double *sums = PAP_NEW(arena, double, size *size), *counts = PAP_NEW(arena, double, size *size);
    for (pattern *group = model->patterns; group < model->patterns + model->pattern_count; group++)
        for (size_t s = 0; s < group->visits; s++)
            for (size_t t = 0; t <= s; t++) {
                const size_t at = group->visit[s] * size + group->visit[t];
                counts[at] += (double)group->subjects;
                for (size_t j = model->width - 1; j < group->data.columns; j += model->width)
                    sums[at] += pap_dense_row(group->data, s)[j] * pap_dense_row(group->data, t)[j];
            }
    double *roots = PAP_NEW(arena, double, model->count);
    const pap_dense covariance = pap_dense_new(arena, size, size);
    for (int shrinks = 0;; shrinks++) {
        for (size_t at = 0; at < size * size; at++) {
            const double mean = sums[at] / fmax(counts[at], 1);
            covariance.values[at] = at % (size + 1) ? mean * (1 - shrinks / 8.0) : fmax(mean, 1e-6);
        }
        const pap_inversion inversion = pap_dense_invert(arena, covariance, 1e-3);
        if (inversion.rank < size)
            continue;
        pap_gram_mirror(covariance.values, size);
        const pap_dense upper = pap_dense_times(arena, inversion.whitener, covariance);
        for (size_t a = 0; a < model->count; a++)
            roots[a] = pap_dense_row(upper, model->entries[a].column)[model->entries[a].row];
        return roots;
    }
}

pap_reml_fit pap_repeated_maximise(pap_arena *arena, const pap_reml_basis *basis,
                                   const pap_visits *visits, pap_small_sample method)
{
    assert(visits->visits <= PAP_MAX_VISITS);
    pap_arena scratch = {0};
    repeated model = {.visits = visits->visits, .width = basis->rank + 1};
    model.entries = PAP_NEW(&scratch, pap_block_entry, model.visits * (model.visits + 1) / 2);
    for (size_t row = 0; row < model.visits; row++)
        for (size_t column = 0; column <= row; column++)
            model.entries[model.count++] = (pap_block_entry){0, row, column};
    sort_into_patterns(&scratch, basis, visits, &model);
    const pap_covariance_structure structure = {.count = model.count,
                                                .entries = model.entries,
                                                .start = starting_roots(&scratch, &model),
                                                .context = &model,
                                                .factor = factor,
                                                .differentiate = differentiate,
                                                .contract = contract,
                                                .combine = combine};
    const pap_reml_fit fit = pap_reml_maximise(arena, basis, &structure, method);
    pap_arena_free(&model.arena);
    pap_arena_free(&scratch);
    return fit;
}
