#include "estimators/redraw/draws.h"

#include <math.h>
#include <string.h>

pap_redraw pap_redraw_of_arms(pap_arena *arena, const pap_layout *layout, const unsigned char *arms)
{
    uint32_t *members = PAP_NEW(arena, uint32_t, layout->clusters);
    uint32_t *starts = PAP_NEW(arena, uint32_t, layout->blocks + 2);
    uint32_t *treated = PAP_NEW(arena, uint32_t, layout->blocks);
    for (size_t cluster = 0; cluster < layout->clusters; cluster++) {
        starts[layout->cluster_block[cluster] + 2] += arms[cluster] != PAP_ARM_NEITHER;
        treated[layout->cluster_block[cluster]] += arms[cluster] == PAP_ARM_TREATED;
    }
    for (size_t block = 0; block < layout->blocks; block++)
        starts[block + 2] += starts[block + 1];
    for (uint32_t cluster = 0; cluster < layout->clusters; cluster++)
        if (arms[cluster] != PAP_ARM_NEITHER)
            members[starts[layout->cluster_block[cluster] + 1]++] = cluster;
    return (pap_redraw){layout->blocks, members, starts, treated, NAN};
}

pap_redraw pap_redraw_build(pap_arena *arena, const pap_layout *layout, const double *d,
                            double share)
{
    unsigned char *arms = PAP_NEW(arena, unsigned char, layout->clusters);
    for (size_t row = layout->rows; row-- > 0;)
        if (!isnan(d[row]))
            arms[layout->cluster[row]] = d[row] != 0 ? PAP_ARM_TREATED : PAP_ARM_CONTROL;
    pap_redraw redraw = pap_redraw_of_arms(arena, layout, arms);
    redraw.share = share;
    return redraw;
}

/* Exact up to 2^53 / n. */
static double binomial(uint32_t n, uint32_t k)
{
    double ways = 1;
    for (uint32_t i = 1; i <= k && i <= n - k && isfinite(ways); i++)
        ways = ways * (n - i + 1) / i;
    return ways;
}

double pap_redraw_possible(const pap_redraw *redraw)
{
    double ways = 1;
    for (size_t block = 0; block < redraw->blocks && isfinite(ways); block++)
        ways *= binomial(redraw->starts[block + 1] - redraw->starts[block], redraw->treated[block]);
    return ways;
}

pap_draw pap_draw_new(pap_arena *arena, const pap_redraw *redraw)
{
    const size_t count = redraw->starts[redraw->blocks];
    const pap_draw draw = {PAP_NEW(arena, uint32_t, count),
                           PAP_NEW(arena, uint32_t, redraw->blocks)};
    memcpy(draw.order, redraw->members, count * sizeof *draw.order);
    memcpy(draw.treated, redraw->treated, redraw->blocks * sizeof *draw.treated);
    return draw;
}

static void swap(uint32_t *a, uint32_t *b)
{
    const uint32_t kept = *a;
    *a = *b;
    *b = kept;
}

/* Fisher and Yates's shuffle, stopped once the smaller arm is picked. */
static void shuffle(uint32_t *order, uint32_t size, uint32_t treated, pap_random *random)
{
    if (treated <= size - treated)
        for (uint32_t at = 0; at < treated; at++)
            swap(&order[at], &order[at + pap_random_below(random, size - at)]);
    else
        for (uint32_t left = size; left > treated; left--)
            swap(&order[left - 1], &order[pap_random_below(random, left)]);
}

/* Selection sampling: Knuth, volume 2, algorithm 3.4.2 S. Returns how many are treated. */
static uint32_t choose_in_turn(const pap_redraw *redraw, size_t block, pap_random *random,
                               uint32_t *order)
{
    const uint32_t start = redraw->starts[block], end = redraw->starts[block + 1];
    uint32_t front = start, back = end;
    for (uint32_t at = start; at < end; at++) {
        const uint32_t wanted = redraw->treated[block] - (front - start);
        const bool chosen = isnan(redraw->share) ? pap_random_below(random, end - at) < wanted
                                                 : pap_random_uniform(random) < redraw->share;
        order[chosen ? front++ : --back] = redraw->members[at];
    }
    return front - start;
}

/* Each block takes a digit of `index`, which ranks its subsets in the order of a dictionary.
 * Returns the digits that are left. */
static size_t choose_by_rank(const pap_redraw *redraw, size_t block, size_t index, uint32_t *order)
{
    const uint32_t start = redraw->starts[block], end = redraw->starts[block + 1];
    const size_t subsets = (size_t)binomial(end - start, redraw->treated[block]);
    uint64_t rank = index % subsets, ways = subsets;
    uint32_t front = start, back = end;
    for (uint32_t at = start; at < end; at++) {
        const uint64_t with_it = ways * (redraw->treated[block] - (front - start)) / (end - at);
        const bool chosen = rank < with_it;
        rank -= chosen ? 0 : with_it;
        ways = chosen ? with_it : ways - with_it;
        order[chosen ? front++ : --back] = redraw->members[at];
    }
    return index / subsets;
}

void pap_draw_next(const pap_redraw *redraw, pap_sampling sampling, size_t index,
                   pap_random *random, pap_draw *draw)
{
    for (size_t block = 0; block < redraw->blocks; block++) {
        const uint32_t start = redraw->starts[block];
        if (sampling == PAP_SAMPLING_SHUFFLE)
            shuffle(draw->order + start, redraw->starts[block + 1] - start, redraw->treated[block],
                    random);
        else if (sampling == PAP_SAMPLING_IN_TURN)
            draw->treated[block] = choose_in_turn(redraw, block, random, draw->order);
        else
            index = choose_by_rank(redraw, block, index, draw->order);
    }
}

void pap_draw_arms(const pap_redraw *redraw, const pap_draw *draw, unsigned char *arms)
{
    for (size_t block = 0; block < redraw->blocks; block++) {
        const uint32_t start = redraw->starts[block];
        for (uint32_t at = start; at < redraw->starts[block + 1]; at++)
            arms[draw->order[at]] =
                at - start < draw->treated[block] ? PAP_ARM_TREATED : PAP_ARM_CONTROL;
    }
}
