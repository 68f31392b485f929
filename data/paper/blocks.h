/* What a format's reader writes: a file's paragraphs and tables, in the order of reading. */
#ifndef PAP_PAPER_BLOCKS_H
#define PAP_PAPER_BLOCKS_H

#include "base/buffer.h"
#include "data/paper/paper.h"

typedef enum {
    PAP_BLOCK_TEXT,
    PAP_BLOCK_HEADING,
    PAP_BLOCK_ABSTRACT, /* text that the format marks as the abstract's */
    PAP_BLOCK_CAPTION,  /* a table's, which may come before it or after */
    PAP_BLOCK_NOTE,     /* text that the format ties to the nearest table */
    PAP_BLOCK_TABLE
} pap_block_kind;

typedef struct pap_block {
    pap_block_kind kind;
    const char *text;
    pap_paper_table table;
    size_t page; /* from 1; 0 in a format with no pages */
    bool recognised;
    struct pap_block *previous, *next;
} pap_block;

/* Starts as {paper, source}. */
typedef struct {
    pap_paper *paper;   /* whose arena holds the blocks */
    const char *source; /* the file's name, for errors */
    size_t page;        /* these two describe the blocks that are added next */
    bool recognised;
    pap_block *first, *last;
    pap_buffer cells; /* of the table under way */
    size_t rows, row_width, widest, cells_so_far;
    const char *excess; /* the limit that the file has passed, in words; or NULL */
} pap_blocks;

/* Adds the text with its spaces made single, unless it is blank. Empties the buffer. */
void pap_blocks_text(pap_blocks *blocks, pap_block_kind kind, pap_buffer *text);

/* A table is built cell by cell. Rows that are wholly blank are dropped. */
void pap_blocks_cell(pap_blocks *blocks, pap_buffer *text, long span);
void pap_blocks_end_row(pap_blocks *blocks);
void pap_blocks_end_table(pap_blocks *blocks);

/* Notes something that may hold results and cannot be read. */
void pap_blocks_unread(pap_blocks *blocks, const char *format, ...) PAP_FORMAT(2, 3);

/* Appends text that is set above the line, so that R² and a footnote's mark join no number. */
void pap_text_raise(pap_buffer *out, const char *text);

#endif
