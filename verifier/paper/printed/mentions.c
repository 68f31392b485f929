#include "verifier/paper/printed/mentions.h"

typedef struct {
    pap_arena *arena;
    const pap_lexeme *at, *end;
    const pap_lexeme *since; /* where the last mention ended */
    pap_bracket bracket;     /* the innermost that is open */
    pap_printed df;          /* for the next mention */
    const pap_lexeme *test;  /* the name before those degrees of freedom */
} scan;

static pap_lexeme_kind kind_at(const scan *job, const pap_lexeme *at)
{
    return at < job->end ? at->kind : PAP_LEX_END;
}

static bool is_relation(pap_lexeme_kind kind)
{
    return kind == PAP_LEX_EQUALS || kind == PAP_LEX_BELOW || kind == PAP_LEX_ABOVE;
}

static pap_printed printed_at(const scan *job, const pap_lexeme *number)
{
    const pap_lexeme_kind before = number > job->since ? number[-1].kind : PAP_LEX_END;
    const bool bound = before == PAP_LEX_BELOW || before == PAP_LEX_ABOVE;
    const char *start = bound ? number[-1].start : number->start;
    const char *end = kind_at(job, number + 1) == PAP_LEX_STARS ? number[1].end : number->end;
    return (pap_printed){.text = pap_arena_printf(job->arena, "%.*s", (int)(end - start), start),
                         .value = number->value,
                         .scale = 1,
                         .decimals = number->decimals,
                         .relation = !bound                    ? PAP_PRINTED_EQUAL
                                     : before == PAP_LEX_BELOW ? PAP_PRINTED_BELOW
                                                               : PAP_PRINTED_ABOVE};
}

/* Steps over the brackets of "t(39) =", "F(1, 39) =" or "χ²(1, N = 90) =". */
static bool skip_degrees(scan *job)
{
    enum { MOST_INSIDE = 8 };
    const pap_lexeme *open = job->at, *close = open + 1;
    if (open == job->since || !pap_lexeme_is(open - 1, "t|f|χ2|x2|chi2|square*|r|h"))
        return false;
    while (close < job->end && close < open + MOST_INSIDE && close->kind != PAP_LEX_CLOSE)
        close++;
    if (kind_at(job, close) != PAP_LEX_CLOSE || !is_relation(kind_at(job, close + 1)))
        return false;
    if (pap_lexeme_is(open - 1, "t|f") && close[-1].kind == PAP_LEX_NUMBER)
        job->df = printed_at(job, close - 1);
    job->test = open - 1;
    job->at = close + 1;
    return true;
}

/* The 95 of "95% CI" and of "CI 95%" is part of a name. */
static bool is_level(const scan *job)
{
    const pap_lexeme *first = job->at > job->since ? job->at - 1 : job->at;
    return job->at + 2 < job->end && pap_level_in(first, job->at + 1) > 0;
}

static const pap_lexeme *past_marks(const scan *job, const pap_lexeme *at, pap_mention *mention)
{
    for (; kind_at(job, at) == PAP_LEX_PERCENT || kind_at(job, at) == PAP_LEX_STARS; at++)
        if (at->kind == PAP_LEX_PERCENT)
            mention->percent = true;
        else
            mention->number.stars = (unsigned)at->value;
    return at;
}

/* A comma joins two limits only where an interval is announced, or they fill a bracket or a cell.
 */
static const pap_lexeme *read_upper(const scan *job, const pap_lexeme *at, pap_mention *mention)
{
    const bool joined =
        kind_at(job, at) == PAP_LEX_DASH || (at < job->end && pap_lexeme_is(at, "to"));
    const pap_lexeme *upper = at + (joined || kind_at(job, at) == PAP_LEX_COMMA);
    if (kind_at(job, upper) != PAP_LEX_NUMBER || mention->number.stars ||
        (mention->quantity != PAP_Q_UNSAID && mention->quantity != PAP_Q_INTERVAL &&
         mention->quantity != PAP_Q_SPREAD) ||
        (upper + 2 < job->end && pap_level_in(upper, upper + 1) > 0))
        return at;
    pap_mention whole = *mention;
    const pap_lexeme *end = past_marks(job, upper + 1, &whole);
    const bool fills = (mention->first == job->since || mention->first[-1].kind == PAP_LEX_OPEN) &&
                       (kind_at(job, end) == PAP_LEX_CLOSE || (end == job->end && upper > at));
    if (!joined && !fills && mention->quantity != PAP_Q_INTERVAL)
        return at;
    whole.upper = printed_at(job, upper);
    /* In "(0.5 –1.2)" the dash is no minus. */
    if (upper == at && upper->value < whole.number.value && -upper->value >= whole.number.value) {
        whole.upper.value = -upper->value;
        whole.upper.text = pap_arena_printf(job->arena, "%.*f", upper->decimals, -upper->value);
    }
    *mention = whole;
    return end;
}

static size_t words_between(const pap_lexeme *first, const pap_lexeme *end)
{
    size_t count = 0;
    for (; first < end; first++)
        count += first->kind == PAP_LEX_WORD;
    return count;
}

static pap_quantity test_named(const pap_lexeme *name)
{
    return pap_lexeme_is(name, "t")   ? PAP_Q_T
           : pap_lexeme_is(name, "f") ? PAP_Q_F
           : pap_lexeme_is(name, "r") ? PAP_Q_ESTIMATE
                                      : PAP_Q_CHI2;
}

static pap_mention read_mention(scan *job)
{
    const pap_lexeme *number = job->at, *name = job->test ? job->test : number;
    pap_mention mention = {.quantity = job->test ? test_named(job->test)
                                                 : pap_quantity_before(job->since, number, &name),
                           .number = printed_at(job, number),
                           .df = job->df,
                           .level = pap_level_in(job->since, number),
                           .bracket = job->bracket,
                           .plus_minus =
                               number > job->since && number[-1].kind == PAP_LEX_PLUS_MINUS,
                           .first = number};
    /* "95% confidence interval [CI]" is all one name. */
    for (const pap_lexeme *at = job->since; mention.level > 0 && at < name; at++)
        if (at->kind == PAP_LEX_NUMBER)
            name = at;
    mention.words_before = words_between(job->since, name);
    const pap_lexeme *at = read_upper(job, past_marks(job, number + 1, &mention), &mention);
    mention.fraction = kind_at(job, at) == PAP_LEX_SLASH && kind_at(job, at + 1) == PAP_LEX_NUMBER;
    at += mention.fraction ? 2 : 0;
    if (kind_at(job, at) == PAP_LEX_CLOSE && kind_at(job, at + 1) == PAP_LEX_STARS)
        mention.number.stars = (unsigned)at[1].value;
    job->at = job->since = mention.end = at;
    job->df = (pap_printed){0};
    job->test = NULL;
    return mention;
}

/* "ns" stands for a p above 0.05. */
static pap_mention read_ns(scan *job, size_t size)
{
    const pap_mention mention = {
        PAP_Q_P,
        {"ns", .value = 0.05, .scale = 1, .decimals = 2, .relation = PAP_PRINTED_ABOVE},
        .bracket = job->bracket,
        .first = job->at,
        .end = job->at + size};
    job->at = job->since = mention.end;
    return mention;
}

static size_t size_of_ns(const scan *job)
{
    if (pap_lexeme_is(job->at, "ns"))
        return 1;
    return pap_lexeme_is(job->at, "n") && job->at + 1 < job->end && pap_lexeme_is(job->at + 1, "s")
               ? 2
               : 0;
}

pap_mentions pap_mentions_between(pap_arena *arena, const pap_lexeme *first, const pap_lexeme *end)
{
    enum { DEEPEST = 8 };
    size_t most = 0, depth = 0;
    for (const pap_lexeme *at = first; at < end; at++)
        most += at->kind == PAP_LEX_NUMBER || pap_lexeme_is(at, "ns|n");
    pap_mentions all = {.items = PAP_NEW(arena, pap_mention, most)};
    pap_bracket open[DEEPEST] = {PAP_BARE};
    for (scan job = {arena, first, end, .since = first}; job.at < end;) {
        job.bracket = open[depth];
        if (job.at->kind == PAP_LEX_NUMBER && !is_level(&job)) {
            all.items[all.count++] = read_mention(&job);
        } else if (size_of_ns(&job)) {
            all.items[all.count++] = read_ns(&job, size_of_ns(&job));
        } else if (job.at->kind != PAP_LEX_OPEN || !skip_degrees(&job)) {
            if (job.at->kind == PAP_LEX_OPEN && depth + 1 < DEEPEST)
                open[++depth] = job.at->bracket;
            depth -= job.at->kind == PAP_LEX_CLOSE && depth;
            job.at++;
        }
    }
    all.words_after = words_between(all.count ? all.items[all.count - 1].end : first, end);
    return all;
}
