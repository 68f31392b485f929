/* The results that a paper prints, read with no regard to any plan. */
#ifndef PAP_PAPER_RESULTS_H
#define PAP_PAPER_RESULTS_H

#include "base/buffer.h"
#include "data/paper/paper.h"
#include "verifier/paper/printed/mentions.h"

enum { PAP_PAPER_MAX_RESULTS = 100000, PAP_OTHER_ESTIMATES = 2 };

typedef enum {
    PAP_PRINTS_EFFECT,      /* an estimate with its error, interval, p or stars; or a test */
    PAP_PRINTS_SUMMARY,     /* a mean with its SD, or a count */
    PAP_PRINTS_BARE_EFFECT, /* "by 8.4", in the abstract */
    PAP_PRINTS_PERHAPS      /* a result only if it is a hypothesis's, as a lone p is */
} pap_printed_kind;

/* How far a caption, note or sentence calls a result exploratory. */
typedef enum { PAP_NO_CAVEAT, PAP_CAVEAT_IN_NOTES, PAP_CAVEAT } pap_caveat;

/* Numbers of one result, or at the foot of one column. */
typedef struct {
    pap_printed numbers[PAP_CLAIM_FIELDS];
    unsigned unsure; /* a bit for each field that the paper may mean as something else */
    size_t cells[PAP_CLAIM_FIELDS]; /* in its table, row by row, from 1; 0 if in none */
} pap_printed_numbers;

typedef struct {
    pap_printed_kind kind;
    pap_printed_numbers own;
    const pap_printed_numbers *foot; /* its column's N, control mean and p, or NULL */
    pap_quantity test;               /* what its statistic is */
    double level;                    /* of its interval; 0 if it is not said */
    bool error_unsaid;               /* nothing says that its brackets hold an error */
    bool decrease;                   /* words give the sign, as in "fell by 3" */
    pap_printed other_estimates[PAP_OTHER_ESTIMATES]; /* that a sentence may mean instead */

    const pap_paper_table *table; /* NULL for a sentence */
    const char *location;
    const char *row, *column; /* of a sentence: its clause, and "" */
    const char *panel;        /* "" if there is none */
    const char *context;      /* the caption, or the whole sentence */
    bool among_regressors;    /* its table has a constant, as a regression's does */
    pap_caveat caveat;
    bool follow_up;  /* the paper says that it was registered after other data */
    bool recognised; /* or otherwise apt to be misread, so that it refutes nothing */
} pap_printed_result;

typedef struct {
    pap_arena *arena;
    pap_typography typography;
    pap_buffer list; /* of pap_printed_result, which moves as it grows */
} pap_result_reader;

typedef struct {
    pap_printed_result *items; /* sentences first; then each table's, row by row */
    size_t count;
    pap_typography typography;
} pap_printed_results;

PAP_MUST_USE pap_status pap_printed_results_read(pap_arena *arena, const pap_paper *paper,
                                                 pap_printed_results *out, pap_error *err);

/* For the readers of tables and sentences. */
void pap_table_results_read(pap_result_reader *reader, const pap_paper_table *table);
void pap_passage_results_read(pap_result_reader *reader, const pap_passage *passage);

/* Gives false, and adds nothing, once there are too many. */
bool pap_result_reader_add(pap_result_reader *reader, const pap_printed_result *result);

/* Puts a mention in its field, unless that is taken or there is none. */
bool pap_numbers_take(pap_printed_numbers *numbers, const pap_mention *mention,
                      pap_quantity quantity, size_t cell);

/* The same, for a result, which also learns the kind of its statistic and its interval's level. */
bool pap_result_take(pap_printed_result *result, const pap_mention *mention, pap_quantity quantity,
                     size_t cell);

static inline bool pap_result_prints(const pap_printed_result *result, pap_claim_field field)
{
    return result->own.numbers[field].text;
}

/* It has neither an estimate nor a statistic, so a p is the most that it can show. */
static inline bool pap_result_is_lone_p(const pap_printed_result *result)
{
    return !pap_result_prints(result, PAP_CLAIM_ESTIMATE) &&
           !pap_result_prints(result, PAP_CLAIM_STATISTIC);
}

/* Its row, column and panel, as one text. */
static inline const char *pap_result_label(pap_arena *arena, const pap_printed_result *result)
{
    return pap_arena_printf(arena, "%s, %s, %s", result->row, result->column, result->panel);
}

#endif
