#include "report/plan/design.h"

#include "mechanism/optimal/region.h"
#include "report/html/plot.h"
#include "report/terminal/grid.h"
#include "report/terminal/print.h"

typedef struct {
    pap_region region;
    const char *title, *across, *upward;
} picture;

static bool is_binary(const pap_problem *problem)
{
    return problem->model == PAP_MODEL_BINARY;
}

static const char *joined(pap_arena *arena, const pap_problem *problem, unsigned statistics,
                          const char *separator)
{
    const char *text = "";
    for (size_t a = 0; a < problem->cells.axes; a++)
        if (statistics >> a & 1)
            text =
                pap_arena_printf(arena, "%s%s%s", text, *text ? separator : "", problem->names[a]);
    return text;
}

static const char *axis_label(pap_arena *arena, const pap_problem *problem, unsigned statistics)
{
    if (!statistics)
        return "";
    return pap_arena_printf(arena, "%s %s", is_binary(problem) ? "successes in" : "z of",
                            joined(arena, problem, statistics, ", "));
}

/* One picture, or two where some normal statistics are on neither axis. */
static size_t pictures_of(pap_arena *arena, const pap_designed *design, picture *out)
{
    const pap_problem *problem = &design->problem;
    const size_t count = !is_binary(problem) && problem->cells.axes > 2 ? 2 : 1;
    for (size_t i = 0; i < count; i++) {
        const pap_region region =
            pap_region_of(arena, problem, &design->programme, &design->optimum, i ? 2 : NAN);
        const unsigned rest = ((1U << problem->cells.axes) - 1) & ~region.across & ~region.upward;
        out[i] =
            (picture){region, "Where the test rejects", axis_label(arena, problem, region.across),
                      axis_label(arena, problem, region.upward)};
        if (rest)
            out[i].title =
                pap_arena_printf(arena, "%s, with %s %s", out[i].title,
                                 joined(arena, problem, rest, ", "), i ? "at z = 2" : "missing");
    }
    return count;
}

/* The lower edge of a level. Unbounded cells are drawn as wide as the others. */
static double edge(const pap_problem *problem, size_t level)
{
    if (is_binary(problem))
        return (double)level - 0.5;
    const double *cuts = problem->cells.cuts[0];
    return cuts[0] + ((double)level - 1) * (cuts[1] - cuts[0]);
}

/* A box for each run of equal values in a row. */
static pap_plot_series boxes_of(pap_arena *arena, const pap_problem *problem,
                                const pap_region *region)
{
    const size_t room = region->columns * region->rows;
    double *x = PAP_NEW(arena, double, 5 * room), *x_end = x + room, *y = x_end + room,
           *y_end = y + room, *value = y_end + room;
    size_t count = 0;
    for (size_t i = 0; i < room; i++) {
        const size_t column = i % region->columns, row = i / region->columns;
        if (region->values[i] == 0)
            continue;
        if (!column || region->values[i] != region->values[i - 1]) {
            x[count] = edge(problem, column);
            y[count] = region->rows > 1 ? edge(problem, row) : -0.5;
            y_end[count] = region->rows > 1 ? edge(problem, row + 1) : 0.5;
            value[count++] = region->values[i];
        }
        x_end[count - 1] = edge(problem, column + 1);
    }
    return (pap_plot_series){PAP_MARK_CELLS, "rejects (pale: sometimes)", count, x, y, x_end, y_end,
                             .value = value};
}

pap_status pap_designed_draw(pap_arena *arena, const pap_designed *design, const char *path,
                             pap_error *err)
{
    const pap_problem *problem = &design->problem;
    static const char *const strip[] = {""}; /* the one row of a lone statistic */
    picture pictures[2];
    pap_plot_series boxes[2];
    pap_plot plots[2];
    const size_t count = pictures_of(arena, design, pictures);
    for (size_t i = 0; i < count; i++) {
        const pap_region *region = &pictures[i].region;
        boxes[i] = boxes_of(arena, problem, region);
        plots[i] = (pap_plot){.title = pictures[i].title,
                              .x = {.label = pictures[i].across,
                                    .min = edge(problem, 0),
                                    .max = edge(problem, region->columns)},
                              .y = {.label = pictures[i].upward,
                                    .min = edge(problem, 0),
                                    .max = edge(problem, region->rows)},
                              .series = &boxes[i],
                              .count = 1};
        plots[i].x.whole = plots[i].y.whole = is_binary(problem);
        plots[i].rows = region->rows == 1 ? strip : NULL;
        plots[i].row_count = region->rows == 1;
    }
    return pap_plot_write(path, plots, count, err);
}

static const char *symbol(double value)
{
    return value == 0 ? "." : value == 1 ? "#" : "+";
}

static void print_counts(const picture *shown)
{
    const pap_region *region = &shown->region;
    for (size_t row = region->rows; row-- > 0;) {
        pap_print(region->rows > 1 ? "  %4zu |" : "       |", row);
        for (size_t column = 0; column < region->columns; column++) {
            const double value = region->values[row * region->columns + column];
            if (value == 0 || value == 1)
                pap_print("%5s", symbol(value));
            else
                pap_print("%4.0f%%", fmin(fmax(100 * value, 1), 99));
        }
        pap_print("\n");
    }
    pap_print("        ");
    for (size_t column = 0; column < region->columns; column++)
        pap_print("%5zu", column);
    pap_print("   %s\n  # rejects   . does not   %% of such patterns, or by a coin\n\n",
              shown->across);
}

static void print_plane(const pap_problem *problem, const picture *shown)
{
    enum { ACROSS = 6, UPWARD = 2, REACH = 4 }; /* characters to a unit of z; units on each side */
    const pap_region *region = &shown->region;
    const pap_cells axis = {1, {region->columns}, {problem->cells.cuts[0]}};
    for (int row = region->rows > 1 ? REACH * UPWARD : -REACH * UPWARD; row >= -REACH * UPWARD;
         row--) {
        const double y = (double)row / UPWARD;
        const double *values =
            region->values + (region->rows > 1 ? pap_cells_find(&axis, &y) : 0) * region->columns;
        pap_print(region->rows > 1 && row % UPWARD == 0 ? "  %4.0f | " : "       | ", y);
        for (int column = -REACH * ACROSS; column <= REACH * ACROSS; column++)
            pap_print("%s",
                      symbol(values[pap_cells_find(&axis, &(double){(double)column / ACROSS})]));
        pap_print("\n");
    }
    pap_print("    ");
    for (int x = -REACH; x <= REACH; x++)
        pap_print("%*d", ACROSS, x);
    pap_print("   %s\n  # rejects   . does not   + by a coin\n\n", shown->across);
}

static void print_powers(pap_arena *arena, const pap_designed *design)
{
    const pap_problem *problem = &design->problem;
    const pap_cutoff *simple = &design->simple;
    pap_grid grid = {.align = "lrr"};
    pap_grid_cells(&grid, "", "expected power", "size", NULL);
    pap_grid_cell(&grid, "Optimal test");
    pap_grid_cell(&grid, "%.4f", design->optimum.power);
    pap_grid_cell(&grid, "%.4g", design->optimum.size);
    pap_grid_cell(&grid, "Upper bound on these cells");
    pap_grid_cell(&grid, "%.4f", design->optimum.bound);
    pap_grid_cells(&grid, "", "Best simple rule", NULL);
    pap_grid_cell(&grid, "%.4f", simple->power);
    pap_grid_cell(&grid, "%.4g", problem->alpha);
    pap_grid_print(&grid);

    const char *sum = joined(arena, problem, simple->statistics, " + ");
    pap_print("\n");
    if (!is_binary(problem))
        pap_print_folded("", "The simple rule rejects if %s is reported and above %.4g.", sum,
                         simple->cutoff);
    else if (simple->at_cutoff == 1)
        pap_print_folded(
            "", "The simple rule rejects if %s is at least %g, counting a missing one as 0.", sum,
            simple->cutoff);
    else
        pap_print_folded("",
                         "The simple rule rejects if %s is above %g, and with chance %.3g if it is "
                         "equal, counting a missing one as 0.",
                         sum, simple->cutoff, simple->at_cutoff);
    if (simple->power > design->optimum.power + 1e-9)
        pap_print_folded("", "It does better than the table, whose cuts lie on a grid. Register "
                             "it, or raise \"steps\".");
    pap_print("\n");
}

void pap_designed_print(pap_arena *arena, const pap_designed *design)
{
    const pap_problem *problem = &design->problem;
    picture pictures[2];
    print_powers(arena, design);
    for (size_t i = 0, count = pictures_of(arena, design, pictures); i < count; i++) {
        pap_print_toned(PAP_TONE_BOLD, pictures[i].title);
        pap_print(*pictures[i].upward ? "\n  %s\n" : "\n", pictures[i].upward);
        if (is_binary(problem))
            print_counts(&pictures[i]);
        else
            print_plane(problem, &pictures[i]);
    }
    if (is_binary(problem))
        pap_print_folded(
            "", "In a plan, a success is a z of %.4g or more, which has chance %g under no effect.",
            problem->cells.cuts[0][0], problem->null);
    pap_print_folded("", "%s",
                     problem->monotone
                         ? "The test holds its size for every effect of zero or less. Give its "
                           "hypotheses the alternative \"greater\", or \"less\" to reverse one."
                         : "The test holds its size only at no effect, and may reject on negative "
                           "effects. Leave its hypotheses two-sided.");
}
