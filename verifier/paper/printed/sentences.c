/* Results in running text, as "b = 0.99, 95% CI [0.5, 1.5], p < .001" or "F(1, 98) = 5.2". */
#include <math.h>
#include <string.h>

#include "verifier/paper/printed/legend.h"
#include "verifier/paper/printed/results.h"

/* How many other words may stand between an estimate and its first companion; and between two. */
enum { WORDS_AFTER_ESTIMATE = 14, WORDS_BETWEEN = 2, LONGEST_SENTENCE = 2000 };

typedef struct {
    pap_result_reader *reader;
    pap_arena *scratch;
    const pap_passage *passage;
    const pap_lexeme *first, *end;
    pap_mentions mentions;
    const char *wording, *text;
    const pap_lexeme *clause; /* where the last result ended */
    size_t unused;            /* the first mention that no result has */
} sentence;

static const char *text_between(pap_arena *arena, const pap_lexeme *first, const pap_lexeme *end)
{
    while (first < end && (first->kind == PAP_LEX_COMMA || first->kind == PAP_LEX_CLOSE))
        first++;
    size_t size = first < end ? (size_t)(end[-1].end - first->start) : 0;
    if (size > LONGEST_SENTENCE)
        for (size = LONGEST_SENTENCE; (first->start[size] & 0xc0) == 0x80;)
            size--;
    return pap_arena_printf(arena, "%.*s", (int)size, first->start);
}

/* Whether "by" leads to the number, as in "by about $40". */
static bool follows_by(const sentence *job, const pap_mention *mention)
{
    const pap_lexeme *at = mention->first;
    while (at > job->first &&
           pap_lexeme_is(at - 1, "about|roughly|around|nearly|almost|approximately|"
                                 "only|an|a|average|mean|of|some|us|usd"))
        at--;
    return at > job->first && pap_lexeme_is(at - 1, "by");
}

static bool has_effect_unit(const pap_mention *mention)
{
    const pap_lexeme *unit = mention->end;
    return pap_lexeme_is(unit, "pp|ppt|sd|sds|σ") ||
           (pap_lexeme_is(unit, "percentage|standard") &&
            pap_lexeme_is(unit + 1 + (unit[1].kind == PAP_LEX_DASH), "point*|deviation*"));
}

static bool is_called_effect(const sentence *job, const pap_mention *mention)
{
    return mention->quantity == PAP_Q_ESTIMATE || mention->number.stars ||
           (!mention->quantity && (follows_by(job, mention) || has_effect_unit(mention)));
}

/* What a number with no name of its own is, if it stands in brackets just after another. */
static pap_quantity quantity_at(const sentence *job, size_t i)
{
    const pap_mention *mention = &job->mentions.items[i];
    if (mention->quantity || !i)
        return mention->quantity;
    const bool opens = mention->first[-1].kind == PAP_LEX_OPEN &&
                       mention->words_before <= (mention->upper.text ? 3 : 0);
    const pap_printed *before = &mention[-1].number;
    if (mention->plus_minus && !mention->words_before)
        return PAP_Q_SPREAD;
    if (mention->upper.text && (opens || (!mention->words_before && mention->bracket)))
        return mention[-1].quantity == PAP_Q_D ||
                       (mention->number.value <= before->value &&
                        before->value <= mention->upper.value) ||
                       is_called_effect(job, mention - 1)
                   ? PAP_Q_INTERVAL
                   : PAP_Q_UNSAID;
    return opens && !mention->upper.text && !mention->percent &&
                   mention[-1].quantity <= PAP_Q_ESTIMATE && mention->number.decimals > 0 &&
                   mention->end->kind == PAP_LEX_CLOSE
               ? PAP_Q_SE
               : PAP_Q_UNSAID;
}

static bool may_be_estimate(const sentence *job, size_t i)
{
    const pap_mention *mention = &job->mentions.items[i];
    return !mention->upper.text && mention->number.relation == PAP_PRINTED_EQUAL &&
           quantity_at(job, i) <= PAP_Q_CONTROL_MEAN;
}

/* Of the numbers just before a companion, the likeliest to be its estimate: one in its interval,
 * then one that is called an effect, then the nearest. Gives the count of mentions if none is. */
static size_t choose_estimate(const sentence *job, size_t companion, pap_printed_result *result)
{
    const pap_mention *all = job->mentions.items, *interval = &all[companion];
    size_t near[PAP_OTHER_ESTIMATES + 1], count = 0, words = 0, best = 0;
    int most = -1;
    for (size_t i = companion; i > job->unused && count < PAP_COUNT(near); i--) {
        words += all[i].words_before;
        if (words > WORDS_AFTER_ESTIMATE)
            break;
        if (!may_be_estimate(job, i - 1))
            continue;
        const double size = fabs(all[i - 1].number.value), value = all[i - 1].number.value;
        const bool inside = interval->upper.text &&
                            ((interval->number.value <= value && value <= interval->upper.value) ||
                             (interval->number.value <= -size && -size <= interval->upper.value));
        const int merit = 4 * (all[i - 1].quantity == PAP_Q_ESTIMATE && !words) + 2 * inside +
                          is_called_effect(job, &all[i - 1]);
        best = merit > most ? count : best;
        most = merit > most ? merit : most;
        near[count++] = i - 1;
    }
    for (size_t k = 0, others = 0; k < count; k++)
        if (k != best)
            result->other_estimates[others++] = all[near[k]].number;
    return count ? near[best] : job->mentions.count;
}

static pap_printed_result result_in(sentence *job, const pap_lexeme *end)
{
    pap_arena *arena = job->reader->arena;
    const pap_passage *passage = job->passage;
    if (!job->wording) {
        job->wording = pap_wording_between(job->scratch, job->first, job->end);
        job->text = text_between(arena, job->first, job->end);
    }
    const char *heading = pap_wording(job->scratch, passage->location);
    const bool caveat = pap_wording_has_caveat(job->wording) ||
                        (pap_wording_has_caveat(heading) && !pap_wording_find(heading, "and"));
    return (pap_printed_result){
        .decrease = pap_wording_find(
            job->wording, "reduc*|lower*|decreas*|declin*|fell|fall*|drop*|less|fewer|short*|"
                          "small*|cut|cuts|loss|lost|below|slower|faster|improv*|worse*"),
        .location = passage->location,
        .row = text_between(arena, job->clause, end),
        .column = "",
        .panel = "",
        .context = job->text,
        .caveat = caveat ? PAP_CAVEAT : PAP_NO_CAVEAT,
        .follow_up = pap_wording_has_follow_up(job->wording),
        .recognised = passage->recognised};
}

/* Takes the companions that follow one another from `i`, and gives the first that does not. */
static size_t take_run(const sentence *job, size_t i, pap_printed_result *result)
{
    const pap_mention *all = job->mentions.items;
    for (const size_t first = i; i < job->mentions.count; i++) {
        const pap_quantity quantity = quantity_at(job, i);
        const bool late_estimate = quantity == PAP_Q_ESTIMATE && !all[i].words_before &&
                                   !pap_result_prints(result, PAP_CLAIM_ESTIMATE);
        const bool count = quantity == PAP_Q_N && !all[i].words_before;
        if ((!pap_quantity_accompanies(quantity) && !late_estimate && !count) ||
            (i > first && all[i].words_before > WORDS_BETWEEN) ||
            (result->kind == PAP_PRINTS_SUMMARY && pap_quantity_is_test(quantity)))
            break;
        /* An interval after an effect size is that of the effect size. */
        if (count || quantity == PAP_Q_SPREAD ||
            (quantity == PAP_Q_INTERVAL && i > first &&
             (all[i - 1].quantity == PAP_Q_D || all[i - 1].quantity == PAP_Q_ETA2)))
            continue;
        if (!pap_result_take(result, &all[i], quantity, 0) && i > first)
            break;
        if (quantity == PAP_Q_INTERVAL && !pap_result_prints(result, PAP_CLAIM_ESTIMATE))
            result->own.unsure |= 1U << PAP_CLAIM_CI_LOW | 1U << PAP_CLAIM_CI_HIGH;
    }
    return i;
}

/* Reads the result whose first companion is mention `i`, and gives the mention after it. */
static size_t read_result(sentence *job, size_t i)
{
    const pap_mention *all = job->mentions.items;
    const pap_quantity first = quantity_at(job, i);
    pap_printed_result result = result_in(job, all[i].first);
    const size_t chosen = choose_estimate(job, i, &result);
    const pap_mention *estimate = chosen < job->mentions.count ? &all[chosen] : NULL;
    const bool called = estimate && is_called_effect(job, estimate);
    const bool mean = estimate && (estimate->quantity == PAP_Q_MEAN ||
                                   estimate->quantity == PAP_Q_CONTROL_MEAN || estimate->fraction);
    /* A test may follow any number, such as a group's share. */
    if (estimate && (called || !pap_quantity_is_test(first)))
        (void)pap_result_take(&result, estimate, PAP_Q_ESTIMATE, 0);
    else if (estimate)
        result.other_estimates[PAP_OTHER_ESTIMATES - 1] = estimate->number;
    if (first == PAP_Q_SPREAD || (mean && !pap_quantity_is_test(first)))
        result.kind = PAP_PRINTS_SUMMARY;
    const size_t next = take_run(job, i, &result);
    const bool has_estimate = pap_result_prints(&result, PAP_CLAIM_ESTIMATE);
    if (result.kind == PAP_PRINTS_EFFECT &&
        (has_estimate ? (!all[i].quantity && !called && next == i + 1) || first == PAP_Q_DF ||
                            ((first == PAP_Q_D || first == PAP_Q_ETA2) && next == i + 1)
                      : !pap_result_prints(&result, PAP_CLAIM_STATISTIC)))
        result.kind = PAP_PRINTS_PERHAPS;
    result.row = text_between(job->reader->arena, job->clause, all[next - 1].end);
    if (has_estimate || result.kind != PAP_PRINTS_SUMMARY)
        (void)pap_result_reader_add(job->reader, &result);
    if (result.kind != PAP_PRINTS_SUMMARY)
        job->clause = all[next - 1].end;
    return job->unused = next;
}

/* "By 2030" and "by 12 months" give a time. */
static bool is_time(const pap_mention *mention)
{
    const pap_printed *number = &mention->number;
    return !number->decimals &&
           (pap_lexeme_is(mention->end, "month*|week*|year*|days") ||
            (number->value >= 1900 && number->value <= 2100 && !strchr(number->text, ',') &&
             mention->first->start[-1] == ' ' && !pap_lexeme_is(mention->end, "dollars|euros")));
}

static void read_bare(sentence *job, size_t i)
{
    const pap_mention *mention = &job->mentions.items[i];
    const pap_lexeme *end = mention->end;
    while (end < job->end && end->kind != PAP_LEX_COMMA && end->kind != PAP_LEX_NUMBER &&
           !pap_lexeme_is(end, "and|but|while|whereas"))
        end++;
    pap_printed_result result = result_in(job, end);
    result.kind = PAP_PRINTS_BARE_EFFECT;
    (void)pap_result_take(&result, mention, PAP_Q_ESTIMATE, 0);
    (void)pap_result_reader_add(job->reader, &result);
}

/* Whether a result that is read later takes mention `i` as its estimate. */
static bool has_companion_later(const sentence *job, size_t i)
{
    pap_printed_result unused;
    for (size_t k = i + 1; k < job->mentions.count && k <= i + PAP_OTHER_ESTIMATES + 1; k++)
        if (pap_quantity_accompanies(quantity_at(job, k)))
            return choose_estimate(job, k, &unused) == i;
    return false;
}

static void read_sentence(sentence *job)
{
    job->mentions = pap_mentions_between(job->reader->arena, job->first, job->end);
    for (size_t i = 0; i < job->mentions.count;) {
        const pap_mention *mention = &job->mentions.items[i];
        if (pap_quantity_accompanies(quantity_at(job, i))) {
            i = read_result(job, i);
            continue;
        }
        if (job->passage->abstract && !mention->quantity && may_be_estimate(job, i) &&
            is_called_effect(job, mention) && !is_time(mention) && !has_companion_later(job, i))
            read_bare(job, i);
        i++;
    }
}

void pap_passage_results_read(pap_result_reader *reader, const pap_passage *passage)
{
    if (!strpbrk(passage->text, "0123456789"))
        return;
    pap_arena scratch = {0};
    for (const pap_lexeme *first = pap_lexemes_of(&scratch, passage->text, reader->typography),
                          *end;
         first->kind != PAP_LEX_END; first = end + (end->kind != PAP_LEX_END)) {
        for (end = first; end->kind != PAP_LEX_END && end->kind != PAP_LEX_STOP;)
            end++;
        read_sentence(&(sentence){reader, &scratch, passage, first, end, .clause = first});
    }
    pap_arena_free(&scratch);
}
