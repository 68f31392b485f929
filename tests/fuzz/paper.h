/* What the fuzzers of papers share: whatever was read has its results read too. */
#ifndef PAP_FUZZ_PAPER_H
#define PAP_FUZZ_PAPER_H

#include <stdlib.h>

#include "data/paper/assemble.h"
#include "verifier/paper/printed/results.h"
#include "verifier/paper/stems.h"

static inline void finish_paper(pap_blocks *blocks, pap_status status)
{
    pap_paper *paper = blocks->paper;
    pap_printed_results results = {0};
    pap_error err;
    if (status == PAP_OK && !blocks->excess) {
        pap_paper_assemble(blocks);
        if (pap_printed_results_read(&paper->arena, paper, &results, &err) != PAP_OK)
            results.count = 0;
    }
    for (size_t i = 0; i < results.count; i++) {
        const pap_printed_result *result = &results.items[i];
        (void)pap_stems_of(&paper->arena, result->row);
        for (size_t field = 0; result->table && field < PAP_CLAIM_FIELDS; field++)
            if (result->own.cells[field] > result->table->rows * result->table->columns)
                abort();
    }
    pap_buffer_free(&blocks->cells);
    pap_arena_free(&paper->arena);
}

#endif
