/* Unbiased controlled rounding (Cox 1987). The remainders are the edges of a graph that joins
 * blocks to arms. Around a cycle they can rise and fall in turn with no block's or arm's total
 * changing; a fair move of that kind makes at least one of them whole. */
#include "estimators/design/rounding.h"

#include <assert.h>
#include <stdbool.h>
#include <stdlib.h>

#include "base/memory.h"

/* One cluster, in whole parts. Six decimals and every fraction down to sixteenths divide it, so
 * such shares are exact; any other is within 1e-10. */
static const uint64_t WHOLE = 1000000ULL * 27 * 7 * 11 * 13;

typedef struct {
    uint32_t *counts;
    uint64_t *remainders; /* for each arm, in parts; 0 once its count is final */
    bool visited;
} open_block;

typedef struct {
    open_block *block;
    size_t arm;
} edge;

struct pap_rounding {
    size_t arms;
    pap_random *random;
    /* Blocks that still have remainders, the newest last. The others form no cycle, so they are
     * fewer than the arms. */
    open_block *open;
    size_t open_count;
    edge *cycle;
    size_t length;
    pap_arena arena;
};

pap_rounding *pap_rounding_start(size_t arms, pap_random *random)
{
    pap_rounding *rounding = pap_alloc(1, sizeof *rounding);
    rounding->arms = arms;
    rounding->random = random;
    rounding->open = PAP_NEW(&rounding->arena, open_block, arms);
    rounding->cycle = PAP_NEW(&rounding->arena, edge, 2 * arms);
    for (size_t i = 0; i < arms; i++)
        rounding->open[i].remainders = PAP_NEW(&rounding->arena, uint64_t, arms);
    return rounding;
}

/* Extends the path, which has reached `from`, through older blocks and back to the newest. */
static bool close_cycle(pap_rounding *rounding, size_t from)
{
    open_block *newest = &rounding->open[rounding->open_count - 1];
    for (open_block *block = rounding->open; block < newest; block++) {
        if (block->visited || !block->remainders[from])
            continue;
        block->visited = true;
        for (size_t to = 0; to < rounding->arms; to++) {
            if (to == from || !block->remainders[to])
                continue;
            rounding->cycle[rounding->length++] = (edge){block, from};
            rounding->cycle[rounding->length++] = (edge){block, to};
            if (newest->remainders[to]) {
                rounding->cycle[rounding->length++] = (edge){newest, to};
                return true;
            }
            if (close_cycle(rounding, to))
                return true;
            rounding->length -= 2;
        }
    }
    return false;
}

static bool find_cycle(pap_rounding *rounding, size_t arm)
{
    open_block *newest = &rounding->open[rounding->open_count - 1];
    if (!newest->remainders[arm])
        return false;
    for (size_t i = 0; i < rounding->open_count; i++)
        rounding->open[i].visited = false;
    rounding->cycle[0] = (edge){newest, arm};
    rounding->length = 1;
    return close_cycle(rounding, arm);
}

static void cancel_cycle(pap_rounding *rounding)
{
    /* How far the edges at even places can rise, as the others fall; and the reverse. */
    uint64_t room[2] = {WHOLE, WHOLE};
    for (size_t i = 0; i < rounding->length; i++) {
        const uint64_t remainder = rounding->cycle[i].block->remainders[rounding->cycle[i].arm];
        if (WHOLE - remainder < room[i % 2])
            room[i % 2] = WHOLE - remainder;
        if (remainder < room[1 - i % 2])
            room[1 - i % 2] = remainder;
    }
    /* These chances make the expected move 0. */
    const size_t rising =
        pap_random_uniform(rounding->random) * (double)(room[0] + room[1]) < (double)room[0];
    for (size_t i = 0; i < rounding->length; i++) {
        const edge *at = &rounding->cycle[i];
        uint64_t *remainder = &at->block->remainders[at->arm];
        *remainder = i % 2 == rising ? *remainder + room[rising] : *remainder - room[rising];
        if (*remainder == WHOLE) {
            at->block->counts[at->arm]++;
            *remainder = 0;
        }
    }
}

static bool is_settled(const open_block *block, size_t arms)
{
    for (size_t arm = 0; arm < arms; arm++)
        if (block->remainders[arm])
            return false;
    return true;
}

/* Cancels every cycle through the newest block, and forgets the blocks that this settles. */
static void settle(pap_rounding *rounding)
{
    for (size_t arm = 0; arm < rounding->arms; arm++)
        while (find_cycle(rounding, arm))
            cancel_cycle(rounding);
    size_t kept = 0;
    for (size_t i = 0; i < rounding->open_count; i++) {
        const open_block block = rounding->open[i];
        if (is_settled(&block, rounding->arms))
            continue;
        rounding->open[i] = rounding->open[kept];
        rounding->open[kept++] = block;
    }
    rounding->open_count = kept;
    assert(kept < rounding->arms);
}

void pap_rounding_add(pap_rounding *rounding, const double *shares, uint32_t clusters,
                      uint32_t *counts)
{
    assert(clusters <= UINT64_MAX / WHOLE);
    open_block *block = &rounding->open[rounding->open_count++];
    block->counts = counts;
    double share_so_far = 0;
    uint64_t given = 0;
    for (size_t arm = 0; arm < rounding->arms; arm++) {
        share_so_far += shares[arm];
        uint64_t through = (uint64_t)(share_so_far * (double)WHOLE + 0.5);
        if (through > WHOLE || arm + 1 == rounding->arms)
            through = WHOLE;
        const uint64_t due = (through - given) * clusters;
        counts[arm] = (uint32_t)(due / WHOLE);
        block->remainders[arm] = due % WHOLE;
        given = through;
    }
    settle(rounding);
}

void pap_rounding_finish(pap_rounding *rounding)
{
    /* One imaginary block makes every arm's total whole, so that each remainder is on a cycle. */
    open_block *slack = &rounding->open[rounding->open_count];
    slack->counts = PAP_NEW(&rounding->arena, uint32_t, rounding->arms);
    for (size_t arm = 0; arm < rounding->arms; arm++) {
        uint64_t total = 0;
        for (size_t i = 0; i < rounding->open_count; i++)
            total += rounding->open[i].remainders[arm];
        slack->remainders[arm] = (WHOLE - total % WHOLE) % WHOLE;
    }
    rounding->open_count++;
    settle(rounding);
    assert(rounding->open_count == 0);
    pap_arena_free(&rounding->arena);
    free(rounding);
}
