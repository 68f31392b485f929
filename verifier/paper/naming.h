/* Which hypotheses a result's labels name. */
#ifndef PAP_PAPER_NAMING_H
#define PAP_PAPER_NAMING_H

#include "verifier/paper/lexicon.h"

typedef struct {
    size_t *hypotheses;
    size_t count;   /* the first so many are named best */
    size_t allowed; /* with those after them, which words that the plan lacks may mean */
    bool firm;      /* the outcome is named close by, or no word close by is unknown */
    bool close;     /* the first of those */
} pap_naming;

/* `near` is the row, column and panel, or the clause; `far` is the caption, or the sentence. */
pap_naming pap_lexicon_name(const pap_lexicon *lexicon, pap_arena *arena, const char *near,
                            const char *far);

/* Whether the labels name the hypothesis, or may; and whether they name others instead. */
bool pap_naming_has(const pap_naming *named, size_t hypothesis);
bool pap_naming_denies(const pap_naming *named, size_t hypothesis);

bool pap_label_names_outcome(const pap_lexicon *lexicon, const char *label);
bool pap_label_names_treatment(const pap_lexicon *lexicon, const char *label);

/* Whether the label has the opposite of one of the hypothesis's words, as "male" for "female". */
bool pap_label_opposes(const pap_lexicon *lexicon, const char *label, size_t hypothesis);

/* Whether it has a word of the hypothesis's arm or regressor that the other's lacks. */
bool pap_label_favours(const pap_lexicon *lexicon, const char *label, size_t hypothesis,
                       size_t other);

#endif
