/* G[i][j] is the sum over c of L[i][c] L[j][c], so it involves two entries of L at a time, and only
 * within a column. */
#include "estimators/mixed/roots.h"

static bool share_a_column(const pap_block_entry *a, const pap_block_entry *b)
{
    return a->block == b->block && a->column == b->column;
}

/* The entry of G that holds the product of two of L. Its derivative in either is the other, or
 * twice that if they are the same. */
static size_t holder(const pap_block_entry *entries, const pap_block_entry *a,
                     const pap_block_entry *b)
{
    const size_t row = a->row > b->row ? a->row : b->row, column = a->row + b->row - row;
    size_t at = 0;
    while (entries[at].block != a->block || entries[at].row != row || entries[at].column != column)
        at++;
    return at;
}

pap_dense pap_roots_jacobian(pap_arena *arena, const pap_block_entry *entries, size_t count,
                             const double *roots)
{
    const pap_dense jacobian = pap_dense_new(arena, count, count);
    for (size_t a = 0; a < count; a++)
        for (size_t b = 0; b < count; b++)
            if (share_a_column(&entries[a], &entries[b]))
                pap_dense_row(jacobian, holder(entries, &entries[a], &entries[b]))[a] =
                    (a == b ? 2 : 1) * roots[b];
    return jacobian;
}

void pap_roots_subtract_curvature(const pap_block_entry *entries, const double *gradient,
                                  pap_dense information)
{
    for (size_t a = 0; a < information.rows; a++)
        for (size_t b = 0; b < information.rows; b++)
            if (share_a_column(&entries[a], &entries[b]))
                pap_dense_row(information, a)[b] -=
                    (a == b ? 2 : 1) * gradient[holder(entries, &entries[a], &entries[b])];
}
