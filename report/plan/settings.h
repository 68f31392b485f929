/* A plan's registered values, each exactly, in the words of the option that holds it. The words
 * come through the plan's JSON Schema, so a new key, estimator, model or rule needs nothing here.
 */
#ifndef PAP_SETTINGS_H
#define PAP_SETTINGS_H

#include "report/document/document.h"
#include "schema/plan.h"

typedef struct {
    pap_document *document;
    const pap_plan *plan;
    bool anonymous; /* leaves out what names a file or a program */
    json_t *schema;
    json_t *told; /* from each long object that has been given, to where */
} pap_settings;

pap_settings pap_settings_open(pap_document *document, const pap_plan *plan, bool anonymous);
void pap_settings_close(pap_settings *settings);

/* The keys that the plan has at its top, in the options' order. */
pap_names pap_settings_keys(const pap_settings *settings);

/* The top key `key`, as one fact and those within it. */
void pap_settings_add(pap_settings *settings, const char *key);

/* A fact for each member of `part`, which is the value of the top key or an item of it, but for the
 * keys in `shown`, a list that ends with NULL. `name` is how a later part can refer to this one. */
void pap_settings_add_members(pap_settings *settings, const char *key, const json_t *part,
                              const char *name, const char *const *shown);

/* Any JSON value on one line, with nothing rounded or cut. */
const char *pap_exact_words(pap_arena *arena, const json_t *value);

/* "Ethics approval" for "ethics_approval". */
const char *pap_key_words(pap_arena *arena, const char *key);

#endif
