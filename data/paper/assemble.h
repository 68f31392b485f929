/* From a file's blocks to the paper's tables and passages. */
#ifndef PAP_PAPER_ASSEMBLE_H
#define PAP_PAPER_ASSEMBLE_H

#include "data/paper/blocks.h"

/* Gives each table its caption and notes, finds the abstract, and adds them all to the paper. A
 * caption with no table is unread. */
void pap_paper_assemble(pap_blocks *blocks);

#endif
