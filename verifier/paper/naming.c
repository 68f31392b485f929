#include "verifier/paper/naming.h"

#include "verifier/paper/stems.h"

/* A set of a result's words: the near ones in the low half, and the far ones in the high. */
typedef uint64_t word_set;
static const word_set near_words = (UINT64_C(1) << PAP_MOST_STEMS) - 1;

typedef struct {
    const pap_plan_word *words[2 * PAP_MOST_STEMS];
    size_t places[2 * PAP_MOST_STEMS], count;
    word_set arms;
    bool unknown; /* a near word is not the plan's */
} labels;

static void add_label(const pap_lexicon *lexicon, const pap_names *stems, const pap_names *near,
                      labels *out)
{
    for (size_t i = 0; i < stems->count; i++) {
        const pap_plan_word *word = pap_lexicon_find(lexicon, stems->items[i]);
        const size_t place = near ? PAP_MOST_STEMS + i : i;
        out->unknown |= !word && !near;
        if (!word || (near && pap_names_has(near, stems->items[i])))
            continue;
        out->arms |= (word_set)word->is_arm << place;
        out->words[out->count] = word;
        out->places[out->count++] = place;
    }
}

static labels labels_of(const pap_lexicon *lexicon, const char *near, const char *far)
{
    pap_arena scratch = {0};
    labels out = {0};
    const pap_names near_stems = pap_stems_of(&scratch, near),
                    far_stems = pap_stems_of(&scratch, far);
    add_label(lexicon, &near_stems, NULL, &out);
    add_label(lexicon, &far_stems, &near_stems, &out);
    pap_arena_free(&scratch);
    return out;
}

static word_set words_used(const labels *given, size_t hypothesis, unsigned uses)
{
    word_set set = 0;
    for (size_t i = 0; i < given->count; i++)
        set |= (word_set)((given->words[i]->uses[hypothesis] & uses) != 0) << given->places[i];
    return set;
}

/* Whether more than half the words of one of its outcome's names are among those `within`. */
static bool names_outcome(const pap_lexicon *lexicon, const labels *given, size_t hypothesis,
                          word_set within)
{
    if (!words_used(given, hypothesis, PAP_WORD_ARM - 1))
        return false;
    for (unsigned name = 0; name < PAP_OUTCOME_NAMES; name++)
        if (2 * __builtin_popcountll(words_used(given, hypothesis, 1U << name) & within) >
            lexicon->hypotheses[hypothesis].sizes[name])
            return true;
    return false;
}

/* Keeps those whose words, of the ones `within`, are not just some of another's. */
static size_t keep_best(const labels *given, word_set within, size_t *kept, size_t count,
                        word_set *sets)
{
    size_t left = 0;
    for (size_t i = 0; i < count; i++)
        sets[i] = words_used(given, kept[i], ~0U) & within;
    for (size_t i = 0; i < count; i++) {
        bool beaten = false;
        for (size_t k = 0; !beaten && k < count; k++)
            beaten = sets[i] != sets[k] && (sets[i] & ~sets[k]) == 0;
        if (!beaten)
            kept[left++] = kept[i];
    }
    return left;
}

/* Labels that lack its subgroup, or that have another arm and not its own, do not name it. */
static bool is_fully_named(const pap_lexicon *lexicon, const labels *given, size_t hypothesis)
{
    const word_set own_arm = words_used(given, hypothesis, PAP_WORD_ARM | PAP_WORD_OTHER);
    return (!lexicon->hypotheses[hypothesis].has_subgroup ||
            words_used(given, hypothesis, PAP_WORD_SUBGROUP)) &&
           (!(given->arms & near_words) || own_arm & given->arms);
}

pap_naming pap_lexicon_name(const pap_lexicon *lexicon, pap_arena *arena, const char *near,
                            const char *far)
{
    const labels given = labels_of(lexicon, near, far);
    const size_t all = given.count ? lexicon->plan->hypothesis_count : 0;
    pap_arena scratch = {0};
    size_t *kept = PAP_NEW(&scratch, size_t, all), count = 0;
    word_set *sets = PAP_NEW(&scratch, word_set, all);
    for (size_t i = 0; i < all; i++)
        if (names_outcome(lexicon, &given, i, near_words))
            kept[count++] = i;
    const bool close = count;
    for (size_t i = 0; !close && i < all; i++)
        if (names_outcome(lexicon, &given, i, ~(word_set)0))
            kept[count++] = i;
    count = keep_best(&given, near_words, kept, count, sets);
    count = keep_best(&given, ~(word_set)0, kept, count, sets);

    pap_naming out = {.hypotheses = PAP_NEW(arena, size_t, count),
                      .firm = close || !given.unknown,
                      .close = close};
    for (size_t i = 0; i < count; i++)
        if (is_fully_named(lexicon, &given, kept[i]))
            out.hypotheses[out.count++] = kept[i];
    out.allowed = out.count;
    for (size_t i = 0; (given.unknown || !out.count) && i < count; i++)
        if (!is_fully_named(lexicon, &given, kept[i]))
            out.hypotheses[out.allowed++] = kept[i];
    pap_arena_free(&scratch);
    return out;
}

static bool is_among(const size_t *hypotheses, size_t count, size_t hypothesis)
{
    for (size_t i = 0; i < count; i++)
        if (hypotheses[i] == hypothesis)
            return true;
    return false;
}

bool pap_naming_has(const pap_naming *named, size_t hypothesis)
{
    return is_among(named->hypotheses, named->allowed, hypothesis);
}

bool pap_naming_denies(const pap_naming *named, size_t hypothesis)
{
    return named->count && !pap_naming_has(named, hypothesis);
}

bool pap_label_names_outcome(const pap_lexicon *lexicon, const char *label)
{
    const labels given = labels_of(lexicon, label, "");
    for (size_t i = 0; i < lexicon->plan->hypothesis_count; i++)
        if (names_outcome(lexicon, &given, i, near_words))
            return true;
    return false;
}

bool pap_label_names_treatment(const pap_lexicon *lexicon, const char *label)
{
    const labels given = labels_of(lexicon, label, "");
    for (size_t i = 0; i < given.count; i++)
        if (given.words[i]->is_treatment)
            return true;
    return false;
}

static bool uses_word(const pap_lexicon *lexicon, const char *stem, size_t hypothesis)
{
    const pap_plan_word *word = pap_lexicon_find(lexicon, stem);
    return word && word->uses[hypothesis] & ~PAP_WORD_SUBGROUP;
}

/* Whether a label has `other`, where the hypothesis has `own`. */
static bool says_instead(const pap_lexicon *lexicon, const pap_names *stems, size_t hypothesis,
                         const char *own, const char *other)
{
    return pap_names_has(stems, other) && !pap_names_has(stems, own) &&
           uses_word(lexicon, own, hypothesis) && !uses_word(lexicon, other, hypothesis);
}

bool pap_label_opposes(const pap_lexicon *lexicon, const char *label, size_t hypothesis)
{
    static const char *const opposites[] = {"male female", "young old", "younger older",
                                            "rural urban", "poor rich", "low high"};
    pap_arena scratch = {0};
    const pap_names stems = pap_stems_of(&scratch, label);
    bool opposes = false, negated = false;
    for (const char *const *word = PAP_CHOICES("0", "no", "not", "non"); *word; word++)
        negated = negated || pap_names_has(&stems, *word);
    for (size_t i = 0; !negated && i < PAP_COUNT(opposites); i++) {
        const pap_names pair = pap_stems_of(&scratch, opposites[i]);
        opposes = opposes ||
                  says_instead(lexicon, &stems, hypothesis, pair.items[0], pair.items[1]) ||
                  says_instead(lexicon, &stems, hypothesis, pair.items[1], pair.items[0]);
    }
    pap_arena_free(&scratch);
    return opposes;
}

bool pap_label_favours(const pap_lexicon *lexicon, const char *label, size_t hypothesis,
                       size_t other)
{
    const labels given = labels_of(lexicon, label, "");
    return words_used(&given, hypothesis, PAP_WORD_ARM) & ~words_used(&given, other, PAP_WORD_ARM);
}
