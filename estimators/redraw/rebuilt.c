#include "estimators/redraw/rebuilt.h"

#include <string.h>

#include "estimators/design/rebuild.h"

typedef struct {
    pap_recipe *recipes; /* of each follower */
    const pap_column *observed;
    pap_column treatment; /* under the draw */
    size_t row_of_arm[PAP_ARM_TREATED + 1];
    unsigned char *arms; /* of each unit, and then of none */
    double *residuals, *totals, *means;
    pap_neyman_tile tile;
} rebuilding;

static pap_cluster_arm arm_of(double d)
{
    return isnan(d) ? PAP_ARM_NEITHER : d != 0 ? PAP_ARM_TREATED : PAP_ARM_CONTROL;
}

static rebuilding *make_room(pap_arena *arena, const pap_guard *guard,
                             const pap_neyman_design *design)
{
    const pap_guard_data *data = &guard->data;
    const pap_layout *layout = data->layout;
    const pap_column *observed = pap_frame_column(data->frame, data->treatment);
    rebuilding *room = PAP_NEW(arena, rebuilding, 1);
    *room = (rebuilding){.recipes = PAP_NEW(arena, pap_recipe, guard->rebuilds),
                         .observed = observed,
                         .treatment = *observed,
                         .arms = PAP_NEW(arena, unsigned char, design->units + 1),
                         .residuals = PAP_NEW(arena, double, data->count),
                         .totals = PAP_NEW(arena, double, layout->clusters),
                         .means = PAP_NEW(arena, double, 2 * layout->blocks),
                         .tile = pap_neyman_tile_new(arena, design)};
    room->treatment.numbers = observed->numbers ? PAP_NEW(arena, double, layout->rows) : NULL;
    room->treatment.codes = observed->codes ? PAP_NEW(arena, uint32_t, layout->rows) : NULL;
    for (size_t row = 0; row < layout->rows; row++)
        room->row_of_arm[arm_of(data->d[row])] = row;
    for (size_t k = 0; k < guard->rebuilds; k++)
        room->recipes[k] = pap_recipe_of(arena, data->frame, guard->followers[k].outcome);
    return room;
}

/* A row that changes arms takes the cell of a row that was in its new one. */
static void assign(const pap_guard_data *data, const pap_neyman_design *design, rebuilding *room)
{
    for (size_t row = 0; row < data->layout->rows; row++) {
        const pap_cluster_arm was = arm_of(data->d[row]);
        const pap_cluster_arm now = room->arms[design->unit[data->layout->cluster[row]]];
        const bool stays = was == PAP_ARM_NEITHER || now == PAP_ARM_NEITHER || now == was;
        const size_t from = stays ? row : room->row_of_arm[now];
        if (room->treatment.numbers)
            room->treatment.numbers[row] = room->observed->numbers[from];
        if (room->treatment.codes)
            room->treatment.codes[row] = room->observed->codes[from];
    }
}

/* The fit stays as it was, so each residual moves as its outcome does. */
static void follow(const pap_guard_data *data, const pap_follower *follower,
                   const pap_recipe *recipe, rebuilding *room)
{
    pap_arena scratch = {0};
    const double *observed = pap_frame_column(data->frame, follower->outcome)->numbers;
    const double *y = pap_recipe_follow(recipe, &room->treatment, &scratch);
    for (size_t i = 0; i < data->count; i++) {
        const uint32_t row = data->rows[i];
        const double factor = follower->factors ? follower->factors[row] : 1;
        if (factor != 0)
            room->residuals[i] += y ? factor * (y[row] - observed[row]) : NAN;
    }
    pap_arena_free(&scratch);
}

double pap_guard_measure_rebuilt(const pap_guard *guard, const pap_neyman_design *design,
                                 const pap_draw *draw, pap_arena *arena, void **room)
{
    const pap_guard_data *data = &guard->data;
    rebuilding *own = *room = *room ? *room : make_room(arena, guard, design);
    pap_draw_arms(&design->redraw, draw, own->arms);
    assign(data, design, own);
    memcpy(own->residuals, data->residuals, data->count * sizeof *own->residuals);
    for (size_t k = 0; k < guard->rebuilds; k++)
        follow(data, &guard->followers[k], &own->recipes[k], own);
    double t[PAP_NEYMAN_TILE];
    pap_guard_totals(data, own->residuals, own->means, own->totals);
    pap_neyman_load(design, data->layout, own->totals, guard->side, own->means, &own->tile, 0);
    PAP_KERNEL_CHOOSE(pap_neyman_measure)(design, &own->tile, draw->order, t);
    return t[0];
}
