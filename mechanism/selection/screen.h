/* Results that were published with a probability that steps with z = estimate / se (Andrews and
 * Kasy). Thread-safe. */
#ifndef PAP_SCREEN_H
#define PAP_SCREEN_H

#include <stdbool.h>

#include "base/memory.h"
#include "mechanism/selection/truncated.h"

enum { PAP_SCREEN_MAX_CUTOFFS = 20 };

/* The cutoffs part z, or |z| if `symmetric`, into cells that hold their lower ends. */
typedef struct {
    size_t count; /* of cutoffs; there is one cell more */
    double cutoffs[PAP_SCREEN_MAX_CUTOFFS];
    double probabilities[PAP_SCREEN_MAX_CUTOFFS + 1]; /* only their ratios matter */
    bool symmetric;
} pap_screen;

/* Cutoffs must rise, and be positive if symmetric; some probability must be positive. */
PAP_MUST_USE pap_status pap_screen_check(const pap_screen *screen, pap_error *err);

/* A z that misses a cutoff only by the rounding of the division, as 0.196 / 0.1 does, is on it. */
double pap_screen_z(const pap_screen *screen, double estimate, double se);
size_t pap_screen_cell(const pap_screen *screen, double z);

/* "|z| < 1.96", or "0 <= z < 1.96". */
const char *pap_screen_cell_name(pap_arena *arena, const pap_screen *screen, size_t cell);

/* The cells along the whole line of z, with the mirror images of symmetric ones. */
typedef struct {
    size_t count;
    double edges[2 * PAP_SCREEN_MAX_CUTOFFS + 2]; /* count + 1, from minus to plus infinity */
    size_t cells[2 * PAP_SCREEN_MAX_CUTOFFS + 1];
} pap_screen_line;

pap_screen_line pap_screen_unfold(const pap_screen *screen);

/* Bad input: a result that the screen could not have passed, or one on its very edge. */
PAP_MUST_USE pap_status pap_screen_correct(const pap_screen *screen, double estimate, double se,
                                           double level, pap_corrected *out, pap_error *err);

#endif
