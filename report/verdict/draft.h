/* A paper's results as a claims table, for a person to correct. */
#ifndef PAP_REPORT_DRAFT_H
#define PAP_REPORT_DRAFT_H

#include "data/csv_writer.h"
#include "verifier/paper/matching.h"

/* The numbers are as printed, right or wrong. Gives how many rows it wrote. */
size_t pap_draft_write(const pap_matching *matching, pap_csv_writer *csv);

#endif
