#include "verifier/paper/printed/legend.h"

#include <string.h>

static pap_bracket bracket_named(const pap_lexeme *at, const pap_lexeme *first)
{
    if (pap_lexeme_is(at, "parenthes*"))
        return PAP_ROUND;
    if (pap_lexeme_is(at, "braces"))
        return PAP_CURLY;
    if (!pap_lexeme_is(at, "bracket*"))
        return PAP_BARE;
    return at > first && pap_lexeme_is(at - 1, "round")   ? PAP_ROUND
           : at > first && pap_lexeme_is(at - 1, "curly") ? PAP_CURLY
                                                          : PAP_SQUARE;
}

/* Of "t statistics, from robust standard errors", the first is meant; and of "standard deviations
 * or errors", the one that goes with an estimate. */
static pap_quantity quantity_between(pap_arena *arena, const pap_lexeme *first,
                                     const pap_lexeme *end)
{
    static const pap_quantity likeliest_first[] = {
        PAP_Q_T, PAP_Q_ADJUSTED_P, PAP_Q_OTHER_P, PAP_Q_P, PAP_Q_INTERVAL, PAP_Q_SE, PAP_Q_SPREAD};
    const unsigned named = pap_quantities_in(pap_wording_between(arena, first, end));
    for (size_t i = 0; i < PAP_COUNT(likeliest_first); i++)
        if (named & 1U << likeliest_first[i])
            return likeliest_first[i];
    return PAP_Q_UNSAID;
}

static const pap_lexeme *next_bracket(const pap_lexeme *at, const pap_lexeme *first,
                                      const pap_lexeme *end)
{
    while (at < end && !bracket_named(at, first))
        at++;
    return at;
}

/* A sentence names its quantities either each before its brackets, or each after. */
static void read_brackets(pap_arena *arena, const pap_lexeme *first, const pap_lexeme *end,
                          pap_legend *legend)
{
    const pap_lexeme *at = next_bracket(first, first, end), *since = first;
    const bool before = at < end && quantity_between(arena, first, at);
    while (at < end) {
        const pap_lexeme *next = next_bracket(at + 1, first, end);
        pap_quantity *meaning = &legend->brackets[bracket_named(at, first)];
        const pap_quantity said =
            before ? quantity_between(arena, since, at) : quantity_between(arena, at, next);
        if (said && (!*meaning || *meaning == PAP_Q_SPREAD))
            *meaning = said;
        since = at + 1;
        at = next;
    }
}

/* A customary level, written as a chance, a percentage or a confidence; otherwise 0. */
static double level_of(const pap_lexeme *at)
{
    static const double levels[] = {0.2, 0.15, 0.1, 0.05, 0.025, 0.01, 0.005, 0.001, 0.0001};
    if (at->kind != PAP_LEX_NUMBER)
        return 0;
    const bool percent = at->value >= 1 || at[1].kind == PAP_LEX_PERCENT;
    const double value =
        !percent ? at->value : (at->value > 50 ? 100 - at->value : at->value) / 100;
    for (size_t i = 0; i < PAP_COUNT(levels); i++)
        if (value > levels[i] * 0.999 && value < levels[i] * 1.001)
            return levels[i];
    return 0;
}

static bool is_stars(const pap_lexeme *at)
{
    return at->kind == PAP_LEX_STARS && at->value <= PAP_LEGEND_STARS;
}

/* As in "* p < 0.1, ** p < 0.05". Gives whether every run of stars has its level so. */
static bool read_stars_in_turn(const pap_lexeme *all, double *stars)
{
    enum { REACH = 10 };
    for (const pap_lexeme *at = all; at->kind != PAP_LEX_END; at++) {
        if (!is_stars(at) || stars[(size_t)at->value] > 0)
            continue;
        const pap_lexeme *level = at + 1;
        while (level < at + REACH && level->kind != PAP_LEX_END && !is_stars(level) &&
               level_of(level) == 0)
            level++;
        stars[(size_t)at->value] = level_of(level);
        if (level_of(level) == 0)
            return false;
    }
    return true;
}

/* As in "*, ** and *** mark the 10, 5 and 1% levels": more stars go with a lower level. */
static void read_stars_by_rank(const pap_lexeme *first, const pap_lexeme *end, double *stars)
{
    double found[PAP_LEGEND_STARS + 1] = {0}, above = 1;
    for (size_t count = 1; count <= PAP_LEGEND_STARS; count++) {
        bool used = false;
        double next = 0;
        for (const pap_lexeme *at = first; at < end; at++) {
            used |= is_stars(at) && (size_t)at->value == count;
            next = level_of(at) < above && level_of(at) > next ? level_of(at) : next;
        }
        if (used && next == 0)
            return;
        above = used ? (found[count] = next) : above;
    }
    if (above < 1)
        memcpy(stars, found, sizeof found);
}

pap_legend pap_legend_read(pap_arena *arena, const char *text)
{
    const pap_lexeme *all = pap_lexemes_of(arena, text, (pap_typography){0});
    pap_legend legend = {.level = pap_level_in(all, NULL)};
    const bool in_turn = read_stars_in_turn(all, legend.stars);
    bool has_stars = false, has_levels = false;
    if (!in_turn)
        memset(legend.stars, 0, sizeof legend.stars);
    for (const pap_lexeme *first = all, *end; first->kind != PAP_LEX_END;
         first = end + (end->kind != PAP_LEX_END)) {
        for (end = first; end->kind != PAP_LEX_END && end->kind != PAP_LEX_STOP; end++)
            has_stars |= end->kind == PAP_LEX_STARS;
        read_brackets(arena, first, end, &legend);
        if (!in_turn)
            read_stars_by_rank(first, end, legend.stars);
    }
    for (size_t count = 1; count <= PAP_LEGEND_STARS; count++)
        has_levels |= legend.stars[count] > 0;
    legend.stars_mark_notes =
        has_stars && !has_levels &&
        !pap_wording_find(pap_wording_between(arena, all, NULL), "signific*|signif");
    return legend;
}

/* Whether one of the few words before `at` denies what follows. */
static bool is_denied(const char *wording, const char *at)
{
    enum { REACH = 5 };
    const char *from = at;
    for (size_t words = 0; from > wording && words < REACH;)
        words += *--from == ' ';
    const char *denial = pap_wording_find(from, "not|no|none|neither|nor|never|non|rather|without");
    return denial && denial < at;
}

bool pap_wording_has_caveat(const char *wording)
{
    static const char caveats[] =
        "exploratory|exploratorily|post hoc|posthoc|ex post analys*|unregistered|hypothesis "
        "generating|unplanned analys*|unplanned comparison*|unplanned subgroup*|unplanned test*";
    static const char planned[] =
        "preregistered|pre registered|prespecified|pre specified|registered|preplanned|pre "
        "planned|planned|preregistration|pre registration|analysis plan|pap|protocol specified";
    for (const char *at = wording; (at = pap_wording_find(at, caveats)); at++)
        if (!is_denied(wording, at) && strncmp(at, " exploratory factor ", 20) != 0)
            return true;
    /* Only small words may part the two, as in "not part of the pre-analysis plan". */
    for (const char *at = wording; (at = pap_wording_find(at, "not|non|outside")); at++) {
        const char *next = strchr(at + 1, ' ');
        while (next[1] && pap_wording_find(next, planned) != next &&
               pap_wording_find(next, "been|in|part|of|the|our|pre|included|specified|listed") ==
                   next)
            next = strchr(next + 1, ' ');
        if (pap_wording_find(next, planned) == next && !is_denied(wording, at))
            return true;
    }
    return false;
}

bool pap_wording_has_follow_up(const char *wording)
{
    return pap_wording_find(wording, "follow up hypothes*|standing is follow up|registered after");
}

bool pap_caption_describes_sample(const char *wording)
{
    return pap_wording_find(wording, "balanc*|characteristics|summary stat*|descriptive*|attrition|"
                                     "demographic*|means and standard dev*|means standard dev*|"
                                     "randomization check*|randomisation check*|flow of") &&
           !pap_wording_find(wording, "effect on|effects on|effect of|effects of|treatment effect*|"
                                      "effect by|effects by|impact*|heterogen*");
}
