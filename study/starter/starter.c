#include "study/starter/starter.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "data/read/read.h"

static json_t *strings_json(const pap_names *names)
{
    json_t *array = json_array();
    for (size_t i = 0; i < names->count; i++)
        json_array_append_new(array, json_string(names->items[i]));
    return array;
}

/* A whole number is written as one. */
static json_t *label_json(const char *label)
{
    const long long whole = strtoll(label, NULL, 10);
    return strcmp(pap_number_text((double)whole).text, label) == 0 ? json_integer(whole)
                                                                   : json_string(label);
}

/* A name for a column that the file lacks, unlike those that the plan takes from it. */
static const char *placeholder(pap_arena *arena, const pap_guess *guess, const char *name)
{
    while (pap_names_has(&guess->covariates, name) || pap_names_has(&guess->outcomes, name) ||
           (guess->id && strcmp(guess->id->name, name) == 0))
        name = pap_arena_printf(arena, "new_%s", name);
    return name;
}

/* Letters, digits and underscores from the words, unlike any id in `taken`, to which it is added.
 */
static const char *id_from(pap_arena *arena, const char *words, pap_names *taken)
{
    char *stem =
        pap_arena_printf(arena, "%s%.48s", isalpha((unsigned char)*words) ? "" : "h", words);
    for (char *at = stem; *at; at++)
        *at = (char)(isalnum((unsigned char)*at) ? *at : '_');
    const char *id = stem;
    for (size_t n = 2; pap_names_has(taken, id); n++)
        id = pap_arena_printf(arena, "%s_%zu", stem, n);
    pap_names_add(arena, taken, id);
    return id;
}

/* One for each outcome and each arm but the control. */
static json_t *hypotheses_json(pap_arena *arena, const pap_guess *guess)
{
    const pap_names *arms = &guess->arms;
    const bool plain = !arms->count || (arms->count == 2 && strcmp(arms->items[0], "0") == 0 &&
                                        strcmp(arms->items[1], "1") == 0);
    pap_names outcomes = guess->outcomes, taken = {0};
    if (!outcomes.count)
        pap_names_add(arena, &outcomes, placeholder(arena, guess, "outcome"));
    pap_names_add(arena, &taken, "primary");
    json_t *list = json_array();
    for (size_t i = 0; i < outcomes.count; i++)
        for (size_t arm = 1; arm < (plain ? 2 : arms->count); arm++) {
            const char *outcome = outcomes.items[i];
            const char *words = arms->count > 2
                                    ? pap_arena_printf(arena, "%s_%s", outcome, arms->items[arm])
                                    : outcome;
            json_t *contrast = plain ? NULL
                                     : json_pack("[o o]", label_json(arms->items[arm]),
                                                 label_json(arms->items[0]));
            json_array_append_new(list, json_pack("{ss ss so* ss s{ss}}", "id",
                                                  id_from(arena, words, &taken), "outcome", outcome,
                                                  "contrast", contrast, "alternative", "two_sided",
                                                  "estimator", "method", "crossfit"));
        }
    return list;
}

json_t *pap_starter_plan(const pap_guess *guess, size_t units, const pap_file_options *file)
{
    pap_arena arena = {0};
    const bool from_file = guess->unused.items != NULL;
    json_t *missing = guess->missing.count ? json_array() : NULL;
    for (size_t i = 0; i < guess->missing.count; i++)
        json_array_append_new(missing, label_json(guess->missing.items[i]));
    json_t *data = json_pack(
        "{ss ss so so* so*}", "id",
        guess->id   ? guess->id->name
        : from_file ? PAP_ROW_NUMBER
                    : "id",
        "treatment",
        guess->treatment ? guess->treatment->name : placeholder(&arena, guess, "treatment"),
        "covariates", strings_json(&guess->covariates), "categorical",
        guess->categorical.count ? strings_json(&guess->categorical) : NULL, "missing", missing);
    json_t *design = json_pack("{ss so* ss* ss*}", "type", "complete", "p",
                               guess->treatment ? NULL : json_real(0.5), "block",
                               guess->block ? guess->block->name : NULL, "cluster",
                               guess->cluster ? guess->cluster->name : NULL);
    if (units)
        json_object_set_new(design, "units", json_integer((json_int_t)units));
    json_t *sources =
        file->sheet || file->encoding
            ? json_pack("{s{ss* ss*}}", "data", "sheet", file->sheet, "encoding", file->encoding)
            : NULL;
    json_t *plan = json_pack("{si ss so* so so so}", "pap", 1, "title", "The study's question",
                             "sources", sources, "data", data, "design", design, "hypotheses",
                             hypotheses_json(&arena, guess));
    pap_arena_free(&arena);
    return plan;
}
