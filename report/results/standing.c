#include "report/results/standing.h"

const char *pap_position_words(const pap_position *position)
{
    return position->standing == PAP_DEVIATED && position->only_in_tests
               ? "in a test that changed after its data"
               : pap_standing_words[position->standing];
}

void pap_position_cell(pap_grid *grid, const pap_position *position)
{
    pap_grid_cell(grid, "%s", pap_position_words(position))->shade =
        position->standing == PAP_CONFIRMATORY ? PAP_SHADE_PLAIN : PAP_SHADE_WARY;
}

pap_position *pap_logged_positions(pap_arena *arena, const pap_history *history,
                                   const pap_logged_result *logged)
{
    return pap_positions_of(arena, history, logged->version->plan, logged->version->number, logged);
}

bool pap_any_departs(const pap_plan *plan, const pap_position *positions)
{
    for (size_t i = 0; positions && i < plan->hypothesis_count; i++)
        if (positions[i].standing != PAP_CONFIRMATORY)
            return true;
    return false;
}
