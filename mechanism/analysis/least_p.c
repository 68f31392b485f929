#include "mechanism/analysis/least_p.h"

#include <math.h>

#include "estimators/redraw/draws.h"
#include "mechanism/analysis/guarding.h"

static double possible_draws(const pap_layout *layout, const pap_view *view)
{
    pap_arena arena = {0};
    unsigned char *arms = PAP_NEW(&arena, unsigned char, layout->clusters);
    for (size_t row = 0; row < layout->rows; row++)
        if (!isnan(view->d[row]) && (!view->inside || view->inside[row]))
            arms[layout->cluster[row]] = view->d[row] != 0 ? PAP_ARM_TREATED : PAP_ARM_CONTROL;
    const pap_redraw redraw = pap_redraw_of_arms(&arena, layout, arms);
    const double possible = pap_redraw_possible(&redraw);
    pap_arena_free(&arena);
    return possible;
}

static bool is_drawn(const pap_frame *frame, size_t hypothesis)
{
    return frame->plan->design.type != PAP_OBSERVATIONAL && frame->views[hypothesis].d &&
           frame->views[hypothesis].binary;
}

static double least_of(const pap_plan *plan, const pap_hypothesis *h, double possible)
{
    const double least = fmin((h->alternative == PAP_TWO_SIDED ? 2 : 1) / possible, 1);
    return possible > 1 && least > pap_least_level(plan, h) / 10 ? least : NAN;
}

double pap_least_p(const pap_frame *frame, size_t hypothesis)
{
    return is_drawn(frame, hypothesis)
               ? least_of(frame->plan, &frame->plan->hypotheses[hypothesis],
                          possible_draws(&frame->layout, &frame->views[hypothesis]))
               : NAN;
}

/* Zero for a hypothesis that is not drawn. */
static const double *count_draws(pap_arena *arena, const pap_frame *frame)
{
    const pap_view *views = frame->views;
    double *possible = PAP_NEW(arena, double, frame->plan->hypothesis_count);
    for (size_t i = 0; i < frame->plan->hypothesis_count; i++) {
        size_t twin = 0;
        while (views[twin].d != views[i].d || views[twin].inside != views[i].inside)
            twin++;
        if (is_drawn(frame, i))
            possible[i] = twin < i ? possible[twin] : possible_draws(&frame->layout, &views[i]);
    }
    return possible;
}

pap_names pap_least_p_notes(pap_arena *arena, const pap_frame *frame)
{
    const pap_plan *plan = frame->plan;
    const double *possible = count_draws(arena, frame);
    double *least = PAP_NEW(arena, double, plan->hypothesis_count);
    for (size_t i = 0; i < plan->hypothesis_count; i++)
        least[i] = least_of(plan, &plan->hypotheses[i], possible[i]);
    pap_names notes = {0};
    for (size_t i = 0; i < plan->hypothesis_count; i++) {
        const double own = least[i];
        if (isnan(own))
            continue;
        pap_names ids = {0};
        double level = 1;
        for (size_t k = i; k < plan->hypothesis_count; k++)
            if (least[k] == own && possible[k] == possible[i]) {
                pap_names_add(arena, &ids, plan->hypotheses[k].id);
                level = fmin(level, pap_least_level(plan, &plan->hypotheses[k]));
                least[k] = NAN;
            }
        const char *advice =
            own > level ? pap_arena_printf(arena,
                                           " That cannot reject at %.2g. Add units or clusters, or "
                                           "merge blocks.",
                                           level)
                        : "";
        pap_names_add(arena, &notes,
                      pap_arena_printf(arena,
                                       "Treatment can be drawn in only %.0f ways, so the least p "
                                       "that this design allows is %.3g, for %s.%s",
                                       possible[i], own, pap_names_join(arena, &ids), advice));
    }
    return notes;
}
