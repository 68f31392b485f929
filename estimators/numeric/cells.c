/* Nested Gauss-Legendre quadrature over the independent normals e behind X = mean + L e. An axis
 * on which no later one depends, such as the last, is integrated exactly. */
#include "estimators/numeric/cells.h"

#include <gsl/gsl_integration.h>
#include <gsl/gsl_randist.h>
#include <string.h>

#include "base/memory.h"

/* Up to five independent normals lie within this radius but for a chance of 1e-11. */
static const double RADIUS = 7.8;

/* The widest panel, in the integrand's own scale, on which each order errs by under 1e-10. */
static const struct {
    size_t order;
    double width;
} PANELS[] = {{3, 0.14}, {4, 0.42}, {5, 0.8}, {6, 1.3}, {8, 2.3}, {12, 4.3}};

/* The normal tail is expanded about KNOTS points a unit, up to where it is 1e-19. */
enum { KNOTS = 64, REACH = 9, TERMS = 5 };

typedef struct {
    const pap_cells *cells;
    const double *mean;
    double lower[PAP_MAX_AXES * PAP_MAX_AXES];
    double steepness[PAP_MAX_AXES]; /* one over that scale; 0 if no later axis depends on this */
    size_t strides[PAP_MAX_AXES];
    gsl_integration_glfixed_table *rules[PAP_COUNT(PANELS)];
    double tails[KNOTS * REACH + 1][TERMS];
    double *chances;
} integral;

/* Where the outer axes stand. */
typedef struct {
    double mean[PAP_MAX_AXES]; /* of each later axis, given them */
    double weight, room;       /* `room` is what they leave of the radius, squared */
} stand;

size_t pap_cells_count(const pap_cells *cells)
{
    size_t count = 1;
    for (size_t a = 0; a < cells->axes; a++)
        count *= cells->levels[a];
    return count;
}

size_t pap_cells_find(const pap_cells *cells, const double *point)
{
    size_t cell = 0;
    for (size_t a = 0; a < cells->axes; a++) {
        size_t low = 0, high = cells->levels[a] - 1;
        while (low < high) {
            const size_t middle = (low + high) / 2;
            if (point[a] >= cells->cuts[a][middle])
                low = middle + 1;
            else
                high = middle;
        }
        cell = cell * cells->levels[a] + low;
    }
    return cell;
}

bool pap_cholesky_lower(double *matrix, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        double *row = matrix + i * count;
        for (size_t j = 0; j <= i; j++) {
            const double *earlier = matrix + j * count;
            double rest = row[j];
            if (!(fabs(rest - earlier[i]) <= 1e-9 * fabs(rest) + 1e-14))
                return false;
            for (size_t k = 0; k < j; k++)
                rest -= row[k] * earlier[k];
            if (j == i && !(rest > 1e-12 * row[i]))
                return false;
            row[j] = j == i ? sqrt(rest) : rest / earlier[j];
        }
    }
    return true;
}

/* A unit step in e_a moves the later means as far as would a step of L^-1 times L's column a in
 * their own normals, so the integrand bends like a normal density of this precision. */
static bool prepare(integral *job, const double *covariance)
{
    const size_t n = job->cells->axes;
    memcpy(job->lower, covariance, n * n * sizeof *covariance);
    if (!pap_cholesky_lower(job->lower, n))
        return false;
    for (size_t a = n, stride = 1; a-- > 0; stride *= job->cells->levels[a]) {
        double step[PAP_MAX_AXES], moved = 0;
        for (size_t i = a + 1; i < n; i++) {
            step[i] = job->lower[i * n + a];
            for (size_t j = a + 1; j < i; j++)
                step[i] -= job->lower[i * n + j] * step[j];
            step[i] /= job->lower[i * n + i];
            moved += step[i] * step[i];
        }
        job->steepness[a] = moved > 0 ? sqrt(1 + moved) : 0;
        job->strides[a] = stride;
    }
    return true;
}

bool pap_cells_tractable(const pap_cells *cells, const double *covariance)
{
    integral job = {.cells = cells};
    if (!prepare(&job, covariance))
        return false;
    double work = 1;
    for (size_t a = 0; a < cells->axes; a++)
        work *= job.steepness[a] > 0 ? 42 * job.steepness[a] + 3 * (double)cells->levels[a]
                                     : (double)cells->levels[a];
    return work <= 2e9;
}

/* The value of e_a at the lower edge of a level. */
static double edge(const integral *job, const stand *at, size_t a, size_t level)
{
    const pap_cells *cells = job->cells;
    if (level == 0 || level == cells->levels[a])
        return level ? INFINITY : -INFINITY;
    return (cells->cuts[a][level - 1] - at->mean[a]) / job->lower[a * cells->axes + a];
}

/* Taylor's coefficients, from Hermite polynomials. The sums are within 1e-12, and several times
 * as fast as erfc. */
static void expand_tails(integral *job)
{
    for (size_t knot = 0; knot < PAP_COUNT(job->tails) - 1; knot++) {
        const double x = ((double)knot + 0.5) / KNOTS, d = gsl_ran_ugaussian_pdf(x);
        const double terms[TERMS] = {pap_normal_tail(x), -d, d * x / 2, -d * (x * x - 1) / 6,
                                     d * x * (x * x - 3) / 24};
        memcpy(job->tails[knot], terms, sizeof terms);
    }
}

/* The nearer tail, which keeps its digits; and from two of those, the chance between them. */
static inline double near_tail(const integral *job, double e)
{
    const double x = fabs(e) < REACH ? fabs(e) : REACH;
    const int knot = (int)(x * KNOTS);
    const double *t = job->tails[knot], d = x - (knot + 0.5) / KNOTS;
    return t[0] + d * (t[1] + d * (t[2] + d * (t[3] + d * t[4])));
}

static double between(double low, double low_tail, double high, double high_tail)
{
    return low < 0 && high > 0 ? 1 - low_tail - high_tail : fabs(low_tail - high_tail);
}

static void add_last(const integral *job, const stand *at, double *out)
{
    const size_t n = job->cells->axes, last = job->cells->levels[n - 1] - 1;
    const double *cuts = job->cells->cuts[n - 1], mean = at->mean[n - 1], weight = at->weight;
    const double precision = 1 / job->lower[n * n - 1];
    double low = -INFINITY, low_tail = 0;
    for (size_t level = 0; level < last; level++) {
        const double high = (cuts[level] - mean) * precision, high_tail = near_tail(job, high);
        out[level] += weight * between(low, low_tail, high, high_tail);
        low = high;
        low_tail = high_tail;
    }
    out[last] += weight * between(low, low_tail, INFINITY, 0);
}

static void add_level(const integral *job, const stand *at, size_t a, size_t level, double *out);

static void add_axis(const integral *job, const stand *at, size_t a, double *out)
{
    if (a + 1 == job->cells->axes)
        add_last(job, at, out);
    else
        for (size_t level = 0; level < job->cells->levels[a]; level++)
            add_level(job, at, a, level, out + level * job->strides[a]);
}

static void add_level(const integral *job, const stand *at, size_t a, size_t level, double *out)
{
    const size_t n = job->cells->axes;
    double low = edge(job, at, a, level), high = edge(job, at, a, level + 1);
    stand next = *at;
    if (job->steepness[a] == 0) {
        next.weight *= between(low, near_tail(job, low), high, near_tail(job, high));
        add_axis(job, &next, a + 1, out);
        return;
    }
    low = fmax(low, -sqrt(at->room));
    high = fmin(high, sqrt(at->room));
    if (!(low < high))
        return;
    const double span = (high - low) * job->steepness[a];
    const size_t panels = (size_t)ceil(span / PANELS[PAP_COUNT(PANELS) - 1].width);
    const double width = (high - low) / (double)panels;
    size_t rule = 0;
    while (rule + 1 < PAP_COUNT(PANELS) && span / (double)panels > PANELS[rule].width)
        rule++;
    for (size_t panel = 0; panel < panels; panel++)
        for (size_t node = 0; node < PANELS[rule].order; node++) {
            const double from = low + (double)panel * width;
            double e, weight;
            gsl_integration_glfixed_point(from, from + width, node, &e, &weight, job->rules[rule]);
            for (size_t i = a + 1; i < n; i++)
                next.mean[i] = at->mean[i] + job->lower[i * n + a] * e;
            next.weight = at->weight * weight * gsl_ran_ugaussian_pdf(e);
            next.room = fmax(0, at->room - e * e);
            add_axis(job, &next, a + 1, out);
        }
}

static stand outermost(const integral *job)
{
    stand at = {.weight = 1, .room = RADIUS * RADIUS};
    if (job->mean)
        memcpy(at.mean, job->mean, job->cells->axes * sizeof *job->mean);
    return at;
}

static void add_first_level(void *context, size_t level)
{
    const integral *job = context;
    const stand at = outermost(job);
    if (job->cells->axes > 1)
        add_level(job, &at, 0, level, job->chances + level * job->strides[0]);
    else if (level == 0)
        add_last(job, &at, job->chances);
}

void pap_cells_chances(const pap_cells *cells, const double *mean, const double *covariance,
                       pap_pool *pool, double *chances)
{
    integral job = {.cells = cells, .mean = mean, .chances = chances};
    prepare(&job, covariance);
    expand_tails(&job);
    for (size_t i = 0; i < PAP_COUNT(PANELS); i++) {
        job.rules[i] = gsl_integration_glfixed_table_alloc(PANELS[i].order);
        if (!job.rules[i])
            pap_memory_exhausted();
    }
    memset(chances, 0, pap_cells_count(cells) * sizeof *chances);
    pap_pool_run(cells->axes > 2 ? pool : NULL, cells->levels[0], add_first_level, &job);
    for (size_t i = 0; i < PAP_COUNT(PANELS); i++)
        gsl_integration_glfixed_table_free(job.rules[i]);
}
