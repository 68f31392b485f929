/* The words by which a plan knows each of its hypotheses. */
#ifndef PAP_PAPER_LEXICON_H
#define PAP_PAPER_LEXICON_H

#include <stdint.h>

#include "schema/plan.h"

/* A hypothesis's outcome has several names, such as its column and its label. */
enum { PAP_OUTCOME_NAMES = 6 };

/* What a word is to one hypothesis. The bits below these say which names it is in. */
enum {
    PAP_WORD_ARM = 1 << PAP_OUTCOME_NAMES,
    PAP_WORD_SUBGROUP = PAP_WORD_ARM << 1,
    PAP_WORD_OTHER = PAP_WORD_ARM << 2
};

typedef struct {
    uint16_t *uses; /* for each hypothesis */
    bool is_arm;    /* of the design, other than the control */
    bool is_treatment;
} pap_plan_word;

typedef struct {
    uint8_t sizes[PAP_OUTCOME_NAMES]; /* how many words each name has */
    bool has_subgroup;
} pap_hypothesis_words;

typedef struct {
    pap_arena *arena;
    const pap_plan *plan;
    pap_buffer words; /* of pap_plan_word */
    json_t *index;    /* from a stem to its place among them */
    pap_hypothesis_words *hypotheses;
} pap_lexicon;

/* `labels` is NULL, or an object from a column's name to its label in the data file. */
pap_lexicon pap_lexicon_of(pap_arena *arena, const pap_plan *plan, const json_t *labels);
void pap_lexicon_free(pap_lexicon *lexicon);

/* NULL if the plan does not know the stem. It is good until a word is added. */
const pap_plan_word *pap_lexicon_find(const pap_lexicon *lexicon, const char *stem);

void pap_lexicon_add_treatment(pap_lexicon *lexicon, const char *text, bool arm);

#endif
