/* Options described as data. One table serves validation, defaults, help and the JSON Schema. */
#ifndef PAP_OPTION_H
#define PAP_OPTION_H

#include "base/json.h"

typedef enum {
    PAP_OPTION_FLAG,    /* true or false */
    PAP_OPTION_INTEGER, /* from `min` to `max`; 5.0 is written back as 5 */
    PAP_OPTION_NUMBER,  /* from `min` to `max`, or any if both are 0; 1 is written back as 1.0 */
    PAP_OPTION_TEXT,    /* a string that is not empty */
    PAP_OPTION_CHOICE,  /* one of `choices` */
    PAP_OPTION_TEXTS,   /* a list of strings; a lone string becomes a list */
    PAP_OPTION_COLUMN,  /* a column's name: in an estimator's options, the data must have it */
    PAP_OPTION_COLUMNS, /* a list of distinct such names; a lone name becomes a list */
    PAP_OPTION_NUMBERS, /* a list of numbers, each bounded as a NUMBER is */
    PAP_OPTION_OBJECT,  /* an object with `fields` */
    PAP_OPTION_OBJECTS, /* a list of such objects; a lone object becomes a list */
    PAP_OPTION_LEARNER, /* a learner's name or object, which the resolver checks against its row */
    PAP_OPTION_ANY      /* checked by its owner; `schema` describes it */
} pap_option_type;

/* A table of options ends with {0}. */
typedef struct pap_option {
    const char *name;
    pap_option_type type;
    const char *help;
    const char *fallback; /* the default, as JSON text; without one the key may be absent */
    bool required;
    double min, max;
    bool open;                  /* the bounds themselves are excluded */
    bool labels;                /* the cells of a COLUMN or COLUMNS are labels, not numbers */
    bool or_text;               /* an expression, as text, may stand in place of OBJECTS */
    const char *const *choices; /* ends with NULL; an INTEGER or NUMBER accepts these words too */
    const struct pap_option *fields; /* if NULL, the owner checks the object's keys */
    const char *schema;              /* for ANY: its JSON Schema, as text */
} pap_option;

#define PAP_CHOICES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Checks `object` against `options` and, if not NULL, `more`, and writes in the defaults. An
 * unknown key is an error that suggests the nearest. `path` names the object in messages, as in
 * "hypotheses[0].estimator", and is "" at the top. Applying twice changes nothing. */
PAP_MUST_USE pap_status pap_options_apply(const pap_option *options, const pap_option *more,
                                          const char *path, json_t *object, pap_error *err);

/* The position in `choices` of the object's member, or of the closing NULL. */
size_t pap_option_choice(const json_t *object, const char *key, const char *const *choices);

/* Names the JSON file before an error. A message that opens with a key's path,
 * as those of options do, gives that field too. */
void pap_error_in_json(pap_error *err, const char *file);

#endif
