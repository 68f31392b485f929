#include "estimators/learners/linear/summary.h"

#include <stdlib.h>

#include "base/sort.h"
#include "estimators/numeric/gram.h"
#include "estimators/regression/vector.h"

enum { CHUNK = 256, GRAM_CELLS = 1 << 26, GRAM_TO_ROWS = 8 };

typedef struct {
    const pap_covariates *covariates;
    const pap_terms *terms;
    const pap_batch *batch;
    pap_summary *out;
    uint64_t *order; /* block and position in the batch, rising */
    pap_regressors data,
        centring; /* of the present chunk: its rows, and the whole blocks that end in it */
    pap_column_sums block, copy;
    double block_weight;
    double **gram_rows;
} summariser;

static int rising(const void *left, const void *right)
{
    const uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static uint32_t block_at(const summariser *s, size_t i)
{
    return (uint32_t)(s->order[i] >> 32);
}

static bool ends_block(const summariser *s, size_t i)
{
    return i + 1 == s->batch->count || block_at(s, i + 1) != block_at(s, i);
}

static void sort_by_block(pap_arena *arena, summariser *s)
{
    const pap_layout *layout = s->covariates->layout;
    s->order = PAP_NEW(arena, uint64_t, s->batch->count);
    for (size_t i = 0; i < s->batch->count; i++)
        s->order[i] = (uint64_t)layout->block[s->batch->rows[i]] << 32 | i;
    if (layout->blocks > 1)
        pap_sort(s->order, s->batch->count, sizeof *s->order, rising);
}

static void load_chunk(summariser *s, size_t first, size_t count)
{
    const pap_terms *terms = s->terms;
    pap_regressors *data = &s->data;
    uint32_t rows[CHUNK];
    data->count = count;
    for (size_t i = 0, e = 0; i < count; i++) {
        const uint32_t at = (uint32_t)s->order[first + i];
        rows[i] = s->batch->rows[at];
        data->weight[i] = s->batch->weight[at];
        for (size_t t = 0; t < data->target_count; t++)
            data->targets[i * data->target_count + t] = s->batch->targets[t][at];
        for (size_t c = 0; c < terms->categories; c++)
            data->entries[e++] = (pap_sparse_entry){
                1, terms->first[c] + pap_feature_level(terms->features[terms->dense + c], rows[i])};
        data->starts[i + 1] = e;
    }
    pap_terms_gather(terms, rows, count, data->numbers);
}

static void close_block(summariser *s, uint32_t block)
{
    pap_summary *out = s->out;
    const pap_column_sums *tally = &s->block;
    out->weight += s->block_weight;
    pap_vectors()->add_scaled(out->sums, 1, tally->columns, s->terms->dense);
    for (size_t i = 0; i < tally->touched_count; i++)
        out->sums[tally->touched[i]] += tally->columns[tally->touched[i]];
    if (s->covariates->whole[block]) {
        pap_tally_move(&s->block, -1 / s->block_weight, &s->centring);
    } else {
        out->cell_block[out->cells.count] = block;
        pap_tally_move(&s->block, s->block_weight, &out->cells);
    }
    s->block_weight = 0;
}

static void absorb(summariser *s, pap_regressors *sheet, double *diagonal)
{
    pap_regressors_add_diagonal(sheet, diagonal);
    pap_regressors_add_cross(sheet, 0, sheet->target_count, s->out->cross);
    if (s->out->gram)
        pap_regressors_add_gram(sheet, s->gram_rows);
    for (size_t row = 0; !s->out->gram && row < sheet->count; row++) {
        pap_tally_add(&s->copy, sheet, row, 1);
        pap_tally_move(&s->copy, sheet->weight[row], &s->out->rows);
    }
    sheet->count = 0;
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static void make_room(pap_arena *arena, pap_arena *scratch, summariser *s)
{
    const pap_terms *terms = s->terms;
    const size_t count = s->batch->count, targets = s->batch->target_count, p = terms->count;
    const size_t cells = p * p, chunk = least(count, CHUNK), entries = count * terms->categories;
    size_t blocks[2] = {0}; /* those divided, and those whole */
    for (size_t i = 0; i < count; i++)
        blocks[s->covariates->whole[block_at(s, i)]] += ends_block(s, i);

    pap_summary *out = s->out;
    out->diagonal = PAP_NEW(arena, double, p);
    out->sums = PAP_NEW(arena, double, p);
    out->squares = PAP_NEW(arena, double, p);
    out->cross = PAP_NEW(arena, double *, targets);
    for (size_t t = 0; t < targets; t++)
        out->cross[t] = PAP_NEW(arena, double, p);
    out->cells = pap_regressors_new(arena, terms->dense, targets, blocks[0],
                                    least(entries, blocks[0] * (p - terms->dense)));
    out->cell_block = PAP_NEW(arena, uint32_t, blocks[0]);
    if (cells <= GRAM_TO_ROWS * (count * terms->dense + entries) &&
        cells * s->covariates->batch_count <= GRAM_CELLS) {
        out->gram = PAP_NEW(arena, double, cells);
        s->gram_rows = PAP_NEW(scratch, double *, p);
        for (size_t j = 0; j < p; j++)
            s->gram_rows[j] = out->gram + j * p;
    } else {
        out->rows = pap_regressors_new(arena, terms->dense, 0, count + blocks[1], 2 * entries);
    }
    s->data = pap_regressors_new(scratch, terms->dense, targets, chunk, chunk * terms->categories);
    s->centring = pap_regressors_new(scratch, terms->dense, targets, least(blocks[1], CHUNK),
                                     chunk * terms->categories + p);
    s->block = pap_tally_new(scratch, p, targets);
    s->copy = pap_tally_new(scratch, p, targets);
}

const void *pap_summary_build(const pap_covariates *covariates, const void *prepared,
                              const pap_batch *batch, pap_arena *arena)
{
    pap_arena scratch = {0};
    pap_summary *out = PAP_NEW(arena, pap_summary, 1);
    summariser s = {covariates, prepared, batch, .out = out};
    sort_by_block(&scratch, &s);
    make_room(arena, &scratch, &s);
    for (size_t first = 0; first < batch->count; first += CHUNK) {
        load_chunk(&s, first, least(batch->count - first, CHUNK));
        for (size_t i = 0; i < s.data.count; i++) {
            pap_tally_add(&s.block, &s.data, i, s.data.weight[i]);
            s.block_weight += s.data.weight[i];
            if (ends_block(&s, first + i))
                close_block(&s, block_at(&s, first + i));
        }
        absorb(&s, &s.data, out->squares);
        absorb(&s, &s.centring, out->diagonal);
    }
    pap_vectors()->add_scaled(out->diagonal, 1, out->squares, s.terms->count);
    if (out->gram)
        pap_gram_mirror(out->gram, s.terms->count);
    pap_arena_free(&scratch);
    return out;
}
