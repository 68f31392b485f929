#include "estimators/redraw/neyman.h"

#include <math.h>

enum { VECTORS = PAP_NEYMAN_TILE / PAP_LANES };

void PAP_KERNEL(pap_neyman_measure)(const pap_neyman_design *design, const pap_neyman_tile *tile,
                                    const uint32_t *order, double *t)
{
    pap_vector own[VECTORS] = {0}, variance[VECTORS] = {0};
    pap_vector lone[VECTORS] = {0}, lone_squares[VECTORS] = {0};
    for (size_t b = 0; b < design->redraw.blocks; b++) {
        const pap_neyman_block *block = &design->blocks[b];
        pap_vector s[VECTORS] = {0}, q[VECTORS] = {0};
        for (uint32_t at = block->first; at < block->first + block->count; at++) {
            const pap_neyman_unit *unit = &tile->units[order[at]];
#pragma GCC unroll 4
            for (size_t v = 0; v < VECTORS; v++) {
                s[v] += ((const pap_vector *)unit->sums)[v];
                q[v] += ((const pap_vector *)unit->squares)[v];
            }
        }
#pragma GCC unroll 4
        for (size_t v = 0; v < VECTORS; v++) {
            const pap_vector part = block->scale * s[v];
            if (block->lone) {
                lone[v] += part;
                lone_squares[v] += part * part;
            } else {
                own[v] += part;
                variance[v] += block->a * q[v] - block->c * s[v] * s[v];
            }
        }
    }
    const double m = (double)design->lone_blocks;
    for (size_t lane = 0; lane < PAP_NEYMAN_TILE; lane++) {
        const size_t v = lane / PAP_LANES, k = lane % PAP_LANES;
        const double shared = m > 1 ? (m * lone_squares[v][k] - lone[v][k] * lone[v][k]) / (m - 1)
                                    : lone_squares[v][k];
        const double total = tile->fixed[lane] + variance[v][k] + shared;
        t[lane] =
            (own[v][k] + lone[v][k]) / sqrt(total > tile->least[lane] ? total : tile->least[lane]);
    }
}
