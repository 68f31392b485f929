/* The quick way through delimited text. A tile is a run of regular rows, whose fields are all found
 * first and then read a column at a time. It gives the same cells as reading field by field. */
#ifndef PAP_TILES_H
#define PAP_TILES_H

#include "data/read/decimal.h"

enum {
    PAP_TILE_FIELDS = 1 << 14, /* a tile ends once it has this many fields */
    PAP_TILE_ROWS = 16,        /* and this many rows */
    PAP_TILE_MARGIN = 64       /* bytes that must be readable before and after a tile */
};

typedef struct {
    const char *text;
    size_t width, rows;
    char delimiter;
    bool breaks; /* a line may end inside quotes */
    /* Field i runs from starts[i] to the separator before starts[i + 1]. The caller gives it room
     * for PAP_TILE_FIELDS + PAP_TILE_ROWS * width + 2 * PAP_TILE_MARGIN. */
    uint32_t *starts;
} pap_tile;

/* Sets `rows` and `breaks`, from the rows that end before `end`. It stops at one that is empty, is
 * not of the width, or has a stray quote. Without AVX2 it finds no row. */
void pap_tile_find(pap_tile *tile, const char *end);

/* Stores a column's plain numbers and empty cells from `row` on, and returns the first row that has
 * anything else, or `rows`. With `spelled`, only a number in its shortest form is plain. */
size_t pap_tile_numbers(const pap_tile *tile, size_t column, size_t row, bool spelled,
                        double *cells, unsigned *shapes);

#endif
